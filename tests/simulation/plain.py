"""The simulation as a NumPy user would write it: an oracle for the tests and the benchmark."""

import itertools

import numpy as np

from tests.benchmarks.baselines import ratio, tail_ratio, weight


def rates(n, s, mu, levels, methods, slab, replications, rng):
    """Return [level, method, (FDR, FNR)] for EBayesL or EBayesq. One fit serves all of them."""
    totals = np.zeros((len(levels), len(methods), 2))
    for _ in range(replications):
        x = rng.standard_normal(n)
        x[:s] += mu
        evidence = ratio(x, slab)
        w = weight(evidence - 1)
        for j, method in enumerate(methods):
            odds = evidence if method == "EBayesL" else tail_ratio(x, slab)
            values = (1 - w) / (1 - w + w * odds)
            for i, level in enumerate(levels):
                rejected = values <= level
                count, true = np.count_nonzero(rejected), np.count_nonzero(rejected[:s])
                totals[i, j] += (count - true) / max(count, 1), 1 - true / s
    return totals / replications


def grid(n, s, mu, level, method, slab, replications, shared):
    """Loop over cells and replications. If `shared`, one fit serves all levels and methods."""
    rng = np.random.default_rng(0)
    levels, methods = ([level], [method]) if shared else ([[v] for v in x] for x in (level, method))
    cells = itertools.product(s, mu, levels, methods, slab)
    return [rates(n, *cell, replications, rng) for cell in cells]
