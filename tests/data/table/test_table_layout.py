import gzip
import io
import os
import sys

import pytest

from cart_cli.data.columns.training import read_training
from cart_cli.data.options import ReadOptions, Roles
from cart_cli.data.table import layout, text
from cart_cli.errors import CartError, UsageError

BODY = "1,2,p,a\n3,4,q,b\n"
CLEAN = "u,v,w,y\n" + BODY
LONG = "x,t,y\n" + "1,p,a\n2,q,b\n" * 200


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        ("Report\nExported,today\n\n" + CLEAN, {}),
        ("Report,,,\n,,,\n" + CLEAN, {}),
        ('one, "unclosed,two,three\n' + CLEAN, {"skip": 1}),
        ("sep=:\n" + CLEAN.replace(",", ":"), {}),
        ("u,v,w,y,\n" + BODY, {}),
        ("u,v,w,y\n" + BODY.replace("\n", ",\n"), {}),
        (CLEAN.replace("\n", ",,\n"), {}),
        (CLEAN.replace("\n", ",\n", 2), {}),
        (CLEAN + "Total,6\n,,,\n", {}),
        (CLEAN + '"","","",""\n \n', {}),
        (' u   v\t"w" y \n 1 2 "p" a\n3  4 q b \n', {"sep": "space"}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (CLEAN.replace(",", ",\t"), {}),
        (CLEAN.replace(",", ";\t"), {}),
        (CLEAN.replace("\n", "\t\n"), {}),
        ('u,v,w,y\nHow?,"Why\nso?",Who?,Well?\n' + ",".join(['"{""ImportId"":""Q""}"'] * 4) + "\n" + BODY, {}),
        ("u,v,w,y\n,Open-Ended Response,Response,Response\n" + BODY, {}),
        ("\ufeff" + CLEAN, {"encoding": "utf-8"}),
    ],
)
def test_layouts_read_alike(reader, content, settings):
    dataset = reader.train(content, **settings)
    assert [feature.name for feature in dataset.schema.features] == ["u", "v", "w"]
    assert (dataset.x.tolist(), dataset.schema.classes) == ([[1, 3], [2, 4], [0, 1]], ("a", "b"))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (LONG + "1,p\n", "line 402: this row has 2 cells"),
        (LONG + '\n1,"p\nq",a\n1,5,p,a\n', "line 405: this row has 4 cells"),
        (LONG + "1,5,p,\n", "line 402: this row has 4 cells"),
        (LONG + "1,p,a,b\n2,q\n", "line 402"),
        ("x,y\n1,1,a\n2,2,b\n", "line 2: this row has 3 cells"),
        ("x,y\n1,a,\n2,b,\n3,c,d\n", "line 4: this row has 3 cells"),
        (LONG + '1,"p,a\n' + "2,q,b\n" * 200, "line 402: a quote"),
        (LONG + '1,"p,a\n2,"q,b\n', "line 402: a quote"),
        (LONG + "1,p\0,a\n", "line 402: there is a NUL"),
        ((LONG + "1,é,a\n").encode("cp1252"), "line 402: this is not UTF-8 text. Name its encoding, as in --encoding"),
        (b"PK\x03\x04\x14\x00\x00", "workbook"),
        ("x,x,y\n1,2,a\n", 'both named "x"'),
        ("\n \n", "no table"),
        ("x,y\n", "no rows"),
        ("1,p;q,a\n2,r;s,b\n", "Name the separator with --sep"),
        ("x,p|q,y\n1,r|s,a\n", "Name the separator with --sep"),
        ("x y\n1 a\n", "--sep space"),
        ('a b c\n1.5   8\t"p q"\n2.5   6\t"r"\n', "--sep space"),
        ("% A note\n\n@RELATION shop\n@attribute x numeric\n@data\n1,a\n", "ARFF"),
        ("0,1,2\n5,6,7\n", "--no-header"),
        (",0,1\n0,6,7\n", "--no-header"),
        ("p,a\nq,b\np,b\nq,a\n", "--no-header"),
        ("2020,2021\n5,6\n", "--no-header"),
        ("NA,p\n1,q\n2,r\n", "--no-header"),
        ("x,y\nkg,m\n" + "1,2\n" * 9, "units"),
    ],
)
def test_faults_are_named(reader, content, words):
    assert words in reader.refusal(content)


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("5.1,?,a\n4.9,3,b\n", ["1", "2"], 2),
        ("1,5;2,5;a\n3,5;4,5;b\n", ["1", "2"], 2),
        ("size, cm;y\n1,5;a\n3,5;b\n", ["size, cm"], 2),
        ("size,cm;y\n1,5;a\n3,5;b\n", ["size,cm"], 2),
        ("2020,p\n2021,q\n2022,p\n", ["1"], 3),
        ("2020,2021\n2022,2021\n", ["1"], 2),
        ("5,a,\n4,b,\n", ["1"], 2),
        ("town,2020,2021\np,5,6\nq,7,8\n", ["town", "2020"], 2),
        ("t,y\nResponse,a\nNone,b\nResponse,b\n", ["t"], 3),
        ("t,y\np,Response\nq,b\nr,b\n", ["t"], 3),
        ("Respondent ID,Pets,,,,,y\n,Cat,Dog,Fish,Bird,Other,Which\n7,Cat,,,,,a\n8,,,,,,b\n", ["Pets"], 2),
        ("tel\ty\n020 7946 0958\ta\n020 7946 0000\tb\n", ["tel"], 2),
        ("colour,y\nred,a\nred,b\n", ["colour"], 2),
        ("x,,y\n1,5,a\n2,5,b\n", ["x", "Unnamed: 1"], 2),
        ("t,y\nTotal,a\np,b\nTotal,a\n", ["t"], 3),
        ("t,y\nTotal,a\n" + "p,b\n" * 400 + "Total,a\n", ["t"], 402),
    ],
)
def test_headers_and_last_rows(reader, content, names, rows):
    dataset = reader.train(content)
    assert ([feature.name for feature in dataset.schema.features], len(dataset.y)) == (names, rows)


