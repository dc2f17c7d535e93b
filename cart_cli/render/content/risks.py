"""The plain names of what a tree's risks and impurities measure."""

from cart_cli.model.tree import Tree

_IMPURITIES = {
    "gini": "Gini",
    "twoing": "Gini",
    "entropy": "entropy",
    "misclassification": "error rate",
    "squared-error": "variance",
    "poisson": "mean deviance",
}


def impurity_name(tree: Tree) -> str:
    return _IMPURITIES[tree.settings.criterion]


def risk_name(tree: Tree) -> str:
    settings = tree.settings
    if not tree.schema.classes:
        return "mean deviance" if settings.criterion == "poisson" else "mean squared error"
    of_labels = "cost per row" if settings.loss else "error rate"
    name = "squared error of the chances" if settings.regularized else of_labels
    return f"{name} under the priors" if settings.priors else name
