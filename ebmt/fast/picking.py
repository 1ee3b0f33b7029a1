"""Finding the few values of an array that lie in a range, without a branch for each value."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ebmt.fast.jit import kernel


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
            found[k] = np.uint64(start) + trailing_zeros(hits)  # type: ignore[call-arg]
            k, hits = k + 1, hits & (hits - np.uint64(1))
    return found[:k]
