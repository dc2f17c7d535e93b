"""The options that shape a tree."""

from dataclasses import dataclass
from typing import Literal

Mode = Literal["classification", "regression"]
Method = Literal["classic", "regularized"]
CriterionName = Literal["gini", "entropy", "misclassification", "twoing", "squared-error", "poisson"]
PruneRule = Literal["none", "auto", "min", "1se"]

REGRESSION_CRITERIA = ("squared-error", "poisson")

# Scores, costs and risks that differ by at most this share of their size are tied.
TIE = 1e-12


@dataclass(frozen=True)
class Settings:
    """The options as they were settled. The defaults here ask for nothing: users' defaults are in `api`.

    `priors` and `loss` (a row per true class) are in the order of the classes.
    A `min_split` or `depth` of None leaves that limit to the method.
    `all_folds` asks for every fold's tree, even where fewer would hold out enough rows.
    `shrinkage` is the strength of a regularized tree. If it is None, held-out rows choose it.
    """

    criterion: CriterionName
    depth: int | None = None
    min_split: int | None = None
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
    method: Method = "classic"
    shrinkage: float | None = None
    competitors: int = 0
    positive: str | None = None
    find_groups: bool = False
    all_folds: bool = False
    sample: int | None = None

    @property
    def regularized(self) -> bool:
        return self.method == "regularized"

    @property
    def exact_leaves(self) -> int | None:
        """The size that a regularized tree is cut to, even if the pruning sequence skips it."""
        return self.leaves if self.regularized else None

    @property
    def prunes(self) -> bool:
        return self.prune != "none" or self.alpha is not None or self.leaves is not None
