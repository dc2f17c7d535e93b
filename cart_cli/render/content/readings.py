"""How a tree's predictions are put to a reader: as an average, a rate, a chance or a class.

Their words, figures and colours are here, and every text is printable.
A view asks only whether it has a number (`Scale`) or a `Class`, to lay it out.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from cart_cli.model.numerals import NUMERAL
from cart_cli.model.tree import Tree
from cart_cli.render.figures import chance, digits_to_tell_apart, figure, fine_percent, percent
from cart_cli.render.palette import class_colour, scale_colour, shade, tint
from cart_cli.render.printable import printable

# Each title, with what it gives for a node.
Columns = dict[str, Callable[[int], str]]
# Each heading, with its lines.
Facts = dict[str, list[str]]

# With more classes than this, a node gives the share of only the one that it predicts.
FEW_CLASSES = 4
# Labels that say nothing without the target's name.
_ANSWERS = ("true", "false", "yes", "no", "y", "n", "t", "f")


class Reading(ABC):
    # What is predicted, as it would end "This tree predicts", and in a word as the title of a column.
    subject: str
    title: str

    def __init__(self, tree: Tree):
        self.tree = tree
        self.target = printable(tree.schema.target)
        self.classes = [printable(label) for label in tree.schema.classes]
        self.shrunk = tree.settings.regularized
        self.under_priors = " under the priors" if tree.settings.priors else ""
        self._prediction = tree.nodes.prediction.tolist()

    @abstractmethod
    def prediction(self, node: int) -> str:
        """What `cart predict` gives, rounded."""

    @abstractmethod
    def value(self, node: int) -> str:
        """The one thing to show of a node."""

    @abstractmethod
    def unit(self, node: int) -> str:
        """A few words to follow the value."""

    @abstractmethod
    def columns(self) -> Columns:
        """What else a table of nodes shows."""

    def remarks(self, node: int) -> list[str]:
        """What else a card says, a few words to a line."""
        return []

    @abstractmethod
    def observed(self, node: int) -> str:
        """The figure of the node's own rows, before any shrinking."""

    @abstractmethod
    def lift(self, node: int) -> float | None:
        """The node's figure as a multiple of the root's, where that means something."""

    @abstractmethod
    def rank(self, node: int) -> float:
        """What nodes are sorted by."""

    @abstractmethod
    def facts(self, node: int) -> Facts:
        """The prediction, and the raw figures behind it."""

    @abstractmethod
    def evidence(self, node: int) -> str:
        """What a list of rules says for the node's prediction."""

    @abstractmethod
    def colour(self, node: int) -> str: ...

    @abstractmethod
    def fill(self, node: int) -> str:
        """Pale enough to write on."""

    @abstractmethod
    def bar(self, node: int) -> list[tuple[float, str]]:
        """Lengths, as shares of the whole bar, and their colours."""


class Scale(Reading):
    """A number for each node, on one scale for the whole tree."""

    def __init__(self, tree: Tree, numbers: Sequence[float]):
        super().__init__(tree)
        self._numbers = numbers
        self.low = min(numbers)
        self.high = max(numbers)
        self._digits = digits_to_tell_apart(self.low, self.high)

    def amount(self, number: float) -> str:
        return figure(number, self._digits)

    def prediction(self, node: int) -> str:
        return self.value(node)

    def value(self, node: int) -> str:
        return self.amount(self._numbers[node])

    def observed(self, node: int) -> str:
        return self.amount(self.tree.nodes.mean.item(node))

    def lift(self, node: int) -> float | None:
        return self._numbers[node] / self._numbers[0] if self.low >= 0 and self._numbers[0] else None

    def rank(self, node: int) -> float:
        return self._numbers[node]

    def colour(self, node: int) -> str:
        return scale_colour(self._hundredths(node))

    def fill(self, node: int) -> str:
        return shade(self._hundredths(node))

    def bar(self, node: int) -> list[tuple[float, str]]:
        # From 0 if it can be, so that twice the length is twice the number.
        start = min(self.low, 0)
        return [(_place(self._numbers[node], start, self.high), self.colour(node))]

    def _hundredths(self, node: int) -> int:
        return round(100 * _place(self._numbers[node], self.low, self.high))


class Average(Scale):
    title = "predicts"

    def __init__(self, tree: Tree):
        super().__init__(tree, tree.nodes.prediction.tolist())
        self.subject = f"the average {self.target}"

    def unit(self, node: int) -> str:
        return "on average"

    def columns(self) -> Columns:
        return {"sd": self._deviation}

    def facts(self, node: int) -> Facts:
        facts = {"predicts": [self.prediction(node)]}
        if self.shrunk:
            facts["observed"] = [f"{self.observed(node)}, the average of these rows"]
        return facts | {"sd": [f"{self._deviation(node)}, a row's typical distance from the average"]}

    def evidence(self, node: int) -> str:
        return f"observed {self.observed(node)}, " * self.shrunk + f"sd {self._deviation(node)}"

    def _deviation(self, node: int) -> str:
        return figure(self.tree.nodes.impurity.item(node) ** 0.5)


