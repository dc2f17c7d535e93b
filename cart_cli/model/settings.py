"""The options that shape a tree."""

from dataclasses import dataclass
from typing import Literal

Mode = Literal["classification", "regression"]
CriterionName = Literal["gini", "entropy", "misclassification", "twoing", "squared-error"]
PruneRule = Literal["none", "min", "1se"]

# Scores, costs and risks that differ by at most this share of their size are tied.
TIE = 1e-12


@dataclass(frozen=True)
class Settings:
    """`priors` and `loss` (a row per true class) are in the order of the classes."""

    criterion: CriterionName
    depth: int | None = None
    min_split: int = 2
    min_leaf: int = 1
    split_pure: bool = False
    surrogates: int = 0
    linear: bool = False
    weights: str | None = None
    priors: tuple[float, ...] | None = None
    loss: tuple[tuple[float, ...], ...] | None = None
    prune: PruneRule = "none"
    alpha: float | None = None
    leaves: int | None = None
    folds: int | None = None
    fold_column: str | None = None
    seed: int = 0
