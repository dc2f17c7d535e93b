"""What trees predict for some rows."""

from typing import Self

from cart_cli.model.arrays import Array, Floats, Ints, record
from cart_cli.model.tree import Tree


@record
class Predictions:
    """Predictions for some rows. They are held once for each leaf, and `leaf` gives each row's index into them.

    `prediction` holds means, rates or class indices. `probabilities` (leaves, classes) has no columns in regression.
    """

    leaf: Ints
    prediction: Array
    probabilities: Floats

    @classmethod
    def of(cls, tree: Tree, leaf: Ints) -> Self:
        return cls(leaf, tree.nodes.prediction, tree.probabilities)
