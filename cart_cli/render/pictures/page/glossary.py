"""Technical words in plain ones, for a reader who has never seen a tree."""

import re
from collections.abc import Iterable

_MEANINGS = {
    # Nodes
    "node": "A box in the tree, and the group of rows that reach it. Its number is its id in the tree file.",
    "leaf": "A node that asks nothing more. Every row ends in one leaf, and gets that leaf's prediction.",
    "classic": "The textbook's method: each question is the one that best separates the rows at hand.",
    "regularized": "A method that distrusts small groups. It pulls each prediction towards that of the node above, "
    "and the more so the fewer rows there are.",
    "priors": "The chances here are for classes as common as the priors say, not as common as they are in the table.",
    "predicts": "What the tree answers for a row that ends here.",
    "chance": "The tree's estimate of how likely the class is, for a row that ends here.",
    "chances": "The chance of each class, in the order of the key over the picture.",
    "rate": "The events that the tree expects for one unit of exposure.",
    "events": "The total of the predicted column over the node's rows.",
    "exposure": "How much time, or other opportunity for events, the node's rows had in all.",
    "observed": "What the node's own training rows showed. A prediction is more cautious where they are few.",
    "lift": "The node's figure over that of all rows together: 2× is twice the overall figure.",
    "of all": "The node's share of the whole table, by weight if the rows have weights.",
    "gaps": "Rows that are counted in the node but do not meet its rule, because they lack a value that it asks for. "
    "A surrogate sent them here, or they went with the majority.",
    "sd": "The standard deviation: how far a typical row lies from the node's average.",
    "unrounded": "The prediction with all its digits.",
    "impurity": "How mixed the node's rows are. It is 0 if they all have the same outcome.",
    "risk": "How much the node would add to the tree's error on the whole table, if it were a leaf.",
    "gain": "How much the question lessens the impurity, summed over the node's rows.",
    "competitor": "The best question about another column, which lost to the one chosen. It is never asked.",
    "surrogate": "A stand-in question for a row that cannot answer the real one. Agreement is how often the two send "
    "a row the same way. Adjusted is how much of the way that is from following the majority to always agreeing.",
    "missing": "Where a row goes if it lacks the value that is asked for.",
    "other level": "Where a row goes if its value is one that this node never saw.",
    # Features
    "importance": "The column's share of the gain of all the questions. It does not show that the column is a cause.",
    "with surrogates": "The same, with credit too where the column stands in for another.",
    # Sizes
    "training": "The error on the rows that the tree learned from. It always falls as the tree grows.",
    "held-out": "Measured on rows that the tree did not learn from, so it tells how the tree will do on new ones.",
    "se": "The standard error: about how much the held-out figure would vary from one sample to another.",
    "1-SE": "The smallest tree whose held-out error is within one standard error of the best.",
    "alpha": "The price of a leaf at which this size becomes the best bargain.",
    "cp": "Alpha as a share of the error of a tree with no questions.",
    "error rate": "The share of rows that get the wrong class.",
    "cost per row": "The average cost of the mistakes, at the prices that were given for them.",
    "mean squared error": "The average square of the distance between prediction and truth.",
    "squared error of the chances": "The Brier score, summed over the classes. It is 0 if every true class had 100%.",
    "mean deviance": "How far the counts lie from those expected, allowing for larger counts varying more.",
    # Measures
    "baseline": "What you would get with no questions, by giving every row the same prediction.",
    "95% interval": "The range in which the figure for new rows of the same kind is likely to lie.",
    "accuracy": "The share of rows that get the right class.",
    "balanced accuracy": "The accuracy if every class counted equally, however rare.",
    "AUC": "How often a row of the class of interest gets a higher chance than a row of the other. "
    "A coin scores 0.5, and a perfect ranking 1.",
    "Brier score": "The average squared error of the chances. Lower is better.",
    "cost": "The average cost of the mistakes, at the prices that were given for them.",
    "sensitivity": "Of the rows in the class of interest, the share that are caught.",
    "specificity": "Of the other rows, the share that are rightly left alone.",
    "precision": "Of the rows that are given a class, the share that really have it.",
    "recall": "Of the rows that really have a class, the share that are given it.",
    "threshold": "The cut-off: a row is flagged if its chance is at least this.",
    "flagged": "The share of all rows that reach the cut-off.",
    "RMSE": "The typical size of an error, in the predicted column's own units. Large errors count extra.",
    "MSE": "The square of the RMSE.",
    "MAE": "The average size of an error, in the predicted column's own units.",
    "R2": "The share of the variation that the tree explains: 0 is none, and 1 is all.",
    "deviance": "How far the counts lie from those expected. Lower is better.",
}


def meanings(words: Iterable[str]) -> dict[str, str]:
    """Those of the words that need explaining, each once. "surrogate 2" is explained as "surrogate"."""
    terms = (re.sub(r" (\d+|under the priors)$", "", word) for word in words)
    return {term: _MEANINGS[term] for term in terms if term in _MEANINGS}
