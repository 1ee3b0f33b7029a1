"""Finding the few values of an array that lie in a range, without a branch for each value."""

import numpy as np

from ebmt.fast.jit import inlined, kernel


@inlined
def _place(bit: np.uint64) -> np.uint64:
    """Return k for bit = 2^k, from the exponent of that float."""
    return np.uint64((np.float64(bit).view(np.int64) >> 52) - 1023)


@kernel
def positions(x: np.ndarray, low: float, high: float) -> np.ndarray:
    """Return each i with low < |x[i]| ≤ high, in order. x is a block, so they fit in 32 bits."""
    found, k = np.empty(len(x), np.uint32), 0
    for start in range(0, len(x), 64):
        # A bit for each value: that loop vectorises, and only the hits are visited.
        run, hits = x[start : start + 64], np.uint64(0)
        for j in range(len(run)):
            hits |= np.uint64((abs(run[j]) > low) & (abs(run[j]) <= high)) << np.uint64(j)
        while hits:
            others = hits & (hits - np.uint64(1))
            found[k] = np.uint64(start) + _place(hits ^ others)
            k, hits = k + 1, others
    return found[:k]
