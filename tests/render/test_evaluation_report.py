"""The readable report of cart evaluate."""

from dataclasses import replace

import numpy as np
import pytest
from tables import dataset_of

from cart_cli.learn.estimates.cutoffs import at_threshold
from cart_cli.learn.estimates.evaluation import evaluate_tree
from cart_cli.learn.fit import fit
from cart_cli.learn.predict import Predictor
from cart_cli.model.settings import Settings
from cart_cli.render.measures import threshold_rows
from cart_cli.render.terminal.report import report_lines

GINI = Settings("gini")


def report(training, test=None, settings=GINI, **options):
    tree = fit(training, settings).tree
    return list(report_lines(evaluate_tree(tree, [test or training], Predictor(tree), **options), tree))


def stump():
    """One leaf has 1 bad of 10, and the other 4 of 10."""
    return dataset_of([[0] * 10 + [1] * 10], ["b\x1bd"] + ["good"] * 9 + ["b\x1bd"] * 4 + ["good"] * 6)


def many(count):
    labels = [f"variety {index:02}" for index in range(count)]
    x = [*range(count)] * 50 + [1] * 7 + [3] * 4
    return report(dataset_of([x], labels * 50 + [labels[2]] * 7 + [labels[0]] * 4))


def test_two_classes():
    assert "\n".join(report(stump(), thresholds=True, rule_of="rule\n{}".format)) == (
        r"""y: 20 rows

                    tree     95% interval  baseline
accuracy             75%   53.1% to 88.8%       75%
balanced accuracy    50%   29.9% to 70.1%       50%
sensitivity           0%      0% to 43.4%        0%
specificity         100%    79.6% to 100%      100%
AUC                0.700   0.466 to 0.862     0.500
Brier score        0.165  0.0926 to 0.294     0.188

The baseline always predicts what the root does.
The positive class is "b\x1bd".

class   count  precision    95% interval  recall   95% interval
b\x1bd      5        n/a                      0%    0% to 43.4%
good       15        75%  53.1% to 88.8%    100%  79.6% to 100%

Confusion: a row per true class, a column per predicted class
        b\x1bd  good
b\x1bd       .     5
good         .    15

Cut-offs on the probability of "b\x1bd"
threshold  flagged  sensitivity  specificity  precision
0.4            50%          80%          60%        40%
0.1           100%         100%           0%        25%

Leaves by the probability of "b\x1bd"
leaf  rows  predicted  observed    95% interval  lift  rule
   2    10        40%       40%  16.8% to 68.7%   1.6  rule\n2
   1    10        10%       10%  1.79% to 40.4%   0.4  rule\n1"""
    )


def test_probabilities_under_priors_say_so():
    lines = report(stump(), settings=replace(GINI, priors=(0.5, 0.5)), thresholds=True, rule_of=str)
    assert [line.split()[0] for line in lines if "under the priors" in line] == ["The", "Cut-offs", "Leaves"]


def test_a_printed_threshold_flags_the_same_rows():
    ones = np.array([1, 333, 334, 666, 999])
    sizes = np.array([3000, 1000, 1003, 999, 1000])
    y = np.concatenate([np.arange(size) < one for one, size in zip(ones, sizes, strict=True)])
    dataset = dataset_of([np.arange(5).repeat(sizes).tolist()], y.astype(str).tolist())
    tree = fit(dataset, GINI).tree
    _, *rows = threshold_rows(evaluate_tree(tree, [dataset], Predictor(tree), thresholds=True))
    assert [row[0] for row in rows] == ["0.999", "0.666", "0.3330009", "0.333", "0.000333"]
    flagged = [at_threshold(tree, float(row[0])).nodes.prediction[tree.right == 0].sum() for row in rows]
    assert flagged == [1, 2, 3, 4, 5]


def test_regression():
    lines = report(dataset_of([[0, 1]], [0.0, 10.0]), dataset_of([[0]], [2.0]), Settings("squared-error"))
    assert [line.split() for line in lines[3:7]] == [
        ["RMSE", "2", "3"],
        ["MSE", "4", "9"],
        ["MAE", "2", "3"],
        ["R2", "n/a", "n/a"],
    ]


def test_columns_are_numbered_when_labels_do_not_fit():
    lines = many(12)
    assert max(map(len, lines)) <= 80
    assert lines[-13].split() == [f"#{number}" for number in range(1, 13)]
    assert lines[-10].split()[:6] == ["#3", "variety", "02", ".", "7", "50"]


def test_mistakes_are_listed_when_the_matrix_does_not_fit():
    lines = many(26)
    assert max(map(len, lines)) <= 80
    assert lines[-2:] == ["variety 02  variety 01      7", "variety 00  variety 03      4"]


@pytest.mark.parametrize("positive", ["female", "male"])
def test_the_tables_are_titled_with_the_class_that_was_asked_for(cart, positive):
    tree = cart("grow", "penguins.csv", "-t", "sex", "--leaves", 3).out
    report = cart("evaluate", "-", "penguins.csv", "--positive", positive, "--thresholds", "--by-leaf", stdin=tree).out
    assert report.count(f'the probability of "{positive}"') == 2