class Rate(Scale):
    title = "rate"

    def __init__(self, tree: Tree):
        super().__init__(tree, tree.nodes.prediction.tolist())
        self.shrunk = True  # The classic method shrinks rates too, so that none is 0.
        exposure = tree.schema.exposure
        self._per = "per row" if exposure is None else f"per unit of {printable(exposure)}"
        self.subject = f"{self.target} {self._per}"

    def prediction(self, node: int) -> str:
        return f"{self.value(node)} {self._per}"

    def unit(self, node: int) -> str:
        return self._per.replace("unit of ", "", 1)

    def columns(self) -> Columns:
        return {"events": self._events, "exposure": self._exposure}

    def remarks(self, node: int) -> list[str]:
        return [f"events {self._events(node)}", f"exposure {self._exposure(node)}"]

    def facts(self, node: int) -> Facts:
        return {
            "predicts": [self.prediction(node)],
            "observed": [f"{self.observed(node)}, the events over the exposure"],
            "events": [self._events(node)],
            "exposure": [self._exposure(node)],
        }

    def evidence(self, node: int) -> str:
        return ", ".join(self.remarks(node))

    def _events(self, node: int) -> str:
        return figure(self.tree.nodes.mean.item(node) * self.tree.nodes.exposure.item(node))

    def _exposure(self, node: int) -> str:
        return figure(self.tree.nodes.exposure.item(node))


class _OfClasses(Reading):
    """What trees of two classes and of more have in common."""

    def prediction(self, node: int) -> str:
        return self.classes[self._prediction[node]]

    def facts(self, node: int) -> Facts:
        tree = self.tree
        classes = zip(self.classes, tree.counts[node].tolist(), tree.shares[node].tolist(), strict=True)
        return {
            "predicts": [self.prediction(node)],
            **self._chances(node),
            "observed": [
                f"{label}: {figure(count)} ({fine_percent(share)}{self.under_priors})"
                for label, count, share in classes
                if count or len(self.classes) == 2
            ],
        }

    @abstractmethod
    def _chances(self, node: int) -> Facts: ...

    def _confidence(self, node: int) -> str:
        share = self.tree.shares.item(node, self._prediction[node])
        return f"confidence {fine_percent(share)}{self.under_priors}"


class Chance(_OfClasses, Scale):
    """Two classes, shown as the probability of the positive one. A rare class may be predicted by no leaf at all."""

    title = "chance"

    def __init__(self, tree: Tree, positive: int):
        super().__init__(tree, tree.probabilities[:, positive].tolist())
        self._positive = positive
        self._predicts_both = len(set(self._prediction)) > 1
        label = self.classes[positive]
        self._event = f"{self.target} is {label}"
        self._unit = f"{self.target} = {label}" if NUMERAL.fullmatch(label) or label.lower() in _ANSWERS else label
        self.subject = f"the chance that {self._event}{self.under_priors}"

    def amount(self, number: float) -> str:
        return chance(number)

    def unit(self, node: int) -> str:
        return self._unit

    def columns(self) -> Columns:
        return {"predicts": self.prediction} if self._predicts_both else {}

    def remarks(self, node: int) -> list[str]:
        return [f"predicts {self.prediction(node)}"] if self._predicts_both else []

    def observed(self, node: int) -> str:
        return chance(self.tree.shares.item(node, self._positive))

    def evidence(self, node: int) -> str:
        return f"{self._confidence(node)}, {fine_percent(self.rank(node))} chance of {self.classes[self._positive]}"

    def _chances(self, node: int) -> Facts:
        return {"chance": [f"{fine_percent(self.rank(node))} that {self._event}{self.under_priors}"]}


class Class(_OfClasses):
    title = "predicts"

    def __init__(self, tree: Tree):
        super().__init__(tree)
        self.subject = self.target

    def value(self, node: int) -> str:
        return self.prediction(node)

    def unit(self, node: int) -> str:
        return f"{self.chance(node)} chance"

    def columns(self) -> Columns:
        return {"chance": self.chance} if len(self.classes) > FEW_CLASSES else {"chances": self._every_chance}

    def observed(self, node: int) -> str:
        return percent(self.tree.shares.item(node, self._prediction[node]))

    def lift(self, node: int) -> float | None:
        overall = self.tree.probabilities.item(0, self._prediction[node])
        return self._probability(node) / overall if overall else None

    def rank(self, node: int) -> float:
        return self._probability(node) / 2 - self._prediction[node]  # By class, and within it by chance.

    def evidence(self, node: int) -> str:
        return self._confidence(node) + f", {fine_percent(self._probability(node))} chance" * self.shrunk

    def colour(self, node: int) -> str:
        return class_colour(self._prediction[node])

    def fill(self, node: int) -> str:
        return tint(self.colour(node))

    def bar(self, node: int) -> list[tuple[float, str]]:
        # A sliver cannot be seen, and with many classes the slivers would be most of the file.
        shares = enumerate(self.tree.probabilities[node].tolist())
        return [(share, class_colour(index)) for index, share in shares if share >= 0.005]

    def _chances(self, node: int) -> Facts:
        return {"chance": [f"{fine_percent(self._probability(node))}{self.under_priors}"]} if self.shrunk else {}

    def _probability(self, node: int) -> float:
        return self.tree.probabilities.item(node, self._prediction[node])

    def chance(self, node: int) -> str:
        return percent(self._probability(node))

    def _every_chance(self, node: int) -> str:
        return " ".join([f"{percent(share):>4}" for share in self.tree.probabilities[node].tolist()])


def reading_of(tree: Tree) -> Reading:
    if tree.positive is not None and len(tree.schema.classes) == 2:
        return Chance(tree, tree.positive)
    if tree.schema.classes:
        return Class(tree)
    return Rate(tree) if tree.settings.criterion == "poisson" else Average(tree)


def _place(number: float, low: float, high: float) -> float:
    """Where a number lies between two others, from 0 to 1."""
    spread = high / 2 - low / 2  # Halved, it is finite.
    return (number / 2 - low / 2) / spread if spread else 0.5
