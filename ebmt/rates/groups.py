"""A vector θ as groups of equal means, which is how kernels see it."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ebmt.arguments import is_list, real, shown, whole

Signals = Iterable[tuple[float, float]]  # pairs (how many, mean)
Pairs = tuple[tuple[float, float], ...]  # the same, as a cache can hold them

NULLS = 0  # the index of their group
_MOST_GROUPS = 1000  # the cost grows with their number: this many take seconds for each row


class Groups(NamedTuple):
    """The nulls, of which there may be none, and then the signals by the size of their mean."""

    counts: np.ndarray
    means: np.ndarray


def _pair(pair: Any) -> tuple[float, float]:
    values = list(islice(pair, 3)) if is_list(pair) else []
    if len(values) != 2:
        raise ValueError(
            "signals must be a list of pairs (how many, mean), such as [(100, 4.0)]; "
            f"got the entry {shown(pair)}"
        )
    count = whole("the number of signals in a pair (how many, mean)", values[0], "[0, 1e100]")
    return count, abs(real("a signal's mean", values[1], "[-1e100, 1e100]"))


def grouped(n: Any, signals: Any) -> Groups:
    """Check n and the pairs (how many, mean). Signs do not matter, and a mean of 0 is a null."""
    # Below 20 the transform of the score decays too slowly, and simulation is cheap.
    n = whole("n", n, "[20, 1e100]")
    if not is_list(signals):
        raise ValueError(
            "signals must be a list of pairs (how many, mean), such as [(100, 4.0)]; "
            f"got {shown(signals)}"
        )
    sizes: Counter[float] = Counter()
    for count, mean in map(_pair, signals):
        sizes[mean] += count  # type: ignore[assignment]
        if len(sizes) > _MOST_GROUPS:
            raise ValueError(
                f"signals can have at most {_MOST_GROUPS} different means; round them, or use "
                "ebmt.simulate(theta=...)"
            )
    if sizes.total() > n:
        raise ValueError(f"signals lists {sizes.total():.15g} means, more than n = {n:.15g}")
    means = sorted(mean for mean, count in sizes.items() if mean and count)
    counts = [sizes[mean] for mean in means]
    return Groups(np.array([n - sum(counts), *counts]), np.array([0.0, *means]))
