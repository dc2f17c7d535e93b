"""cart evaluate"""

import json
from typing import Any

from cart_cli import api
from cart_cli.cli.options import (
    EVERYDAY,
    POSITIVE,
    READING,
    THRESHOLD,
    WEIGHTS,
    DataFile,
    Output,
    ResultFormat,
    TreeFile,
    command,
    option,
)
from cart_cli.output import write_text

EXAMPLES = [
    ("Accuracy and the confusion table, or the size of the errors", "cart evaluate tree.json penguins.csv"),
    ("Which leaves and cut-offs find a class", "cart evaluate tree.json penguins.csv --by-leaf --thresholds"),
    ("For a script", "cart evaluate tree.json penguins.csv --format json"),
]
OPTIONS = [
    option(bool, "--by-leaf", "Add what each leaf predicts and what was observed there, riskiest first."),
    option(bool, "--thresholds", "Add what each cut-off for the positive class would flag."),
    THRESHOLD,
    POSITIVE,
    WEIGHTS,
]


@command({EVERYDAY: OPTIONS} | READING)
def evaluate(
    tree_file: TreeFile, data: DataFile, *, output: Output = None, form: ResultFormat = "text", **options: Any
) -> None:
    """Measure how well a tree predicts known targets."""
    from cart_cli.api.jobs.applying import deciding
    from cart_cli.render.terminal.report import report_lines

    tree = api.load(tree_file)
    measures = tree.evaluate(data, **options)
    judged = deciding(tree.model, options.get("positive"), None)
    lines = [json.dumps(measures, allow_nan=False)] if form == "json" else report_lines(measures, judged)
    write_text(output, (line + "\n" for line in lines))
