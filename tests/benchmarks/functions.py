"""The paper's functions and the posterior, beside what one would write with SciPy."""

import math
from functools import partial

import numpy as np
from scipy import integrate, optimize, special

import ebmt
from ebmt.slabs import PAPER_SLABS
from tests.benchmarks.harness import Case

ROOT_2, LOG_PHI_0 = math.sqrt(2), -0.5 * math.log(2 * math.pi)


def tail(x):
    return 0.5 * math.erfc(x / ROOT_2)


def scalar_formulas(slab):
    """Return g and Ḡ on the math module, which is far quicker on a scalar than NumPy."""
    if isinstance(slab, ebmt.QuasiCauchy):

        def g(x):
            return -math.exp(LOG_PHI_0) * math.expm1(-0.5 * x * x) / (x * x)

        return g, lambda x: tail(x) + x * g(x)
    a = slab.a

    def half(x):
        return 0.5 * math.exp(a * (0.5 * a + x)) * tail(a + x)

    return lambda x: a * (half(-x) + half(x)), lambda x: half(-x) - half(x) + tail(x)


def threshold_by_brentq(name, slab, us):
    g, G_bar = scalar_formulas(slab)

    def excess(x, log_u):
        if name == "chi":
            return math.log(tail(x) / G_bar(x)) - log_u
        return LOG_PHI_0 - 0.5 * x * x - math.log(g(x)) - log_u

    targets = np.log(us / (1 + us) if name == "zeta" else us).tolist()
    return [optimize.brentq(excess, 1e-9, 30, (log_u,), 1e-14, 1e-12) for log_u in targets]


def moment_by_quad(name, slab, mus, ws):
    g, G_bar = scalar_formulas(slab)

    def integrand(x, mu, w):
        phi = math.exp(LOG_PHI_0 - 0.5 * x * x)
        beta = g(x) / phi - 1
        score = beta / (1 + w * beta)
        if name == "m_tilde":
            return 2 * w * beta * score * phi
        density = 2 * phi * math.exp(-0.5 * mu * mu) * math.cosh(mu * x)
        return (score if name == "m1" else score * score) * density

    def one(mu, w):
        value = integrate.quad(integrand, 0, 20, (mu, w), epsabs=0, epsrel=1e-10, limit=200)[0]
        return value + 2 * G_bar(20) if name == "m_tilde" else value

    return list(map(one, mus.tolist(), ws.tolist()))


def median_by_bisection(z, w, slab):
    """Bisect the posterior's upper tail to 1e-10, for the values whose median is not 0."""
    x = np.abs(z)
    phi = np.exp(LOG_PHI_0 - 0.5 * x * x)
    if isinstance(slab, ebmt.Laplace):
        a = slab.a
        g = sum(0.5 * a * np.exp(a * (0.5 * a + s)) * special.ndtr(-a - s) for s in (x, -x))

        def above(u, x):
            return 0.5 * a * np.exp(a * (0.5 * a - x)) * special.ndtr(x - a - u)

    else:
        g = -math.exp(LOG_PHI_0) * np.expm1(-0.5 * x * x) / (x * x)

        def above(u, x):
            mills = math.sqrt(math.pi / 2) * special.erfcx(u / ROOT_2)
            near = np.exp(LOG_PHI_0 - 0.5 * (u - x) ** 2) * (mills * (x * u - 1) - x)
            return math.exp(LOG_PHI_0) * (special.ndtr(x - u) + near) / (x * x)

    half = 0.5 * ((1 - w) / w * phi + g)
    moved = np.flatnonzero((g > half) & (above(0.0, x) > half))
    x, half = x[moved], half[moved]
    low, high = np.zeros(len(x)), x
    for _ in range(36):
        middle = 0.5 * (low + high)
        up = above(middle, x) > half
        low, high = np.where(up, middle, low), np.where(up, high, middle)
    median = np.zeros(len(z))
    median[moved] = np.copysign(low, z[moved])
    return median


def agreeing(baseline, ours, **tolerance):
    """A ratio means nothing unless both calls give the same numbers."""
    np.testing.assert_allclose(ours(), baseline(), **tolerance)
    return baseline, ours


def thresholds(name, slab, n):
    us = 10 ** np.random.default_rng(1).uniform(-12, -0.3, n)
    ours = partial(getattr(ebmt, name), us, slab)
    return agreeing(partial(threshold_by_brentq, name, slab, us), ours, rtol=1e-11)


def moments(name, slab, n):
    random = np.random.default_rng(2)
    mus, ws = random.uniform(1.5, 10, n), 10 ** random.uniform(-10, -1, n)
    ours = partial(getattr(ebmt, name), *([ws] if name == "m_tilde" else [mus, ws]), slab)
    return agreeing(partial(moment_by_quad, name, slab, mus, ws), ours, rtol=1e-9)


def medians(slab, n, share):
    z = np.random.default_rng(3).normal(size=n)
    z[: int(n * share)] += 4
    fit = ebmt.fit(z, slab=slab)
    # posterior_median would be kept after the first call. The baseline cancels near z = 0.
    ours = partial(fit.posterior_quantile, 0.5)
    return agreeing(partial(median_by_bisection, z, fit.w, slab), ours, atol=1e-4)


def cases(quick):
    for slab in PAPER_SLABS:
        for name, symbol in [("xi", "ξ"), ("zeta", "ζ"), ("chi", "χ")]:
            for n, target in [(10, None), (10_000, 200)]:
                prepare = partial(thresholds, name, slab, n)
                yield Case(symbol, f"{n:,} points", slab, "brentq per point", prepare, target)
        for name, symbol in [("m_tilde", "m̃"), ("m1", "m₁"), ("m2", "m₂")]:
            for n, target in [(10, None), (1000, 50)]:
                prepare = partial(moments, name, slab, n)
                yield Case(symbol, f"{n:,} points", slab, "quad per point", prepare, target)
        for n, target in [(10_000, None)] if quick else [(10_000, None), (1_000_000, 20)]:
            for share in (0.01, 0.5):
                text, prepare = f"n = {n:,}, {share:.0%} signals", partial(medians, slab, n, share)
                yield Case("posterior median", text, slab, "NumPy bisection", prepare, target)
