"""Array types, and containers of parallel arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

LARGEST = float(np.finfo(float).max)


def offsets(sizes: Array) -> Ints:
    """Map the sizes of consecutive segments (m,) to their bounds (m + 1,)."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=bounds[1:])
    return bounds


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The indices of several slices, one after another."""
    bounds = offsets(sizes)
    indices: Ints = np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(sizes)
    return indices


@dataclass(frozen=True)
class Ragged:
    """A list of (key, value) pairs for each item, stored end to end in item order."""

    item: Ints
    keys: Ints
    values: Floats
    count: int

    @classmethod
    def empty(cls, count: int) -> Self:
        return cls(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), count)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        first = offsets(np.array([part.count for part in parts]))
        item = np.concatenate([part.item for part in parts]) + first[:-1].repeat([len(part.item) for part in parts])
        keys, values = np.concatenate([part.keys for part in parts]), np.concatenate([part.values for part in parts])
        return cls(item, keys, values, int(first[-1]))

    @classmethod
    def of_nonzero(cls, table: Floats) -> Self:
        item, keys = table.nonzero()
        return cls(item, keys, table[item, keys], len(table))

    def dense(self, width: int, items: slice = slice(None)) -> Floats:
        """A row for each of these items, with its values at their keys and 0 elsewhere."""
        first, stop, _ = items.indices(self.count)
        table, pairs = np.zeros((stop - first, width)), slice(*self.item.searchsorted([first, stop]))
        table[self.item[pairs] - first, self.keys[pairs]] = self.values[pairs]
        return table

    def bounds(self) -> Ints:
        """Item i owns the pairs bounds[i]:bounds[i + 1]."""
        return offsets(np.bincount(self.item, minlength=self.count))

    def __getitem__(self, items: Ints) -> Self:
        if not len(self.item):
            return type(self)(self.item, self.keys, self.values, len(items))
        if 16 * len(items) < self.count:
            first, stop = self.item.searchsorted([items, items + 1])
        else:
            first, stop = self.bounds()[[items, items + 1],]
        sizes = stop - first
        pairs = ranges(first, sizes)
        return type(self)(np.arange(len(items)).repeat(sizes), self.keys[pairs], self.values[pairs], len(items))


@dataclass(frozen=True)
class Columns:
    """A dataclass whose fields are parallel arrays, which are picked from and joined together."""

    def take(self, items: Ints) -> Self:
        return type(self)(*[column[items] for column in vars(self).values()])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        columns = zip(*[vars(part).values() for part in parts], strict=True)
        return cls(*(Ragged.join(each) if isinstance(each[0], Ragged) else np.concatenate(each) for each in columns))


def keep_freed_memory() -> None:
    """glibc gives freed memory back to the kernel, and faults it in again for the next temporary array, unless it has
    seen a larger block freed (of up to 32 MB). The faults would cost more than the arithmetic."""
    np.empty(31 << 20, np.uint8)
