"""The remaining public calls. They have no target, but a slow one should show."""

import math
from functools import partial

import numpy as np
import pandas as pd
from scipy import integrate, optimize, special

import ebmt
from ebmt.slabs import PAPER_SLABS
from tests.benchmarks import baselines, functions
from tests.benchmarks.fitting import LEVEL, SPARSE, sample
from tests.benchmarks.functions import LOG_PHI_0, agreeing
from tests.benchmarks.harness import Case

W = 0.03


def phi(x):
    return np.exp(LOG_PHI_0 - 0.5 * x * x)


def mills(x):
    return math.sqrt(math.pi / 2) * special.erfcx(x / math.sqrt(2))


def gamma(x, slab):
    if isinstance(slab, ebmt.Laplace):
        return 0.5 * slab.a * np.exp(-slab.a * x)
    return phi(0) * (1 - x * mills(x))


def minus_ratio(x, slab):
    if isinstance(slab, ebmt.Laplace):
        return 0.5 * slab.a * mills(slab.a + x)
    return (phi(0) * (mills(x) + x) - 0.5) / (x * x)


def m_values(x, w, slab):
    return (1 - w + w * minus_ratio(x, slab)) / (1 - w + w * baselines.ratio(x, slab))


def posterior_mean(x, w, slab):
    ratio = baselines.ratio(x, slab)
    if isinstance(slab, ebmt.Laplace):
        slope = x - slab.a * (1 - 2 * minus_ratio(x, slab) / ratio)
    else:
        slope = -x / np.expm1(-0.5 * x * x) - 2 / x
    return slope * w * ratio / (1 - w + w * ratio)


OF_X = {
    "gamma": gamma,
    "g": lambda x, slab: phi(x) * baselines.ratio(x, slab),
    "G_bar": lambda x, slab: special.ndtr(-x) * baselines.tail_ratio(x, slab),
    "g_minus": lambda x, slab: phi(x) * minus_ratio(x, slab),
    "beta": lambda x, slab: baselines.ratio(x, slab) - 1,
}
OF_X_AND_W = {"l_value": baselines.l_values, "q_value": baselines.q_values, "m_value": m_values}
OF_FIT = {
    "m_values": m_values,
    "log_l_values": lambda x, w, slab: np.log(baselines.l_values(x, w, slab)),
    "log_q_values": lambda x, w, slab: np.log(baselines.q_values(x, w, slab)),
    "posterior_mean": posterior_mean,
}


def sizes(n):
    """The textbook formulas cancel near 0, so the input stays away from it."""
    return np.abs(sample(SPARSE, n)[0]) + 1e-3


def of_x(name, slab, n):
    x = sizes(n)
    return agreeing(partial(OF_X[name], x, slab), partial(getattr(ebmt, name), x, slab), atol=1e-9)


def of_x_and_w(name, slab, n):
    x = sizes(n)
    ours = partial(getattr(ebmt, name), x, W, slab)
    return agreeing(partial(OF_X_AND_W[name], x, W, slab), ours, atol=1e-9)


def of_fit(name, slab, n):
    """Ours pays for its fit too, since a fit keeps its values."""
    x = sizes(n)
    baseline = partial(OF_FIT[name], x, W, slab)
    return agreeing(baseline, lambda: getattr(ebmt.fit(x, w=W, slab=slab), name), atol=1e-9)


def frame(slab, n):
    x = sizes(n)
    columns = [baselines.l_values, baselines.q_values, m_values, posterior_mean]

    def baseline():
        values = [x, *(f(x, W, slab) for f in [*columns, functions.median_by_bisection])]
        return pd.DataFrame(dict(enumerate(values)))

    return agreeing(baseline, lambda: ebmt.fit(x, w=W, slab=slab).to_frame(), atol=1e-8)


def summary(slab, n):
    x, _ = sample(SPARSE, n)

    def baseline():
        baselines.guarded(x, LEVEL, slab)
        baselines.sun_cai(x, LEVEL, slab)
        baselines.benjamini_hochberg(x, LEVEL)

    return baseline, lambda: ebmt.fit(x, slab=slab).summary(LEVEL)


def f_n(u, w, slab):
    g, _ = functions.scalar_formulas(slab)
    (chi,) = functions.threshold_by_brentq("chi", slab, np.array([w * u / ((1 - w) * (1 - u))]))

    def integrand(x):
        null = (1 - w) * math.exp(LOG_PHI_0 - 0.5 * x * x)
        return null * null / (1 - w) / (null + w * g(x))

    return integrate.quad(integrand, chi, 20, epsabs=0, epsrel=1e-10)[0] / functions.tail(chi)


def w_star(s, slab):
    def excess(log_w):
        w = np.exp([log_w])
        return log_w + math.log((1e9 - s) / s * functions.moment_by_quad("m_tilde", slab, w, w)[0])

    return math.exp(optimize.brentq(excess, math.log(s / 1e9), 0))


def w0(M, slab):
    return w_star(M * 1e9 / (1e9 + M), slab)


def balance(nu, sign, slab):
    """Solve the equation of w₁ or w₂ for 100 signals at 5 among 1e4."""

    def excess(log_w):
        point = np.array([5.0]), np.exp([log_w])
        push, pull = (functions.moment_by_quad(name, slab, *point)[0] for name in ("m1", "m_tilde"))
        return math.log(100 * push / ((1 + sign * nu) * 9900 * pull))

    return math.exp(optimize.brentq(excess, -10, 0))


def u_star(t, slab):
    return optimize.brentq(lambda u: u * f_n(u, W, slab) - t, t, 0.9)


def per_point(name, slab, n):
    points = np.geomspace(10, 1e6, n) if name in ("w0", "w_star") else np.linspace(0.01, 0.3, n)
    one, arguments = {
        "f_n": (partial(f_n, w=W), (points, W)),
        "w_star": (w_star, (1e9, points)),
        "w0": (w0, (1e9, points)),
        "w1": (partial(balance, sign=-1), (1e4, 1, [5] * 100, points)),
        "w2": (partial(balance, sign=1), (1e4, [5] * 100, points)),
        "u_star": (u_star, (points, W)),
    }[name]
    ours = partial(getattr(ebmt, name), *arguments, slab)
    return agreeing(lambda: [one(point, slab=slab) for point in points.tolist()], ours)


def cases(quick):
    for slab in PAPER_SLABS:
        for n in (1000,) if quick else (1000, 1_000_000):
            row = partial(Case, input=f"n = {n:,}", slab=slab, baseline="NumPy + scipy.special")
            for names, pair in [(OF_X, of_x), (OF_X_AND_W, of_x_and_w), (OF_FIT, of_fit)]:
                yield from (row(name, prepare=partial(pair, name, slab, n)) for name in names)
            yield row("to_frame", prepare=partial(frame, slab, n))
            yield row("summary", prepare=partial(summary, slab, n))
        for name in ("f_n", "w0", "w1", "w2", "w_star", "u_star"):
            for n in (1, 100):
                pair = partial(per_point, name, slab, n)
                yield Case(name, f"{n} points", slab, "quad and brentq per point", pair)
