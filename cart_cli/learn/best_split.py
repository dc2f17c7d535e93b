"""The best squared-error split of one feature."""

import math

import numpy as np

from cart_cli.growth.objective import Regression
from cart_cli.growth.segments import Segments
from cart_cli.learn.fit import fit
from cart_cli.model.arrays import Floats
from cart_cli.model.dataset import Dataset
from cart_cli.model.schema import Feature, Schema
from cart_cli.model.settings import Settings


def find_best_split(x: Floats, y: Floats) -> tuple[float, float] | None:
    """The threshold, and the two sides' total squared error."""
    if len(x) < 2:
        return None
    dataset = Dataset(Schema((Feature("x"),), "y"), np.ascontiguousarray(x[None]), y)
    settings = Settings("squared-error", depth=1, split_pure=True)
    tree = fit(dataset, settings).tree
    if tree.size == 1:
        return None
    objective = Regression(dataset, settings)
    threshold = float(tree.questions.threshold[0])
    rows = np.concatenate([np.flatnonzero(x <= threshold), np.flatnonzero(x > threshold)])
    totals, _ = objective.describe(rows, Segments(tree.nodes.n[1:]))
    error = float(objective.restore(totals.moments[:, 2].sum(), squares=1))
    short = float(f"{error:.12g}")  # 26.0, where rounding left 25.999999999999996
    return threshold, short if math.isclose(short, error, rel_tol=1e-14) else error
