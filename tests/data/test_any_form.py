"""Seeded random tables: any supported form reads back equal, and damage gives a result or a clean error."""

import random
import unicodedata
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from cart_cli.data.columns.applying import read_labelled, stream_rows
from cart_cli.data.columns.training import read_training
from cart_cli.data.costs import read_loss
from cart_cli.data.lists import read_pairs
from cart_cli.data.options import ReadOptions, Roles
from cart_cli.errors import CartError
from cart_cli.model.schema import Feature

TOWNS = ("Köln", "New, York", "a;b|c", 'say "hi"', "two\nlines")
FEATURES = (Feature("price"), Feature("count"), Feature("town", "category", TOWNS), Feature("sold", "date"))
DATE_FORMS = ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %B %Y", "%b %d, %Y", "%Y-%m-%dT00:00:00Z"]
LITTER = [*',;|\t"\n\r \0.-%$09eé', '""', "NA", "\ufeff", "1e999", "Total", "sep=", "31/02/", "(", "T25:", ",,,,\n"]


def random_rows(rng):
    """Cents, a count, a town, days since 1970 and a class. The first row settles every doubt."""
    rows = [[123456, 1, 0, 19000 - 19000 % 365 + 30, 0]] + [[1, 2, town, 0, 1] for town in range(len(TOWNS))]
    for _ in range(rng.randrange(40)):
        row = [rng.randrange(-(10**8), 10**8), rng.randrange(10**4), rng.randrange(len(TOWNS)), rng.randrange(30000)]
        rows.append([None if rng.random() < 0.1 else value for value in row] + [rng.randrange(2)])
    return rows


def written(rng, rows):
    """The rows as a file, in a random form."""
    sep, end, pad = rng.choice(",;|\t"), rng.choice(["\n", "\r\n", "\r"]), rng.choice(["", "", " "])
    marks = str.maketrans(",.", rng.choice([",.", ".,", " ,", "'."]))
    price, count = rng.choice(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:.2f} €"]), rng.choice(["{}", "{:,}", "{}%"])
    day, gap, quote_all = rng.choice(DATE_FORMS), rng.choice(["", "NA", "#N/A"]), rng.random() < 0.3
    trailing, order = rng.choice(["", "", sep]), rng.sample(range(5), 5)

    def line(cells):
        quoted = ['"' + c.replace('"', '""') + '"' if quote_all or set(c) & {sep, '"', "\n"} else c for c in cells]
        return (sep + pad).join(quoted[column] for column in order) + trailing

    lines = [*rng.choice([[], ["Sales report", ""], [f"sep={sep}"]]), line([*(f.name for f in FEATURES), "y"])]
    for cents, number, town, days, label in rows:
        cells = [
            gap if cents is None else price.format(cents / 100).translate(marks),
            gap if number is None else count.format(number).translate(marks),
            "" if town is None else unicodedata.normalize(rng.choice(["NFC", "NFD"]), TOWNS[town]),
            gap if days is None else (date(1970, 1, 1) + timedelta(days)).strftime(day),
        ]
        lines += [line([*cells, "ab"[label]])] + [""] * (rng.random() < 0.03)
    return rng.choice(["", "\ufeff"]) + end.join(lines) + rng.choice(["", end, end + sep * 4 + end])


@pytest.mark.parametrize("seed", range(40))
def test_any_form_reads_back_equal(reader, seed):
    rng = random.Random(seed)
    rows = random_rows(rng)
    content, expected = written(rng, rows), np.array(rows, float).T
    x = expected[:4] / [[100], [1], [1], [1]] * [[1], [1], [1], [86400]]

    grown = reader.train(content, target="y")
    found = [Feature(each.name, each.kind, each.levels, each.timed) for each in grown.schema.features]
    assert set(found) == set(FEATURES)
    np.testing.assert_array_equal(grown.x[[found.index(each) for each in FEATURES]], x)
    np.testing.assert_array_equal(grown.y, expected[4])

    price, count, *others = FEATURES
    tree = reader.tree([price, replace(count, unit=grown.schema.features[found.index(count)].unit), *others])
    arguments = reader.save(content), ReadOptions(), tree
    np.testing.assert_array_equal(read_labelled(*arguments, None).x, x)
    np.testing.assert_array_equal(np.hstack([each.x for each in stream_rows(*arguments, (), True)]), x)


@pytest.mark.parametrize("seed", range(40))
def test_damage_gives_a_result_or_a_clean_error(reader, seed):
    rng = random.Random(seed)
    content = written(rng, random_rows(rng))[: rng.choice([30, 150, None])]
    for _ in range(rng.randint(1, 5)):
        start = rng.randint(0, len(content))
        content = content[:start] + rng.choice(LITTER) + content[start + rng.randrange(4) :]
    path, tree = reader.save(content), reader.tree(FEATURES)
    options = ReadOptions(**rng.choice([{}, {}, {"header": False}, {"sep": " "}, {"decimal": ","}, {"skip": 2}]))
    for read in [
        lambda: read_training(path, options, Roles()),
        lambda: read_labelled(path, options, tree, None),
        lambda: list(stream_rows(path, options, tree, (), True)),
        lambda: read_pairs(path, rng.choice([path, None]), options),
        lambda: read_loss(path, options, ("price", "count")),
    ]:
        try:
            outcome = read()
        except CartError as error:
            outcome = "data.csv" in str(error)
        assert outcome
