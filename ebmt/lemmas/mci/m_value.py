"""Sections S-7.1 and S-7.2: the m-value, which decides whether a credible interval holds 0."""

from functools import cache

import numpy as np

from ebmt.claims import (
    INF,
    Cases,
    Cut,
    Decades,
    Eq,
    Increasing,
    Le,
    Lower,
    Model,
    R,
    Reduction,
    Result,
    Span,
    Upper,
    Weight,
)
from ebmt.fast.functions import m_value
from ebmt.fast.posterior import posterior_quantile
from ebmt.lemmas.integrals import half_convolution
from ebmt.lemmas.values.assumptions import FEW, FROM_ONE, HALF_LINE, LINE
from ebmt.lemmas.values.formulas import INSIDE, SOME_WEIGHTS, marginal
from ebmt.model import absolute
from ebmt.slabs import Slab

S34 = Result("S-34", "The two halves of g", page="mci/s34")


def _g_plus(m: Model[R], x: R) -> R:
    return half_convolution(m, m.gamma, x)


@S34.claim("g₊(−x) = g₋(x)", x=LINE, points=FEW)
def halves_mirror(m: Model[R], x: R) -> Eq:
    return Eq(_g_plus(m, -x), m.g_minus(x))


@S34.claim("g₊(x) + g₋(x) = g(x)", x=LINE, points=FEW)
def halves_add_up(m: Model[R], x: R) -> Eq:
    return Eq(_g_plus(m, x) + m.g_minus(x), m.g(x))


@S34.claim("γ > 0", step=True, x=LINE)
def slab_positive(m: Model[R], x: R) -> Le:
    return Le(0, m.gamma(x))


_POSITIVE = Decades(Cut("1e-9"), INF)
_NEARER = Reduction("x is nearer to u than to −u", halves_mirror, halves_add_up, slab_positive)


@S34.claim("g₋(x) < g₊(x) for x > 0", x=_POSITIVE, by=_NEARER)
def plus_wins(m: Model[R], x: R) -> Le:
    return Le(m.g_minus(x), m.g(x) - m.g_minus(x))


@S34.claim("g₊(−x) < g₋(−x) for x > 0", x=_POSITIVE, by=_NEARER)
def minus_wins(m: Model[R], x: R) -> Le:
    return Le(m.g(-x) - m.g_minus(-x), m.g_minus(-x))


@S34.claim("g₊(0) = g₋(0)")
def halves_tie(m: Model[R]) -> Eq:
    return Eq(_g_plus(m, m.num(0)), m.g_minus(m.num(0)))


S36 = Result("S-36", "The formula for the m-value", uses=("S-34",), page="mci/s36")


@S36.claim(
    "(S-45) is the smaller of Π(θ ≥ 0) and Π(θ ≤ 0)",
    x=LINE,
    w=SOME_WEIGHTS,
    points=170,
    by=Reduction("Bayes' rule", halves_mirror, halves_add_up, plus_wins, minus_wins),
)
def m_is_a_posterior_mass(m: Model[R], x: R, w: R) -> Eq:
    null, above = (1 - w) * m.phi(x), w * _g_plus(m, x)
    below = w * half_convolution(m, lambda u: m.gamma(-u), -x)
    return Eq(m.m_value(x, w), (null + m.minimum(above, below)) / (null + above + below))


@S36.claim("m falls with w: (1 − m)/m rises", x=LINE, w=INSIDE)
def m_falls_with_w(m: Model[R], x: R, w: R) -> Increasing:
    complement = w * (m.g(x) - m.g_minus(absolute(x))) / marginal(m, x, w)
    return Increasing(complement / m.m_value(x, w), "w")


S35 = Result("S-35", "MCI thresholds the m-value", page="mci/s35")
_WEIGHTS = (1e-300, 1e-30, 1e-7, 1e-3, 0.1, 0.5, 0.9, 1 - 1e-9)
_LEVELS = (2.0**-30, 2.0**-10, 0.0625, 0.25, 0.5 - 2.0**-20)  # so that 1 − t is exact
_SETTINGS = (
    "every x, w and t; tried at 8 weights from 1e-300 to 1 − 1e-9, 5 levels from 1e-9 to 0.499999"
)
_QUANTILES = Reduction("the definition of a quantile", m_is_a_posterior_mass, slab_positive)


def _excludes_zero(x: np.ndarray, w: np.ndarray, t: np.ndarray, slab: Slab) -> np.ndarray:
    return (posterior_quantile(x, w, t, slab) > 0) | (posterior_quantile(x, w, 1 - t, slab) < 0)


def _mesh(*axes: tuple[float, ...]) -> list[np.ndarray]:
    return [axis.ravel() for axis in np.meshgrid(*axes)]


@S35.cases(
    "m < t where the interval excludes 0, and t ≤ m where it does not",
    f"{_SETTINGS}, 17 values of x from −40 to 40",
    evidence="sampled",
    by=_QUANTILES,
)
def same_decision(slab: Slab) -> Cases:
    x, w, t = _mesh(tuple(np.sinh(np.linspace(-1, 1, 17) * np.arcsinh(40))), _WEIGHTS, _LEVELS)
    rows = zip(x, w, t, m_value(x, w, slab), _excludes_zero(x, w, t, slab), strict=True)
    for at, weight, level, value, rejected in rows:
        yield {"x": at, "w": weight, "t": level}, Le(value, level) if rejected else Le(level, value)


