"""Timing, and the tables on disk that the benchmarks share."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cart_cli

HERE = Path(__file__).parent
FOLDER = Path(tempfile.gettempdir()) / "cart-benchmarks"
# Both sides of every ratio are timed alike: the best of up to five runs, stopping once five seconds are spent.
RUNS, SECONDS = 5, 5
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
METER = """import os, subprocess, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(time.perf_counter() - began, usage.ru_maxrss)
sys.exit(status != 0)"""


class Run(NamedTuple):
    seconds: float
    megabytes: float = 0
    printed: str = ""


def best_of(once):
    runs = [once()]
    while len(runs) < RUNS and sum(run.seconds for run in runs) < SECONDS:
        runs.append(once())
    return min(runs)


def call_seconds(function):
    def once():
        began = time.perf_counter()
        function()
        return Run(time.perf_counter() - began)

    return best_of(once).seconds


def process(*command):
    def once():
        done = subprocess.run(
            [sys.executable, "-c", METER, *map(str, command)], cwd=FOLDER, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"{command} failed: {done.stderr}")
        *printed, seconds, peak = done.stdout.split()
        return Run(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6, " ".join(printed))

    FOLDER.mkdir(exist_ok=True)
    return best_of(once)


@cache
def compile_package():
    """As pip does on installing. Without it, a checkout may be compiled again in every run."""
    compileall.compile_dir(Path(cart_cli.__file__).parent, quiet=1)


def cart(*arguments):
    compile_package()
    return process(Path(sys.executable).with_name("cart"), *arguments)


def peer(*arguments):
    return process(sys.executable, HERE / "peer.py", *(json.dumps(a) if isinstance(a, dict) else a for a in arguments))


@cache
def has_rpart():
    check = ["Rscript", "-e", "library(rpart); library(data.table)"]
    found = shutil.which("Rscript") and not subprocess.run(check, capture_output=True).returncode
    if not found:
        print("Skipping rpart: it needs R with the packages rpart and data.table.", file=sys.stderr)
    return found


def rpart(*arguments):
    return process("Rscript", HERE / "peer.R", *arguments)


def on_disk(make, *arguments, **options):
    """The table as CSV with 9 significant digits, written once and kept."""
    name = "-".join([make.__name__, *map(str, arguments), *(f"{key}{value}" for key, value in options.items())])
    path = FOLDER / f"{name.replace(' ', '')}.csv"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        make(*arguments, **options).to_csv(path.with_suffix(".part"), index=False, float_format="%.9g")
        os.replace(path.with_suffix(".part"), path)
    return path


def row(*cells):
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(*names):
    print()
    row(*names)
    print("|---|" + "--:|" * (len(names) - 1))


def wanted(name):
    """Words on the command line pick the rows to run."""
    return not sys.argv[1:] or any(word in name for word in sys.argv[1:])
