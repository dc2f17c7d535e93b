"""Writes the tree file: strict JSON in ASCII, one node per line."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from cart_cli.model.arrays import Array, Ints, Ragged, distinct, offsets, ranges
from cart_cli.model.file.columns import schema_keys
from cart_cli.model.schema import Schema
from cart_cli.model.splits import Alternatives, Side, SplitKind, Splits
from cart_cli.model.tree import CpTable, Tree

FORMAT = "cart-tree"
VERSION = 2
NUMBERS_PER_CHUNK = 150_000

# Only ASCII, which survives a shell that re-encodes what it redirects.
_json = json.JSONEncoder(allow_nan=False).encode


def tree_text(tree: Tree) -> Iterator[str]:
    schema = tree.schema
    tables = tree.splits, tree.surrogates, tree.competitors
    asked = np.flatnonzero(sum(each.features_used(len(schema.features)) for each in tables))
    head = {
        "format": FORMAT,
        "version": VERSION,
        "mode": schema.mode,
        "criterion": tree.settings.criterion,
        **schema_keys(schema, asked.tolist()),
        "settings": asdict(tree.settings),
        "importance": tree.importance,
        "importance_with_surrogates": tree.importance_with_surrogates,
        "held_out": tree.held_out,
    }
    yield "{\n" + "".join(f'  "{key}": {_json(value)},\n' for key, value in head.items() if value is not None)
    if tree.pruning is not None:
        yield '  "pruning": [\n    ' + ",\n    ".join(_pruning_lines(tree.pruning)) + "\n  ],\n"
    yield '  "nodes": [\n'
    step = NUMBERS_PER_CHUNK // (10 + len(schema.classes))
    for start in range(0, tree.size, step):
        stop = min(start + step, tree.size)
        lines = _node_lines(tree, start, stop)
        yield lines if stop < tree.size else lines.removesuffix(",\n") + "\n"
    yield "  ]\n}\n"


def _pruning_lines(table: CpTable) -> Iterator[str]:
    """A figure that is not known is left out."""
    for step in zip(*(column.tolist() for column in vars(table).values()), strict=True):
        yield _json({key: figure for key, figure in zip(vars(table), step, strict=True) if not math.isnan(figure)})


def _tidy(weights: Array) -> Array:
    """Whole weights as integers, which are shorter and quicker to print."""
    return weights.astype(np.int64) if weights.max() < 2**53 and (weights == weights.round()).all() else weights


def _count_lists(counts: Array) -> Array:
    """In a large tree most counts are one digit, and such rows are filled into a template all at once."""
    texts = np.empty(len(counts), object)
    short = (counts.max(axis=1) < 10) & (counts.dtype.kind == "i")
    lines = np.tile(np.frombuffer(f"{[0] * counts.shape[1]}\n".encode(), np.uint8), (int(short.sum()), 1))
    lines[:, 1:-1:3] += counts[short].astype(np.uint8)
    texts[short] = lines.tobytes().decode().splitlines()
    texts[~short] = list(map(str, counts[~short].tolist()))
    return texts


def _spelled(values: Array, spell: Callable[[Any], str], before: str = "") -> Array:
    """An array of texts. Each distinct value is spelled once: printing doubles takes longer than growing the tree."""
    each, index = np.unique(values, return_inverse=True)
    return (before + _objects(map(spell, each.tolist()), len(each))).take(index)


def _keyed(key: str, values: Array) -> Array:
    return _spelled(values, repr, f', "{key}": ')


def _if_any(key: str, values: Array, spell: Callable[[Any], str] = repr) -> list[Array]:
    """A column for a key that is left out where it is 0, or no column if it always is."""
    return [_spelled(values, lambda value: f', "{key}": {spell(value)}' if value else "")] if values.any() else []


def _side(side: int) -> str:
    return f'"{Side(side).name.lower()}"'


def _objects(texts: Iterable[str], count: int) -> Array:
    return np.fromiter(texts, object, count)


def _node_lines(tree: Tree, start: int, stop: int) -> str:
    """Each ends in a comma and a line break."""
    ids, classes = np.arange(start, stop), tree.schema.classes
    nodes = tree.nodes.take(ids)
    columns = [_objects([f'    {{"id": {i}' for i in range(start, stop)], len(ids))]
    columns += [_keyed("depth", tree.depth[ids]), _keyed("n", nodes.n), _keyed("weight", _tidy(nodes.weight))]
    if classes:
        columns.append(_spelled(nodes.prediction, lambda k: f', "prediction": {_json(classes[k])}, "counts": '))
        columns.append(_count_lists(_tidy(nodes.counts.dense(len(classes)))))
    else:
        columns.append(_keyed("prediction", nodes.prediction))
    if tree.shrunk is not None:
        columns.append(_objects((f', "probabilities": {each}' for each in tree.shrunk[ids].tolist()), len(ids)))
    if not classes and (tree.settings.regularized or nodes.exposure.any()):
        columns.append(_keyed("mean", nodes.mean))
    if nodes.exposure.any():
        columns.append(_keyed("exposure", nodes.exposure))
    columns += [_keyed("impurity", nodes.impurity), _keyed("risk", nodes.risk), *_if_any("n_missing", nodes.n_missing)]

    inner = ids[tree.right[ids] > 0]
    split_columns = _split_columns(tree, inner)
    pieces = np.full((len(ids), len(columns) + len(split_columns) + 1), "", object)
    pieces[:, : len(columns)] = np.array(columns).T
    pieces[inner - start, len(columns) : -1] = np.array(split_columns).T
    pieces[:, -1] = "},\n"
    return "".join(pieces.ravel().tolist())


def _split_columns(tree: Tree, inner: Ints) -> list[Array]:
    splits = tree.splits.take(inner)
    children = zip((inner + 1).tolist(), tree.right[inner].tolist(), strict=True)
    columns = [
        np.full(len(inner), ", ", object),
        *_question_columns(splits, tree.schema),
        _objects([f', "left": {left}, "right": {right}' for left, right in children], len(inner)),
        _keyed("gain", splits.gain),
        *([_keyed("worth", splits.worth)] if tree.settings.regularized else []),
        _spelled(splits.missing_left, lambda left: f', "missing": "{"left" if left else "right"}"'),
        *_if_any("gaps", splits.gaps),
        *_if_any("unseen_side", splits.unseen_side, _side),
    ]
    columns += _lists("surrogates", tree.surrogates, ("agreement", "adjusted"), inner, tree.schema)
    return columns + _lists("competitors", tree.competitors, ("gain",), inner, tree.schema)


def _lists(key: str, table: Alternatives, figures: tuple[str, ...], nodes: Ints, schema: Schema) -> list[Array]:
    """A column with each node's list from the table, or no column if all the lists are empty."""
    first, stop = table.node.searchsorted([nodes, nodes + 1])
    own = table.take(ranges(first, stop - first))
    if not len(own):
        return []
    pieces = [*_question_columns(own, schema), *(_keyed(name, getattr(own, name)) for name in figures)]
    entries = ("{" + reduce(np.add, pieces) + "}").tolist()
    bounds = pairwise(offsets(stop - first).tolist())
    return [_objects((f', "{key}": [{", ".join(entries[a:b])}]' if a < b else "" for a, b in bounds), len(nodes))]


