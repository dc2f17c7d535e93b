"""Consecutive runs along the last axis of an array, one for each node.

Sums and reductions work on the flattened array, because along an axis NumPy would hold on to the GIL.
"""

from typing import Any

import numpy as np

from cart_cli.growth.lazy import lazy
from cart_cli.model.arrays import Array, Floats, Ints, offsets

# Integer sums are scaled to stay below 2**SUM_BITS, which leaves int64 room for rounding and for a difference.
SUM_BITS = 61


class Segments:
    """`count` non-empty segments that cover `length` positions. "Per segment" arrays end in (count,)."""

    def __init__(self, sizes: Ints) -> None:
        bounds = offsets(sizes)
        self.sizes = sizes
        self.starts = bounds[:-1]
        self.last = bounds[1:] - 1
        self.count = len(sizes)
        self.length = int(bounds[-1])

    @classmethod
    def of_runs(cls, keys: Array) -> "Segments":
        """A segment for each run of equal keys (m,)."""
        edge = np.ones(len(keys) + 1, bool)
        np.not_equal(keys[1:], keys[:-1], out=edge[1:-1])
        return cls(np.diff(edge.nonzero()[0]))

    @lazy
    def index(self) -> Ints:
        """The segment of each position."""
        return np.arange(self.count).repeat(self.sizes)

    @lazy
    def position(self) -> Array:
        """How many positions of its segment come before each."""
        return np.arange(self.length, dtype=np.int32) - self.spread(self.starts.astype(np.int32))

    @lazy
    def split_sizes(self) -> tuple[Array, Array]:
        """What `split` gives for an array of ones."""
        left = self.position + 1
        return left, self.spread(self.sizes.astype(np.int32)) - left

    def segment_of(self, positions: Ints) -> Ints:
        """The same as `index[positions]`, but a few positions do not pay for the whole index."""
        return self.last.searchsorted(positions) if 16 * len(positions) < self.length else self.index.take(positions)

    def spread(self, values: Array) -> Array:
        """Each segment's value at each of its positions, or something that broadcasts to that."""
        return values if self.count == 1 else values.repeat(self.sizes, axis=-1)

    def sum(self, values: Array) -> Array:
        return self._reduced(np.add, values, np.int64 if values.dtype == bool else None)

    def max(self, values: Array) -> Array:
        return self._reduced(np.maximum, values)

    def greatest(self, values: Floats) -> Floats:
        """`max` for doubles ≥ 0. They are ordered as their bits, which reduce faster."""
        return self.max(values.view(np.int64)).view(float)

    def min(self, values: Array) -> Array:
        return self._reduced(np.minimum, values)

    def _flat_starts(self, values: Array) -> Ints:
        """Where the segments start in the flattened values."""
        if values.size == self.length:
            return self.starts
        return (np.arange(0, values.size, self.length)[:, None] + self.starts).ravel()

    def _reduced(self, ufunc: np.ufunc, values: Array, dtype: type | None = None) -> Array:
        flat = ufunc.reduceat(values.ravel(), self._flat_starts(values), dtype=dtype)
        return flat.reshape(*values.shape[:-1], self.count)

    def upto(self, values: Array, totals: Array | None = None) -> Array:
        """The sum of each position and those before it in its segment. `values` is overwritten."""
        if values.dtype.kind == "f":
            return self._in_integers(values, later=False)
        flat, starts = values.ravel(), self._flat_starts(values)
        if len(starts) > 1:  # Taking each segment's total off the next one's first value starts the sum afresh.
            shape = *values.shape[:-1], self.count
            flat[starts[1:]] -= (self.sum(values) if totals is None else np.broadcast_to(totals, shape)).ravel()[:-1]
        return running_sum(flat).reshape(values.shape)

    def after(self, values: Array, totals: Array | None = None) -> Array:
        """The sum of the later positions in each one's segment. `values` is overwritten."""
        if values.dtype.kind == "f":
            return self._in_integers(values, later=True)
        values[..., self.starts] -= self.sum(values) if totals is None else totals
        return np.negative(running_sum(values), out=values)

    def split(self, values: Array) -> tuple[Array, Array]:
        """`upto` and `after` of integers or booleans, which are left as they are.

        Bytes are taken to be -1, 0 or 1.
        """
        left = values.astype(integer_type(self.length) if values.itemsize == 1 else np.int64, order="C")
        if left.size == self.length and self.count == 1:
            left = running_sum(left)
            return left, left[..., -1:] - left
        totals = self._reduced(np.add, left, left.dtype.type)
        left = self.upto(left, totals)
        return left, self.spread(totals) - left

    def _in_integers(self, values: Floats, later: bool) -> Floats:
        """Sum doubles ≥ 0 as whole and fractional parts: rounding would leak from a heavy segment into a light one."""
        running = self.after if later else self.upto
        scale = self.spread(scale_to_integers(self.sum(values)))
        scaled = np.multiply(values, scale, out=values)
        whole = scaled.astype(np.int64)
        scaled -= whole
        scaled *= 2.0**32
        sums: Floats = running(scaled.astype(np.int64)) * 2.0**-32
        sums += running(whole)
        sums /= scale
        return sums


def integer_type(largest: float) -> type[np.signedinteger[Any]]:
    """int32 if it holds numbers up to this size. NumPy works on it about twice as fast as on int64."""
    return np.int32 if largest < 2**31 else np.int64


def running_sum(values: Array) -> Array:
    """The running sum of the flattened values, in their shape and type. In place, NumPy would hold on to the GIL."""
    return values.ravel().cumsum(dtype=values.dtype).reshape(values.shape)


def scale_to_integers(totals: Floats) -> Floats:
    """The powers of two that bring totals just below 2**SUM_BITS."""
    return np.ldexp(1.0, SUM_BITS - np.frexp(totals)[1])


def stable_order(keys: Array, limit: int) -> Ints:
    """A stable argsort of integers in [0, limit), along the last axis. Sorting packed keys is several times faster."""
    length = keys.shape[-1]
    bits = length.bit_length()
    dtype = integer_type((limit << bits) - 1)
    packed: Array = keys.astype(dtype)
    packed <<= bits
    packed |= np.arange(length, dtype=dtype)
    packed.sort()
    packed &= (1 << bits) - 1
    return packed.astype(np.int64, copy=False)


def occurring(keys: Ints, limit: int) -> tuple[Ints, Ints]:
    """The distinct values among keys (m,) in [0, limit), ascending, and the index of each key among them."""
    if limit <= 4 * len(keys):
        seen = np.bincount(keys, minlength=limit) > 0
        distinct = seen.nonzero()[0]
        return distinct, keys if len(distinct) == limit else (seen.cumsum() - 1).take(keys)
    order = stable_order(keys, limit)
    ascending, index = keys.take(order), np.empty_like(keys)
    runs = Segments.of_runs(ascending)
    index[order] = runs.index
    return ascending[runs.starts], index
