import json
import random
from collections import defaultdict
from pathlib import Path

import jsonschema
import pytest

from cart_cli.errors import CartError
from cart_cli.model.file.read import parse_tree
from cart_cli.model.file.write import tree_text

HERE = Path(__file__).parent
SCHEMA = jsonschema.Draft202012Validator(json.loads((HERE.parents[2] / "docs" / "tree.schema.json").read_text()))
# Saved trees of each format version, and the predictions that the release gave for a table. Never regenerate these.
RELEASED = sorted(HERE.glob("released/*.json"))
TABLES = {"v1": HERE / "released" / "orders.csv", "v2": HERE / "released" / "policies.csv"}
each_released = pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)

# What version 1 did, in the keys that it lacked.
LATER_SETTINGS = {
    "method": "classic",
    "shrinkage": None,
    "competitors": 0,
    "positive": None,
    "find_groups": False,
    "all_folds": False,
    "sample": None,
}


def table_of(path):
    return TABLES[path.name[:2]]


def released(name):
    return json.loads((HERE / "released" / f"{name}.json").read_text("utf-8"))


@each_released
def test_a_released_tree_opens_whole(path):
    expected = released(path.stem)
    SCHEMA.validate(expected)
    again = json.loads("".join(tree_text(parse_tree(path.read_bytes(), path.name))))
    if expected["version"] == 1:
        expected |= {"version": 2, "signs_unknown": True, "settings": expected["settings"] | LATER_SETTINGS}
        del again["levels"]  # They are gathered from the splits.
    assert again == expected


@each_released
def test_a_released_tree_predicts_as_it_did(path, cart):
    expected = path.with_suffix(".csv").read_text()
    proba = ["--proba"] if "p_yes" in expected else []
    assert cart("predict", path, table_of(path), "--leaf", *proba).out == expected


def keys_of(value):
    """Every key anywhere in a parsed document."""
    return {key for holder, key in slots(value) if isinstance(holder, dict)}


def test_the_released_trees_hold_every_key_of_a_node_and_the_docs_name_them():
    node, question = (SCHEMA.schema["$defs"][name] for name in ("node", "question"))
    keys = {*node["properties"], *node["dependentSchemas"]["left"]["properties"], *question["properties"]}
    assert keys <= keys_of([released(path.stem)["nodes"] for path in RELEASED])
    keys |= {*SCHEMA.schema["properties"], *SCHEMA.schema["properties"]["settings"]["properties"]}
    page = (HERE.parents[2] / "docs" / "tree-file.md").read_text("utf-8")
    assert {key for key in keys if f"`{key}`" not in page} == set()


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("v1", "-t verdict --priors equal --linear --weights units --competitors 9"),
        ("v1", "-t verdict --method classic --linear --competitors 2"),
        ("v1", "-t verdict --criterion twoing --depth 3"),
        ("v1", "-t price --leaves 7 --surrogates 2 --time units --competitors 9"),
        ("v1", "-t price --depth 0"),
        ("v1", "-t price --exposure units --depth 3 --folds 3"),
        ("v1", "-t units --criterion poisson --prune none --method regularized --sample 100"),
        ("v2", "-t lapsed --na tbd --ordered town --positive no --prune none --method regularized --competitors 9"),
    ],
)
def test_output_follows_the_schema_and_survives_a_round_trip(cart, table, options):
    done = cart("grow", TABLES[table], *options.split())
    SCHEMA.validate(done.json)
    lines = [json.loads(line.rstrip(",")) for line in done.out.splitlines() if line.startswith('    {"id"')]
    assert lines == done.json["nodes"]
    assert done.out.isascii()
    assert "".join(tree_text(parse_tree(done.out, "tree.json"))) == done.out


def test_a_tree_written_by_hand_needs_only_the_main_keys(cart, scratch):
    leaf = {"depth": 1, "n": 1, "impurity": 0}
    root = {"id": 0, "depth": 0, "n": 3, "prediction": 2, "impurity": 2, "feature": "x", "threshold": 2, "left": 1}
    nodes = [root | {"right": 2}, leaf | {"id": 1, "prediction": 4}, leaf | {"id": 2, "n": 2, "prediction": 1}]
    head = {"format": "cart-tree", "version": 1, "mode": "regression", "criterion": "squared-error", "target": "y"}
    tree = json.dumps(head | {"features": [{"name": "x", "kind": "number"}], "nodes": nodes})
    (scratch / "new.csv").write_text("x\n2\n3\nNA\n")
    assert cart("predict", "-", "new.csv", stdin=tree).out.split() == ["prediction", "4.0", "1.0", "1.0"]
    assert [step["risk"] for step in cart("prune", "-", "--leaves", 1, stdin=tree).json["pruning"]] == [2, 0]


