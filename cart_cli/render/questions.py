"""A tree's splits and surrogates, one at a time."""

from typing import NamedTuple

import numpy as np

from cart_cli.model.arrays import Array
from cart_cli.model.schema import Feature
from cart_cli.model.splits import SplitKind, Splits
from cart_cli.model.tree import Tree

Terms = tuple[tuple[str, float], ...]

# Stands in for the feature of a linear question.
_SUM = Feature("")
# For each `Side`.
_IS_LEFT = np.array([None, True, False])


class Question(NamedTuple):
    """A category has levels on each side, and a linear question has terms: (feature name, coefficient).

    `gaps_left` is the side that was learned for a missing value. None leaves it to surrogates, then the majority.
    `unseen_left` is the side for a level on neither list. None treats it as missing.
    `gaps` counts the node's training rows that lacked the value.
    """

    feature: Feature
    threshold: float
    reversed: bool
    left_levels: tuple[str, ...] = ()
    right_levels: tuple[str, ...] = ()
    terms: Terms = ()
    kind: SplitKind = SplitKind.THRESHOLD
    gaps_left: bool | None = None
    unseen_left: bool | None = None
    gaps: int = 0
    gain: float = 0.0
    agreement: float = 1.0
    adjusted: float = 1.0

    def levels(self, left: bool) -> tuple[str, ...]:
        return self.left_levels if left else self.right_levels

    def at_most(self, left: bool) -> bool:
        """Whether this is the side of the values up to the threshold."""
        return left != self.reversed


class QuestionList:
    """The questions of each node of a tree."""

    def __init__(self, tree: Tree):
        features, splits, surrogates, rivals = tree.schema.features, tree.splits, tree.surrogates, tree.competitors
        unseen_left = _IS_LEFT[splits.unseen_side]
        self._splits = _Listed(splits, features, unseen_left=unseen_left, gaps=splits.gaps)
        self._surrogates = _Listed(surrogates, features, agreement=surrogates.agreement, adjusted=surrogates.adjusted)
        self._competitors = _Listed(rivals, features, gain=rivals.gain)
        self._first_surrogate = surrogates.bounds(tree.size).tolist()
        self._first_competitor = rivals.bounds(tree.size).tolist()

    def split(self, node: int) -> Question:
        return self._splits[node]

    def asked(self, node: int) -> list[Question]:
        """The split, then its surrogates in order of use."""
        return [self._splits[node], *(self._surrogates[i] for i in range(*self._first_surrogate[node : node + 2]))]

    def competitors(self, node: int) -> list[Question]:
        return [self._competitors[i] for i in range(*self._first_competitor[node : node + 2])]


class _Listed:
    """Holds a table of splits as lists, which are several times quicker to read item by item."""

    def __init__(self, splits: Splits, features: tuple[Feature, ...], **more: Array):
        self._features = features
        self._feature = splits.feature.tolist()
        self._levels, self._terms = (
            (pairs.bounds().tolist(), pairs.keys.tolist(), pairs.values.tolist())
            for pairs in (splits.levels, splits.terms)
        )
        columns = {
            "kind": np.array(list(SplitKind), object)[splits.kind],
            "threshold": splits.threshold,
            "reversed": splits.reversed,
            "gaps_left": _IS_LEFT[splits.gap_side],
        }
        self._columns = {name: column.tolist() for name, column in (columns | more).items()}

    def __getitem__(self, index: int) -> Question:
        known = {name: column[index] for name, column in self._columns.items()}
        if known["kind"] is SplitKind.LINEAR:
            terms = tuple((self._features[key].name, value) for key, value in _pairs(self._terms, index))
            return Question(_SUM, terms=terms, **known)
        feature = self._features[self._feature[index]]
        if known["kind"] is SplitKind.SUBSET:
            sides = _pairs(self._levels, index)
            known["left_levels"] = tuple(feature.levels[level] for level, goes_left in sides if goes_left)
            known["right_levels"] = tuple(feature.levels[level] for level, goes_left in sides if not goes_left)
        return Question(feature, **known)


def _pairs(ragged: tuple[list[int], list[int], list[float]], item: int) -> list[tuple[int, float]]:
    bounds, keys, values = ragged
    own = slice(bounds[item], bounds[item + 1])
    return list(zip(keys[own], values[own], strict=True))
