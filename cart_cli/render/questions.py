"""A tree's splits and surrogates, one at a time."""

from typing import NamedTuple

from cart_cli.model.schema import Feature
from cart_cli.model.tree import LINEAR, Tree

Terms = tuple[tuple[str, float], ...]

# Stands in for the feature of a linear question.
_SUM = Feature("")


class Question(NamedTuple):
    """A category has levels on each side, and a linear question has terms: (feature name, coefficient)."""

    feature: Feature
    threshold: float
    reversed: bool
    left_levels: tuple[str, ...] = ()
    right_levels: tuple[str, ...] = ()
    terms: Terms = ()

    def levels(self, left: bool) -> tuple[str, ...]:
        return self.left_levels if left else self.right_levels

    def at_most(self, left: bool) -> bool:
        """Whether this is the side of the values up to the threshold."""
        return left != self.reversed


class QuestionList:
    """Holds the arrays as lists, which are several times quicker to read item by item."""

    def __init__(self, tree: Tree):
        questions = tree.questions
        self._features = tree.schema.features
        self._first = tree.first_question.tolist()
        self._feature = questions.feature.tolist()
        self._threshold = questions.threshold.tolist()
        self._reversed = questions.reversed.tolist()
        self._levels, self._terms = (
            (pairs.bounds().tolist(), pairs.keys.tolist(), pairs.values.tolist())
            for pairs in (questions.levels, questions.terms)
        )

    def split(self, node: int) -> Question:
        return self._question(self._first[node])

    def asked(self, node: int) -> list[Question]:
        """The split, then its surrogates in order of use."""
        return [self._question(index) for index in range(self._first[node], self._first[node + 1])]

    def _question(self, index: int) -> Question:
        threshold, reverse = self._threshold[index], self._reversed[index]
        if self._feature[index] == LINEAR:
            terms = tuple((self._features[key].name, value) for key, value in _pairs(self._terms, index))
            return Question(_SUM, threshold, reverse, terms=terms)
        feature = self._features[self._feature[index]]
        if feature.kind != "category":
            return Question(feature, threshold, reverse)
        sides = _pairs(self._levels, index)
        left = tuple(feature.levels[level] for level, goes_left in sides if goes_left)
        right = tuple(feature.levels[level] for level, goes_left in sides if not goes_left)
        return Question(feature, threshold, reverse, left, right)


def _pairs(ragged: tuple[list[int], list[int], list[float]], item: int) -> list[tuple[int, float]]:
    bounds, keys, values = ragged
    own = slice(bounds[item], bounds[item + 1])
    return list(zip(keys[own], values[own], strict=True))