def edited(node=None, of="v1-classification", **changes):
    document = released(of)
    (document if node is None else document["nodes"][node]).update(changes)
    return json.dumps(document)


DAMAGED = {
    "cycle": (edited(1, left=0, right=1), "link"),
    "shared child": (edited(0, right=1), "link"),
    "index out of range": (edited(0, right=10**6), "link"),
    "index past int64": (edited(0, right=10**30), "damaged"),
    "no nodes": (edited(nodes=[]), "link"),
    "wrong type": (edited(0, n="many"), '"n"'),
    "true for a number": (edited(0, impurity=True), '"impurity"'),
    "unknown class": (edited(0, prediction="?"), '"prediction"'),
    "short counts": (edited(0, counts=[1]), '"counts"'),
    "wrong depth": (edited(1, depth=5), '"depth"'),
    "not a number": (edited(0, risk=float("nan")), "not valid JSON"),
    "past the largest double": (edited(0, risk=12345.5).replace("12345.5", "1e999"), '"risk"'),
    "cut off": (edited()[:-40], "cut short"),
    "nested without end": ('{"nodes": ' + "[" * 100_000, "not valid JSON"),
    "later version": (edited(version=3), "Upgrade"),
    "null for a count of 0": (edited(0, counts=[1, None, 0, 0]), '"counts"'),
    "no counts above 0": (edited(0, counts=[0, 0, 0, 0]), '"counts"'),
    "no probabilities": (edited(2, "v2-regularized", probabilities=None), '"probabilities"'),
    "a probability above 1": (edited(2, "v2-regularized", probabilities=[0, 2]), '"probabilities"'),
    "no worth": (edited(0, "v2-regularized", worth=None), '"worth"'),
    "gaps on the wrong side": (edited(0, "v2-regularized", gap_side="right"), '"gap_side"'),
    "unknown side": (edited(0, "v2-poisson", unseen_side="up"), '"unseen_side"'),
    "negative rate": (edited(0, "v2-poisson", prediction=-1), '"prediction"'),
    "enormous rate": (edited(1, "v2-poisson", mean=1e308), '"mean"'),
    "a root lighter than its leaves": (edited(0, weight=5e-324), '"weight"'),
    "no exposure": (edited(0, "v2-poisson", exposure=0), '"exposure"'),
    "more gaps than rows": (edited(0, "v2-poisson", n_missing=1000), '"n_missing"'),
    "an order without levels": (edited(None, "v2-poisson", levels={}), '"ordered"'),
    "other JSON": ('{"a": 1}', "not a tree file"),
    "empty": ("", "empty"),
}


@pytest.mark.parametrize("fault", DAMAGED)
def test_damage_is_refused_by_name(fault):
    text, cause = DAMAGED[fault]
    with pytest.raises(CartError, match=f"^tree.json.*{cause}"):
        parse_tree(text, "tree.json")


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


JUNK = [None, True, -1, 0, 1, 10**20, 10**400, 1e308, -1e308, 5e-324, 0.5, [], [1], ["a"], {}, {"a": 1}]
JUNK += ["", "x", "left", "price", "age", "town", "2024-01-01", "regularized", "poisson"]


def mangled(path, rng):
    """One value is replaced or deleted. Its key is drawn first, so that a rare key has its turn."""
    document, by_key = released(path.stem), defaultdict(list)
    for holder, key in slots(document):
        by_key[key].append(holder)
    key = rng.choice(list(by_key))
    holder = rng.choice(by_key[key])
    holder[key] = rng.choice(JUNK)
    if rng.random() < 0.2:
        del holder[key]
    return json.dumps(document)


def commands_for(table):
    yield from (["predict", table, *more] for more in (["--path"], ["--proba", "--threshold", 0.3]))
    yield from (["evaluate", table, *more] for more in (["--by-leaf"], ["--thresholds", "--format", "json"]))
    yield from (["prune", *more] for more in (["--prune", "auto"], ["--alpha", 0.01], ["--leaves", 3]))
    yield ["prune", "--test", table]
    yield from (["show", *more] for more in ([], ["--pruning"], ["--held-out"], ["--importance"], ["--node", 1]))
    yield from (["export", "--format", form] for form in ("rules", "dot", "mermaid", "svg", "html", "sql", "python"))


@each_released
def test_a_mangled_tree_gives_a_result_or_a_clean_error(path, cart):
    rng, commands, opened = random.Random(path.stem), list(commands_for(table_of(path))), 0
    for _ in range(150):
        text = mangled(path, rng)
        try:
            parse_tree(text, "tree.json")
        except CartError:
            continue
        opened += 1
        for name, *rest in rng.sample(commands, 2):
            done = cart(name, "-", *rest, stdin=text)
            assert done.status == 0 or "Error: " in done.err, done
    assert 10 < opened < 120
