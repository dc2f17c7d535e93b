"""Linear splits, Σ aₘxₘ ≤ c. A direction is only a proposal: the exact scan finds its threshold and its gain."""

from collections.abc import Callable

import numpy as np

from cart_cli.growth.batch import Batch
from cart_cli.growth.families.statistics import RowStatistics
from cart_cli.growth.features.groups import Presorted
from cart_cli.growth.features.presort import sorted_group
from cart_cli.growth.search.candidates import Candidates, best_per_node
from cart_cli.growth.search.directions import PaddedNodes, like_sizes
from cart_cli.growth.search.ordered import search_presorted
from cart_cli.growth.search.sieves import BestPerNode
from cart_cli.growth.segments import stable_order
from cart_cli.growth.workers import CHUNK, Workers
from cart_cli.model.arrays import Floats, Ragged
from cart_cli.model.routing import linear_sums
from cart_cli.model.schema import Feature
from cart_cli.model.settings import TIE
from cart_cli.model.splits import SplitKind

ROWS_PER_TERM = 5  # With fewer, some sum separates any labels.
# What a linear split must gain over the best single feature, once and for each term after its first, in multiples of
# the score that it leaves per row. Among noise, a free coefficient gains about one such multiple by chance.
PRICE_PER_TERM = 2.0
PRICE = 5.0


def improve_by_linear_splits(
    batch: Batch,
    statistics: RowStatistics,
    best: Candidates,
    features: tuple[Feature, ...],
    judged: Callable[[Candidates], Candidates],
    workers: Workers,
) -> Candidates:
    """Replace each node's best split by a linear one, where that earns its extra terms."""
    segments = batch.segments
    numeric = np.array([f for f, feature in enumerate(features) if feature.kind == "number"], np.int64)
    tolerance = TIE * statistics.score
    imperfect = best.gain < (statistics.score - tolerance)[best.node]
    nodes = best.node[imperfect & (segments.sizes[best.node] >= 2 * ROWS_PER_TERM)]
    if len(numeric) < 2 or not len(nodes):
        return best
    node_lists = list(like_sizes(segments.sizes, nodes, 2 * CHUNK // (len(numeric) + statistics.classes)))
    bundles = workers.map(lambda some: PaddedNodes(batch.x, batch.rows, numeric, statistics, some), node_lists)

    def scan(directions: list[Floats], digits: int) -> tuple[Candidates, Floats]:
        width = bundles[0].features.shape[1]
        used, coefficients = np.zeros((segments.count, width), np.int64), np.zeros((segments.count, width))
        for some, bundle, direction in zip(node_lists, bundles, directions, strict=True):
            used[some], coefficients[some] = bundle.features, _readable(direction, bundle.spread, digits)
        coefficients[np.count_nonzero(coefficients, axis=1) * ROWS_PER_TERM > segments.sizes] = 0
        node, term = coefficients.nonzero()
        return _scan_sums(batch, statistics, Ragged(node, used[node, term], coefficients[node, term], segments.count))

    first = workers.map(PaddedNodes.least_squares, bundles)
    rough, sums = scan(first, 2)
    cut = np.zeros(segments.count)
    cut[rough.node] = rough.threshold
    low = sums <= segments.spread(cut)
    second = workers.map(lambda g: bundles[g].sharpened(first[g], low[bundles[g].places]), range(len(bundles)))
    sharp = workers.map(lambda digits: scan(second, digits)[0], (2, 4))
    rivals = Candidates.join([best, judged(Candidates.join([rough, *sharp]))])

    # A sharpened direction is fitted more closely to these very rows, and pays double. Ties go to the plainer split.
    extra = np.maximum(np.diff(rivals.terms.bounds()) - 1, 0)
    left_per_row = np.maximum(statistics.score[rivals.node] - rivals.gain, 0) / (segments.sizes[rivals.node] - extra)
    fine = np.arange(len(extra)) >= len(best.node) + len(rough.node)
    price = (PRICE_PER_TERM * extra * (1 + fine) + PRICE * (extra > 0)) * left_per_row
    worth = rivals.worth - rivals.credibility * price
    return rivals.but(worth=worth).take(best_per_node(rivals.node, np.zeros_like(extra), worth, tolerance))


def _readable(direction: Floats, spread: Floats, digits: int) -> Floats:
    """Coefficients in the columns' own units, with 1 for the strongest term and few digits for the rest."""
    node, strongest = np.arange(len(direction))[:, None], np.abs(direction).argmax(axis=1)[:, None]
    with np.errstate(all="ignore"):
        coefficients = direction / direction[node, strongest] * (spread[node, strongest] / spread)
    coefficients[~np.isfinite(coefficients) | (np.abs(direction) < 1e-3 * np.abs(direction[node, strongest]))] = 0
    coefficients[np.count_nonzero(coefficients, axis=1) < 2] = 0
    used = coefficients.nonzero()
    coefficients[used] = np.char.mod(f"%.{digits}g", coefficients[used]).astype(float)
    return coefficients


def _scan_sums(batch: Batch, statistics: RowStatistics, terms: Ragged) -> tuple[Candidates, Floats]:
    """The best cut of each node's sum of terms, and each row's sum."""
    segments = batch.segments
    sums = linear_sums(batch.x, batch.rows, terms, segments.index)
    overall, _ = sorted_group(np.zeros(1, np.int64), sums[None])
    by_node = stable_order(segments.index[overall.order[0]], segments.count)
    ranks = None if overall.ranks is None else overall.ranks[:, by_node]
    group = Presorted(overall.features, overall.order[:, by_node], ranks, overall.has_missing)
    tolerance = TIE * statistics.score
    cuts = search_presorted(statistics, group, BestPerNode(tolerance), lambda _, places: sums[places])
    cuts = cuts.take(cuts.of_kind(SplitKind.THRESHOLD))
    return cuts.take(best_per_node(cuts.node, cuts.feature, cuts.gain, tolerance)).as_sums(terms), sums