@cache
def _edges(slab: Slab) -> tuple[np.ndarray, ...]:
    """Bisect for the x, on either side, at which the interval leaves 0."""
    outside, w, t = _mesh((-64.0, 64.0), _WEIGHTS, _LEVELS)
    inside = np.zeros_like(outside)
    for _ in range(56):
        middle = (inside + outside) / 2
        rejected = _excludes_zero(middle, w, t, slab)
        inside, outside = np.where(rejected, inside, middle), np.where(rejected, middle, outside)
    return outside, w, t


@S35.cases(
    "m = t where the interval leaves 0",
    f"{_SETTINGS}, both signs",
    evidence="sampled",
    by=_QUANTILES,
)
def same_edge(slab: Slab) -> Cases:
    for x, w, t in zip(*_edges(slab), strict=True):
        yield {"x": x, "w": w, "t": t}, Eq(m_value(x, w, slab), t)


S38 = Result("S-38", "The wrong half of g is small", uses=("S-40",), page="mci/s38")


def _wrong_half_below(m: Model[R], t: R, c: R) -> Le:
    return Le(m.g_minus(t), c * m.gamma(m.num(0)) * m.phi(t))


@S38.claim("as printed: g₋(t) ≤ γ(0)·φ(t)/2", t=HALF_LINE, counter_example={"t": 0})
def wrong_half_printed(m: Model[R], t: R) -> Le:
    return _wrong_half_below(m, t, m.num(0.5))


@S38.claim("repaired: g₋(t) ≤ √(π/2)·γ(0)·φ(t)", t=HALF_LINE, certify={})
def wrong_half(m: Model[R], t: R) -> Le:
    return _wrong_half_below(m, t, m.sqrt(m.pi / 2))


_BEST_HEIGHT = Upper("C", cauchy="0.7", laplace="0.95")
wrong_half_sharply = S38.claim(
    "the same with C for √(π/2)", t=HALF_LINE, c=_BEST_HEIGHT, certify={}
)(_wrong_half_below)
S38.claim(
    "the printed bound, for t ≥ t₀",
    t=Span(Upper("t₀", cauchy="0.5", laplace="1.2"), INF),
    certify={},
)(wrong_half_printed.function)


@S38.claim("Remark: γ(−1)·(Φ̄(t) − Φ̄(t + 1)) ≤ g₋(t)", t=HALF_LINE, certify={})
def remark_lower(m: Model[R], t: R) -> Le:
    return Le(m.gamma(m.num(-1)) * (m.Phi_bar(t) - m.Phi_bar(t + 1)), m.g_minus(t))


@S38.claim("Remark: g₋(t) ≤ γ(0)·Φ̄(t)", t=HALF_LINE, certify={})
def remark_upper(m: Model[R], t: R) -> Le:
    return Le(m.g_minus(t), m.gamma(m.num(0)) * m.Phi_bar(t))


@S38.claim(
    "Remark: c·φ(t)/t ≤ g₋(t)",
    t=FROM_ONE,
    c=Lower("c", cauchy="0.14", laplace="0.115"),
    certify={},
)
def remark_order_lower(m: Model[R], t: R, c: R) -> Le:
    return Le(c * m.phi(t) / t, m.g_minus(t))


@S38.claim(
    "Remark: g₋(t) ≤ C·φ(t)/t",
    t=FROM_ONE,
    C=Upper("C", cauchy="0.44", laplace="0.28"),
    certify={},
)
def remark_order_upper(m: Model[R], t: R, C: R) -> Le:
    return Le(m.g_minus(t), C * m.phi(t) / t)


S37 = Result("S-37", "m is close to ℓ", uses=("S-36", "S-38"), page="mci/s37")
_FROM_S38 = "m/ℓ = 1 + (g₋/φ)·w/(1 − w)"


@S37.claim("(S-46): ℓ(x; w) ≤ m(x; w)", x=LINE, w=Weight())
def l_below_m(m: Model[R], x: R, w: R) -> Le:
    return Le(m.l_value(x, w), m.m_value(x, w), gap=w * m.g_minus(absolute(x)) / marginal(m, x, w))


def _m_below(m: Model[R], x: R, w: R, c: R) -> Le:
    height = c * m.gamma(m.num(0))
    gap = w * (height * m.phi(x) - m.g_minus(absolute(x))) / marginal(m, x, w)
    return Le(m.m_value(x, w), (1 + w / (1 - w) * height) * m.l_value(x, w), gap)


@S37.claim(
    "as printed: m ≤ (1 + γ(0)/2·w/(1 − w))·ℓ", x=LINE, w=INSIDE, counter_example={"x": 0, "w": 0.5}
)
def m_upper_printed(m: Model[R], x: R, w: R) -> Le:
    return _m_below(m, x, w, m.num(0.5))


@S37.claim(
    "repaired: m ≤ (1 + √(π/2)·γ(0)·w/(1 − w))·ℓ",
    x=LINE,
    w=INSIDE,
    by=Reduction(_FROM_S38, wrong_half),
)
def m_upper(m: Model[R], x: R, w: R) -> Le:
    return _m_below(m, x, w, m.sqrt(m.pi / 2))


S37.claim(
    "the same with C for √(π/2)",
    x=HALF_LINE,
    w=INSIDE,
    c=_BEST_HEIGHT,
    by=Reduction(_FROM_S38, wrong_half_sharply),
)(_m_below)


@S37.claim("at w = 0, m = ℓ", x=LINE)
def m_meets_l(m: Model[R], x: R) -> Eq:
    return Eq(m.m_value(x, m.num(0)), m.l_value(x, m.num(0)))
