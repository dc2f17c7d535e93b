"""Variable importance: each feature's share of the gain."""

from dataclasses import replace

import numpy as np

from cart_cli.model.arrays import Floats
from cart_cli.model.tree import LINEAR, Tree


def with_importance(tree: Tree) -> Tree:
    questions = tree.questions
    gain = tree.splits.gain / (tree.splits.gain.max() or 1)
    credit = gain.repeat(tree.splits.asked) * questions.adjusted
    own = np.zeros(len(credit), bool)
    own[tree.own_questions] = True

    def shares(credit: Floats) -> dict[str, float]:
        single, terms, count = questions.feature != LINEAR, questions.terms, len(tree.schema.features)
        # The terms of a linear split share its gain equally.
        by_term = credit[terms.item] / np.diff(terms.bounds())[terms.item]
        totals = np.bincount(questions.feature[single], credit[single], count) + np.bincount(terms.keys, by_term, count)
        ranked = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        names = (tree.schema.features[f].name for f in ranked.tolist())
        return dict(zip(names, (totals[ranked] / totals.sum()).tolist(), strict=True))

    credited = None if own.all() else shares(credit)
    return replace(tree, importance=shares(credit * own), importance_with_surrogates=credited)