def test_quotes_inside_a_cell_are_text(reader):
    dataset = reader.train("t,y\n" + '5" nail,a\nscrew "big,b\n"a ""b""\nc",a\n' * 60)
    assert dataset.schema.features[0].levels == ('5" nail', 'a "b"\nc', 'screw "big')
    assert len(dataset.y) == 180


def test_pipes_and_gzip_can_be_read_a_second_time(reader, monkeypatch):
    content = ("x,y\n" + "01,a\n" * 600 + "word,b\n" * 600).encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    reading, writing = os.pipe()
    os.write(writing, content)
    os.close(writing)
    for path in ["-", f"/dev/fd/{reading}", reader.save(gzip.compress(content), "data.csv.gz")]:
        assert read_training(path, ReadOptions(), Roles()).schema.features[0].levels == ("01", "word")
    os.close(reading)


def test_a_file_that_shrinks_is_an_error(reader):
    path = reader.save(LONG)
    lines = text.read_lines(path, None)
    next(lines)
    os.truncate(path, 12)
    with pytest.raises(CartError, match="shrank"):
        list(lines)


@pytest.mark.parametrize("parser", ["narrow"], indirect=True)
def test_long_runs_of_blank_rows(reader, monkeypatch):
    monkeypatch.setattr(text, "EMPTY_ROWS", 1000)
    blanks = "\n" * 2000
    assert "line 4006, column u" in reader.refusal(blanks + CLEAN + BODY + blanks + "tbd,2,p,a\n" + ",,,\n" * 2000)
    assert "line 4: over 1,000 rows of empty cells" in reader.refusal(CLEAN + ",,,\n" * 2000 + BODY)


def test_limits_on_lines_and_columns(reader, monkeypatch):
    monkeypatch.setattr(layout, "COLUMNS", 3)
    assert "the limit is 3" in reader.refusal(CLEAN)
    monkeypatch.setattr(text, "BLOCK_BYTES", 10)
    monkeypatch.setattr(text, "ROW_BYTES", 100)
    with pytest.raises(CartError, match="line 2: this line is longer"):
        reader.train("x,y\n" + "1" * 200)


@pytest.mark.parametrize("settings", [{"sep": "ab"}, {"sep": '"'}, {"decimal": ";"}, {"encoding": "hex"}, {"skip": -1}])
def test_bad_options(settings):
    with pytest.raises(UsageError, match=f"--{next(iter(settings))}"):
        ReadOptions(**settings)
