"""Seeded tables of many shapes. The target is the last column, y."""

import numpy as np
import pandas as pd


def labelled(table, signal, classes, rng):
    """Add noise to the signal, and cut it into classes of equal size if there are any."""
    y = signal + rng.standard_normal(len(signal)) * signal.std() / 3
    table["y"] = np.searchsorted(np.quantile(y, np.arange(1, classes) / classes), y) if classes else y
    return table


def frame(x, prefix="x"):
    return pd.DataFrame(x, columns=[f"{prefix}{f}" for f in range(x.shape[1])])


def smooth(x):
    return np.sin(2 * x[:, 0]) + x[:, 1] * x[:, 2] + x[:, 3] / 2 + np.abs(x[:, 4])


def continuous(rows, features=20, classes=0, places=None, gaps=0.0, weights=False, seed=1):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, features))
    signal = smooth(x)
    if gaps:
        x[rng.random(x.shape) < gaps] = np.nan
    table = frame(x if places is None else x.round(places))
    if weights:
        table["w"] = rng.uniform(0.5, 2, rows).round(3)
    return labelled(table, signal, classes, rng)


def flags(rows, seed=2):
    """Ten measurements, and two categories spelled out as 44 columns of 0 and 1."""
    rng = np.random.default_rng(seed)
    x, area, soil = rng.standard_normal((rows, 10)), rng.integers(4, size=rows), rng.integers(40, size=rows)
    spelled = np.hstack([np.eye(4, dtype=int)[area], np.eye(40, dtype=int)[soil]])
    table = frame(np.hstack([(x * [300, 100, 8, 200, 60, 1500, 25, 20, 40, 1300]).astype(int), spelled]))
    return labelled(table, smooth(x) + area / 2 + rng.standard_normal(40)[soil], 7, rng)


def small_integers(rows, seed=3):
    rng = np.random.default_rng(seed)
    y = rng.integers(26, size=rows)
    x = rng.uniform(4, 11, (26, 16))[y] + rng.standard_normal((rows, 16)) * 2.5
    return frame(x.clip(0, 15).astype(int)).assign(y=np.array(list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))[y])


def mixed(rows, levels, classes, numbers=10, gaps=0.0, seed=4):
    """Numbers, and a text column for each entry of `levels`."""
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, numbers))
    table, signal = frame(x), smooth(x)
    for f, count in enumerate(levels):
        code = rng.integers(count, size=rows)
        table[f"c{f}"] = np.array([f"level{k}" for k in range(count)], object)[code]
        signal += rng.standard_normal(count)[code] / (1 + f)
    return labelled(table.mask(rng.random(table.shape) < gaps), signal, classes, rng)


def chain(rows):
    """Alternating labels: every split takes off one row."""
    return pd.DataFrame({"x0": np.arange(rows), "y": np.arange(rows) % 2})


def half_categories():
    return mixed(500_000, [3, 4, 5, 6, 8, 10, 12, 16, 24, 30], 2, gaps=0.1)