def _question_columns(splits: Splits, schema: Schema) -> list[Array]:
    """What each split is about, its threshold or levels, and its direction."""
    features, terms = schema.features, splits.terms
    subjects = _spelled(splits.feature, lambda f: f'"feature": {_json(features[f].name)}')
    tests = _keyed("threshold", splits.threshold)

    products = (_spelled(terms.keys, lambda f: f"{_json(features[f].name)}: ") + _spelled(terms.values, repr)).tolist()
    bounds = terms.bounds()
    for q in splits.of_kind(SplitKind.LINEAR).tolist():
        subjects[q] = f'"coefficients": {{{", ".join(products[bounds[q] : bounds[q + 1]])}}}'

    for f in distinct(splits.feature).tolist():
        if features[f].kind == "date":
            own = np.flatnonzero((splits.feature == f) & (splits.kind == SplitKind.THRESHOLD))
            tests[own] = ', "threshold": "' + _spelled(splits.threshold[own], features[f].date_text) + '"'
        elif features[f].kind == "category":
            own = np.flatnonzero((splits.feature == f) & (splits.kind == SplitKind.SUBSET))
            tests[own] = _level_lists(splits.levels[own], features[f].levels)
    tests[splits.of_kind(SplitKind.IS_MISSING)] = ', "is_missing": true'
    return [subjects, tests, *_if_any("reversed", splits.reversed, _json), *_if_any("gap_side", splits.gap_side, _side)]


def _level_lists(levels: Ragged, names: tuple[str, ...]) -> list[str]:
    list_of = 2 * levels.item + (levels.values == 0)
    texts = _spelled(levels.keys, lambda level: _json(names[level]))[list_of.argsort(kind="stable")].tolist()
    lists = [", ".join(texts[a:b]) for a, b in pairwise(offsets(np.bincount(list_of)).tolist())]
    return list(map(', "left_levels": [{}], "right_levels": [{}]'.format, lists[::2], lists[1::2]))
