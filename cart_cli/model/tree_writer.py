"""Writes the tree file: strict JSON, one node per line."""

import json
from collections.abc import Iterator
from dataclasses import asdict, fields
from itertools import pairwise

import numpy as np

from cart_cli.model.arrays import Array, offsets, ranges
from cart_cli.model.schema import Schema
from cart_cli.model.tree import LINEAR, Pruning, Questions, Tree

FORMAT = "cart-tree"
VERSION = 1
NUMBERS_PER_CHUNK = 400_000

_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def tree_text(tree: Tree) -> Iterator[str]:
    schema = tree.schema
    head = {
        "format": FORMAT,
        "version": VERSION,
        "mode": schema.mode,
        "criterion": tree.settings.criterion,
        "target": schema.target,
        "classes": schema.classes or None,
        "features": [{"name": feature.name, "kind": feature.kind} for feature in schema.features],
        "settings": asdict(tree.settings),
        "importance": tree.importance,
        "importance_with_surrogates": tree.importance_with_surrogates,
    }
    yield "{\n" + "".join(f'  "{key}": {_json(value)},\n' for key, value in head.items() if value is not None)
    if tree.pruning is not None:
        yield '  "pruning": [\n    ' + ",\n    ".join(_pruning_lines(tree.pruning)) + "\n  ],\n"
    yield '  "nodes": [\n'
    step = NUMBERS_PER_CHUNK // (10 + len(schema.classes))
    for start in range(0, tree.size, step):
        stop = min(start + step, tree.size)
        yield ",\n".join(_node_lines(tree, start, stop)) + (",\n" if stop < tree.size else "\n")
    yield "  ]\n}\n"


def _pruning_lines(pruning: Pruning) -> Iterator[str]:
    keys = [field.name for field in fields(pruning) if pruning.held_out or not field.name.startswith("cv_")]
    template = "{" + ", ".join(f'"{key}": %r' for key in keys) + "}"
    return map(template.__mod__, zip(*(getattr(pruning, key).tolist() for key in keys), strict=True))


def _tidy(weights: Array) -> Array:
    """Whole weights as integers, which are shorter and quicker to print."""
    return weights.astype(np.int64) if weights.max() < 2**53 and (weights == weights.round()).all() else weights


def _count_lists(counts: Array) -> list[str]:
    """In a large tree most counts are one digit, and such rows are filled into a template all at once."""
    texts = np.empty(len(counts), object)
    short = (counts.max(axis=1) < 10) & (counts.dtype.kind == "i")
    lines = np.tile(np.frombuffer(f"{[0] * counts.shape[1]}\n".encode(), np.uint8), (int(short.sum()), 1))
    lines[:, 1:-1:3] += counts[short].astype(np.uint8)
    texts[short] = lines.tobytes().decode().splitlines()
    texts[~short] = list(map(str, counts[~short].tolist()))
    return list(texts)


def _node_lines(tree: Tree, start: int, stop: int) -> list[str]:
    ids = np.arange(start, stop)
    nodes = tree.nodes.take(ids)
    predictions = nodes.prediction.tolist()
    if tree.schema.classes:
        labels = [_json(label) for label in tree.schema.classes]
        rows = _count_lists(_tidy(nodes.counts.dense(len(labels))))
        predictions = [f'{labels[k]}, "counts": {row}' for k, row in zip(predictions, rows, strict=True)]
    splits = np.full(len(ids), "", object)
    inner = ids[tree.right[ids] > 0]
    splits[inner - start] = _split_texts(tree, inner)
    columns = (ids, tree.depth[ids], nodes.n, _tidy(nodes.weight), nodes.impurity, nodes.risk, splits)
    return [
        f'    {{"id": {i}, "depth": {depth}, "n": {n}, "weight": {weight}, "prediction": {prediction}, '
        f'"impurity": {impurity}, "risk": {risk}{split}}}'
        for prediction, i, depth, n, weight, impurity, risk, split in zip(
            predictions, *(column.tolist() for column in columns), strict=True
        )
    ]


def _split_texts(tree: Tree, inner: Array) -> list[str]:
    splits, first = tree.splits.take(inner), tree.first_question[inner]
    own = _question_texts(tree.questions.take(first), tree.schema)
    sides = np.where(splits.missing_left, "left", "right")
    texts = [
        f', {question}, "left": {i + 1}, "right": {right}, "gain": {gain}, "missing": "{side}"'
        for question, i, right, gain, side in zip(
            own, inner.tolist(), tree.right[inner].tolist(), splits.gain.tolist(), sides.tolist(), strict=True
        )
    ]
    surrogates = tree.questions.take(ranges(first + 1, splits.asked - 1))
    if not len(surrogates.feature):
        return texts
    entries = [
        f'{{{question}, "agreement": {agreement}, "adjusted": {adjusted}}}'
        for question, agreement, adjusted in zip(
            _question_texts(surrogates, tree.schema),
            surrogates.agreement.tolist(),
            surrogates.adjusted.tolist(),
            strict=True,
        )
    ]
    return [
        f'{text}, "surrogates": [{", ".join(entries[a:b])}]' if a < b else text
        for text, (a, b) in zip(texts, pairwise(offsets(splits.asked - 1).tolist()), strict=True)
    ]


def _question_texts(questions: Questions, schema: Schema) -> list[str]:
    features = schema.features
    used = set(questions.feature.tolist()).union(questions.terms.keys.tolist()) - {LINEAR}
    names = {f: _json(features[f].name) for f in used}
    labels = {f: [_json(level) for level in features[f].levels] for f in used}
    levels, sides = questions.levels.keys.tolist(), questions.levels.values.tolist()
    products = zip(questions.terms.keys.tolist(), questions.terms.values.tolist(), strict=True)
    terms = [f"{names[f]}: {coefficient}" for f, coefficient in products]
    level_bounds, term_bounds = questions.levels.bounds().tolist(), questions.terms.bounds().tolist()

    texts = []
    for q, (f, threshold) in enumerate(zip(questions.feature.tolist(), questions.threshold.tolist(), strict=True)):
        if f == LINEAR:
            coefficients = ", ".join(terms[term_bounds[q] : term_bounds[q + 1]])
            texts.append(f'"coefficients": {{{coefficients}}}, "threshold": {threshold}')
        elif features[f].kind == "number":
            texts.append(f'"feature": {names[f]}, "threshold": {threshold}')
        elif features[f].kind == "date":
            texts.append(f'"feature": {names[f]}, "threshold": "{features[f].date_text(threshold)}"')
        else:
            label, pairs = labels[f], range(level_bounds[q], level_bounds[q + 1])
            left = ", ".join([label[levels[i]] for i in pairs if sides[i]])
            right = ", ".join([label[levels[i]] for i in pairs if not sides[i]])
            texts.append(f'"feature": {names[f]}, "left_levels": [{left}], "right_levels": [{right}]')
    for q in np.flatnonzero(questions.reversed).tolist():
        texts[q] += ', "reversed": true'
    return texts
