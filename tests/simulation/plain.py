"""The simulation as a NumPy user would write it: an oracle for the tests and the benchmark."""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import erfcx

import ebmt


def mills(x):
    return math.sqrt(math.pi / 2) * erfcx(x / math.sqrt(2))


def ratio(z, slab):
    """g/φ."""
    if slab == ebmt.QuasiCauchy():
        return np.expm1(z * z / 2) / (z * z)
    return slab.a / 2 * (mills(slab.a - z) + mills(slab.a + z))


def tail_ratio(z, slab):
    """Ḡ/Φ̄."""
    if slab == ebmt.QuasiCauchy():
        return 1 + np.expm1(z * z / 2) / (z * mills(z))
    return 1 + (mills(slab.a - z) - mills(slab.a + z)) / (2 * mills(z))


def weight(beta):
    def score(w):
        return np.sum(beta / (1 + w * beta))

    low = 1 / len(beta)
    if score(low) <= 0:
        return low
    return 1.0 if score(1.0) >= 0 else brentq(score, low, 1.0)


def figure_1(n, sizes, means, levels, slabs, replications, seed):
    """Return {(s, μ, slab, level, method): (FDR, FNR)}. One fit serves all levels and methods."""
    rng, table = np.random.default_rng(seed), {}
    for s in sizes:
        for mu in means:
            for slab in slabs:
                totals = {(t, m): np.zeros(2) for t in levels for m in ("EBayesL", "EBayesq")}
                for _ in range(replications):
                    x = rng.standard_normal(n)
                    x[:s] += mu
                    z = np.abs(x)
                    evidence = ratio(z, slab)
                    w = weight(evidence - 1)
                    values = {
                        "EBayesL": (1 - w) / (1 - w + w * evidence),
                        "EBayesq": (1 - w) / (1 - w + w * tail_ratio(z, slab)),
                    }
                    for (level, method), total in totals.items():
                        rejected = values[method] <= level
                        count, true = np.count_nonzero(rejected), np.count_nonzero(rejected[:s])
                        total += (count - true) / max(count, 1), 1 - true / s
                for cell, total in totals.items():
                    table[s, mu, str(slab), *cell] = total / replications
    return table
