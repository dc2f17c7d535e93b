"""cart grow as a whole process, on many shapes of table, beside the script that a user would write instead.

Run: python tests/benchmarks/growing.py [words that pick rows]
"""

from functools import partial
from importlib.util import find_spec
from statistics import geometric_mean

import shapes
from measure import cart, has_rpart, header, on_disk, peer, row, rpart, wanted

numbers = partial(partial, on_disk, shapes.continuous)
FULL, TEN = "--prune none", "--depth 10"
CLASSES, DEEP = {"classes": True}, {"max_depth": 10}
SEVEN = numbers(200_000, classes=7)

# A name, the table, cart's options, and the script's.
CASES = [
    ("150 × 5, 3 classes, depth 3", numbers(150, 5, 3, 1), "--depth 3", CLASSES | {"max_depth": 3}),
    ("150 × 5, 3 classes, 10 folds", numbers(150, 5, 3, 1), "", CLASSES | {"folds": 10}),
    ("5,000 × 20, full", numbers(5000), FULL, {}),
    ("5,000 × 20, 10 folds", numbers(5000), "", {"folds": 10}),
    ("100,000 × 20, 10 folds", numbers(100_000), "", {"folds": 10}),
    ("200,000 × 20, full (400,000 nodes)", numbers(200_000), FULL, {}),
    ("1,000,000 × 20, depth 10", numbers(1_000_000), TEN, DEEP),
    ("wide, 200 × 20,000, 2 classes, full", numbers(200, 20_000, 2), FULL, CLASSES),
    ("wide, 5,000 × 2,000, depth 10", numbers(5000, 2000), TEN, DEEP),
    ("500,000 × 54, mostly 0/1, 7 classes, full", partial(on_disk, shapes.flags, 500_000), FULL, CLASSES),
    ("200,000 × 16 small integers, 26 classes, full", partial(on_disk, shapes.small_integers, 200_000), FULL, CLASSES),
    ("100,000 × 20, 100 classes, depth 10", numbers(100_000, classes=100), f"{TEN} --criterion gini", CLASSES | DEEP),
    ("500,000 × 20 rounded to 0.1, depth 10", numbers(500_000, places=1), TEN, DEEP),
    ("200,000 × 20, weights, depth 10", numbers(200_000, weights=True), f"{TEN} --weights w", DEEP),
    (
        "200,000 × 20, 7 classes, equal priors, depth 10",
        SEVEN,
        f"{TEN} --priors equal",
        CLASSES | DEEP | {"class_weight": "balanced"},
    ),
    ("200,000 × 20, 30% missing, depth 10", numbers(200_000, gaps=0.3), TEN, DEEP),
    (
        "200,000 × 6, 5,000 levels, 10 classes, depth 6",
        partial(on_disk, shapes.mixed, 200_000, [5000], 10, 5),
        "--depth 6",
        CLASSES | {"max_depth": 6},
    ),
    (
        "500,000 × 20, half categories, 10% missing, depth 8",
        partial(on_disk, shapes.half_categories),
        "--depth 8",
        CLASSES | {"max_depth": 8},
    ),
    ("chain, 2,000 deep", partial(on_disk, shapes.chain, 2001), FULL, CLASSES),
    *[
        (f"200,000 × 20, 7 classes, {name}, depth 10", SEVEN, f"{TEN} --criterion {name}", CLASSES | DEEP | theirs)
        for name, theirs in [
            ("gini", {}),
            ("entropy", {"criterion": "entropy"}),
            ("misclassification", {}),
            ("twoing", {}),
        ]
    ],
    ("200,000 × 20, linear splits, depth 10", numbers(200_000), f"{TEN} --linear", DEEP),
]


def grow(path, options):
    return cart("grow", path, *options.split(), "-o", "tree.json")


def main():
    header("table", "cart, s", "peak MB", "script, s", "ratio")
    ratios = []
    for name, table, options, theirs in CASES:
        if wanted(name):
            ours, script = grow(table(), options), peer("grow", table(), "model.pickle", theirs)
            ratios.append(script.seconds / ours.seconds)
            row(name, ours.seconds, round(ours.megabytes), script.seconds, f"{ratios[-1]:.1f}")
    row("geometric mean", "", "", "", f"{geometric_mean(ratios or [1]):.1f}")

    def versus(name, path, options, theirs):
        ours = grow(path, options).seconds
        row(name, ours, theirs.seconds, f"{theirs.seconds / ours:.1f}")

    header("table and peer", "cart, s", "peer, s", "ratio")
    if wanted(name := "1,000,000 × 20, depth 10: XGBoost exact") and find_spec("xgboost"):
        path = numbers(1_000_000)()
        versus(name, path, TEN, peer("grow", path, "model.pickle", DEEP | {"xgboost": "exact"}))
    if wanted(name := "500,000 × 20, half categories, 10% missing, depth 8: rpart") and has_rpart():
        path = on_disk(shapes.half_categories)
        versus(name, path, "--depth 8", rpart(path, "class", 8, 5, 0))
    if wanted(name := "100,000 × 20, 10 folds, depth 12: rpart") and has_rpart():
        path = numbers(100_000)()
        versus(name, path, "--depth 12 --prune min", rpart(path, "anova", 12, 0, 10))


if __name__ == "__main__":
    main()
