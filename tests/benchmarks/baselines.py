"""The fit and the procedures as a competent user would write them in NumPy and SciPy.

They share no code with ebmt, so the tests also use them as a second opinion. They are not meant
for z = 0, nor for extreme z.
"""

import numpy as np
from scipy import optimize, special, stats

from ebmt import Laplace


def _mills(y):
    return np.sqrt(np.pi / 2) * special.erfcx(y / np.sqrt(2))


def ratio(z, slab):
    """g/φ."""
    x = np.minimum(np.abs(z), 35)
    if isinstance(slab, Laplace):
        return slab.a / 2 * (_mills(slab.a - x) + _mills(slab.a + x))
    square = x * x
    return np.expm1(square / 2) / square


def tail_ratio(z, slab):
    """Ḡ/Φ̄."""
    x = np.minimum(np.abs(z), 35)
    if isinstance(slab, Laplace):
        return 1 + (_mills(slab.a - x) - _mills(slab.a + x)) / (2 * _mills(x))
    return 1 + np.expm1(x * x / 2) / (x * _mills(x))


def weight(beta, xtol=2e-12):
    """ŵ in [1/n, 1]."""
    poles = 1 / beta

    def score(w):
        return np.sum(1 / (w + poles))

    if score(1.0) >= 0:
        return 1.0
    if score(1 / len(beta)) <= 0:
        return 1 / len(beta)
    return optimize.brentq(score, 1 / len(beta), 1.0, xtol=xtol)


def l_values(z, w, slab):
    return (1 - w) / (1 - w + w * ratio(z, slab))


def q_values(z, w, slab):
    return (1 - w) / (1 - w + w * tail_ratio(z, slab))


def p_values(z):
    return special.erfc(np.abs(z) / np.sqrt(2))


def guarded(z, level, slab):
    """Fit, and reject by the default procedure. Only EBayesq's rejections are sorted."""
    z = np.asarray(z, float)
    w = weight(ratio(z, slab) - 1)
    size = np.abs(z)
    candidates = np.flatnonzero(q_values(z, w, slab) <= level)
    p = np.sort(p_values(z[candidates]))
    cap = min(level, 0.5)
    nulls = (1 + np.count_nonzero(size < -special.ndtri(cap / 2))) / (1 - cap)
    passing = np.flatnonzero(p <= np.minimum(level * np.arange(1, len(p) + 1) / nulls, cap))
    rejected = np.zeros(len(z), bool)
    if len(passing):
        rejected[candidates] = p_values(z[candidates]) <= p[passing[-1]]
    return rejected


def sun_cai(z, level, slab):
    """Fit, and reject by SC, with a full sort."""
    evidence = ratio(z, slab)
    w = weight(evidence - 1)
    values = (1 - w) / (1 - w + w * evidence)
    ordered = np.sort(values)
    k = np.count_nonzero(np.cumsum(ordered) <= level * np.arange(1, len(z) + 1))
    return values <= ordered[k - 1] if k else np.zeros(len(z), bool)


def benjamini_hochberg(z, level):
    return stats.false_discovery_control(p_values(z)) <= level
