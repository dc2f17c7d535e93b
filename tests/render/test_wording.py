"""Conditions, rules and rounded statistics."""

import random
import re

import pytest
from made_trees import among, at, chain, document, exported, leaf, load, mixed, small, split

from cart_cli.render.figures import digits_to_tell_apart, figure, fine_percent, percent
from cart_cli.render.rules import Rules


def test_rules_merge_the_conditions_on_each_feature(cart):
    assert exported(cart, small(), "rules").splitlines() == [
        "if x ≤ 2.45 then y = a  [node 1, 60 rows, support 60%, confidence 100%]",
        "if 2.45 < x ≤ 4.95 and wood is ash then y = b  [node 5, 10 rows, support 10%, confidence 90%]",
        "if 2.45 < x ≤ 4.95 and wood is elm then y = c  [node 6, 10 rows, support 10%, confidence 100%]",
        "if 2.45 < x ≤ 4.95 and wood is oak then y = b  [node 7, 10 rows, support 10%, confidence 100%]",
        "if x > 4.95 then y = c  [node 8, 10 rows, support 10%, confidence 100%]",
    ]


def test_the_rule_of_a_root_alone(cart):
    assert exported(cart, document(leaf(2.5)), "rules") == "always y = 2.5  [node 0, 10 rows, support 100%, sd 0.5]\n"


@pytest.mark.parametrize(
    ("question", "left", "right"),
    [
        (at("x", 0.1 + 0.2), "x ≤ 0.30000000000000004", "x > 0.30000000000000004"),
        (at("day", "1969-12-31"), "day ≤ 1969-12-31", "day > 1969-12-31"),
        (at("sent", "2024-01-01T00:00:00"), "sent ≤ 2024-01-01T00:00:00", "sent > 2024-01-01T00:00:00"),
        (among("wood", ["a, b"], ["c", "d and e"]), 'wood is "a, b"', 'wood in {c, "d and e"}'),
        ({"coefficients": {"x": -1, "z": -0.25}, "threshold": 3}, "-1.0·x - 0.25·z ≤ 3.0", "-1.0·x - 0.25·z > 3.0"),
    ],
)
def test_every_format_words_a_condition_alike(cart, question, left, right):
    tree = document(split(question, leaf("a"), leaf("b")))
    rules = Rules(load(tree))
    assert [rules.of(node) for node in range(3)] == ["all rows", left, right]
    assert left in exported(cart, tree, "dot").replace('\\"', '"')
    assert left in exported(cart, tree, "svg").replace("&quot;", '"')
    assert left in re.sub(r"#(\d+);", lambda code: chr(int(code[1])), exported(cart, tree, "mermaid"))
    assert left in cart("show", "tree.json").out


def test_a_rule_does_not_depend_on_the_nodes_asked_for_before():
    tree = load(mixed(5, leaves=40))
    rules = Rules(tree)
    for node in random.Random(0).choices(range(tree.size), k=300):
        assert rules.of(node) == Rules(tree).of(node)


def test_deep_rules_stay_short():
    assert Rules(load(chain(2000))).of(3999) == "1998.5 < x ≤ 1999.5"


def test_drawings_shorten_long_lists_and_rules_do_not(cart):
    levels = [f"d{index:02}" for index in range(30)]
    tree = document(split(among("wood", levels, ["e"]), leaf("a"), leaf("b")))
    assert ", ".join(levels) in exported(cart, tree, "rules")
    assert "d09, … 20 more}" in cart("show", "tree.json").out
    assert "d29}" in cart("show", "tree.json", "--node", 1).out


def test_figures():
    values = [0, -0.0, 0.012345, 12.345, 99.96, 999.6, -123456.7, 1.234e-9, 1.7e308]
    assert [figure(each) for each in values] == [
        "0",
        "0",
        "0.0123",
        "12.3",
        "100",
        "1,000",
        "-123,457",
        "1.23e-09",
        "1.7e+308",
    ]
    assert figure(2003.456, digits_to_tell_apart(2001, 2009)) == "2003.5"
    assert [percent(each) for each in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert [fine_percent(each) for each in (1e-8, 0.12345, 0.99999, 1)] == ["<0.001%", "12.3%", ">99.9%", "100%"]
