"""The measures of a tree in words and in rows of cells, for every view to lay out in its own way.

`metrics` has the keys of `cart evaluate --format json`. In each table the titles come first, and labels are as typed.
"""

from collections.abc import Callable
from decimal import ROUND_FLOOR, Context
from typing import Any

from cart_cli.model.settings import Settings
from cart_cli.render.figures import digits_to_tell_apart, figure, fine_percent, in_full

Metrics = dict[str, Any]
Rows = list[list[str]]

MEASURE_NAMES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "auc": "AUC",
    "brier": "Brier score",
    "cost": "cost",
    "deviance": "deviance",
    "rmse": "RMSE",
    "mse": "MSE",
    "mae": "MAE",
    "r2": "R2",
}
_SHARES = {"accuracy", "balanced_accuracy", "sensitivity", "specificity", "precision", "recall", "flagged"}
UNDEFINED = "n/a"
INTERVAL = "95% interval"


def measure_text(key: str, value: float | None) -> str:
    if value is None:
        return UNDEFINED
    if key in ("auc", "r2") and abs(value) < 10:
        return f"{round(value, 3) + 0.0:.3f}"
    return fine_percent(value) if key in _SHARES else figure(value)


def headline(metrics: Metrics, settings: Settings, with_interval: bool = True) -> str:
    """The few figures to quote: "accuracy 81.4% (95% interval 78.7% to 83.8%; baseline 61.6%), AUC 0.851"."""
    wanted = ["cost", "deviance", "accuracy", "rmse", *["balanced_accuracy"] * (settings.priors is not None)]
    compared = [key for key in wanted if key in metrics["baseline"]]
    phrases = []
    for key in compared:
        beside = f"baseline {measure_text(key, metrics['baseline'][key])}"
        if with_interval and key == compared[0] and metrics["intervals"][key]:
            beside = f"{INTERVAL} {_measure_interval(key, metrics['intervals'][key])}; {beside}"
        phrases.append(f"{_named(key, metrics)} ({beside})")
    return ", ".join(phrases + [_named(key, metrics) for key in ("auc", "r2") if _is_given(key, metrics)])


def measure_rows(metrics: Metrics) -> Rows:
    rows = [
        [
            name,
            measure_text(key, metrics[key]),
            _measure_interval(key, metrics["intervals"][key]),
            measure_text(key, metrics["baseline"][key]),
        ]
        for key, name in MEASURE_NAMES.items()
        if key in metrics["baseline"] and (key != "auc" or _is_given(key, metrics))
    ]
    return [["", "tree", INTERVAL, "baseline"], *rows]


def class_rows(metrics: Metrics) -> Rows:
    rows = [["class", "count"], *([label, _count(metrics["support"][label])] for label in metrics["classes"])]
    for key in ("precision", "recall"):
        intervals = metrics["intervals"].get(key)
        rows[0] += [key, INTERVAL] if intervals else [key]
        for row, label in zip(rows[1:], metrics["classes"], strict=True):
            row.append(measure_text(key, metrics[key][label]))
            if intervals:
                row.append(_measure_interval(key, intervals[label]))
    return rows


def confusion_rows(metrics: Metrics) -> Rows:
    """A row for each true class, and a column for each predicted one."""
    pairs = zip(metrics["classes"], metrics["confusion"], strict=True)
    rows = [[label, *(_count(value) if value else "." for value in row)] for label, row in pairs]
    return [["", *metrics["classes"]], *rows]


def mistake_rows(metrics: Metrics) -> Rows:
    rows = [[each["true"], each["predicted"], _count(each["count"])] for each in metrics["mistakes"]]
    return [["true", "predicted", "count"], *rows]


def threshold_rows(metrics: Metrics) -> Rows:
    keys = ["flagged", "sensitivity", "specificity", "precision"]
    cutoffs = metrics["thresholds"]
    next_lower = [each["threshold"] for each in cutoffs[1:]] + [-1]
    rows = [
        [_threshold(each["threshold"], lower), *(measure_text(key, each[key]) for key in keys)]
        for each, lower in zip(cutoffs, next_lower, strict=True)
    ]
    return [["threshold", *keys], *rows]


def leaf_rows(metrics: Metrics) -> Rows:
    leaves = metrics["leaves"]
    digits = digits_to_tell_apart(leaves[-1]["predicted"], leaves[0]["predicted"])

    def outcome(value: float | None) -> str:
        if value is None:
            return UNDEFINED
        return fine_percent(value) if "classes" in metrics else figure(value, digits)

    rows = [
        [
            str(each["leaf"]),
            f"{each['n']:,}",
            outcome(each["predicted"]),
            outcome(each["observed"]),
            _interval(each["interval"], outcome),
            UNDEFINED if each["lift"] is None else figure(each["lift"], 2),
            each["rule"],
        ]
        for each in leaves
    ]
    return [["leaf", "rows", "predicted", "observed", INTERVAL, "lift", "rule"], *rows]


def _is_given(key: str, metrics: Metrics) -> bool:
    return key in metrics["baseline"] and metrics[key] is not None


def _named(key: str, metrics: Metrics) -> str:
    return f"{MEASURE_NAMES[key]} {measure_text(key, metrics[key])}"


def _interval(ends: list[float] | None, spell: Callable[[float], str]) -> str:
    return " to ".join(map(spell, ends)) if ends else ""


def _measure_interval(key: str, ends: list[float] | None) -> str:
    return _interval(ends, lambda end: measure_text(key, end))


def _count(value: float) -> str:
    """Rows, or their weight."""
    return f"{value:,.0f}" if value % 1 == 0 and value < 1e12 else figure(value)


def _threshold(threshold: float, next_lower: float) -> str:
    """Rounded down, but not to the next cut-off, so that it can be copied into --threshold."""
    is_round = float(f"{threshold:.8g}") == threshold
    for digits in range(8 if is_round else 3, 15):
        rounded = float(Context(digits, ROUND_FLOOR).create_decimal(f"{threshold:.15g}"))
        if rounded > next_lower:
            return in_full(rounded)
    return repr(threshold)
