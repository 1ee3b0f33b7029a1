"""Section S-5.6: the ratio H of the signals' mean score to m̃, and its part H° from large signals.

Both are sums over the signals, so a bound for every θ₀ comes down to bounds on one term.
"""

from typing import Any

from ebmt.claims import (
    INF,
    Among,
    Box,
    Cut,
    Decades,
    Formula,
    FromN,
    Le,
    Level,
    Lower,
    Model,
    Onset,
    R,
    Reduction,
    Result,
    Size,
    Span,
    Upper,
    Weight,
)
from ebmt.lemmas.moments.basics import BOTH_SIGNS, m1_decreases, m1_increases, m_tilde_increases
from ebmt.lemmas.moments.lower import LEAST_SHARE, M0, m1_lower
from ebmt.lemmas.moments.upper import LARGE, ZETA_OVER_K, light_tail_cost, m1_upper
from ebmt.lemmas.thresholds.variations import FAR_ONSET, G, G_grows_far, T
from ebmt.lemmas.values.assumptions import ratio_increasing
from ebmt.model import absolute
from ebmt.slabs import CAUCHY


def _term(m: Model[R], mu: R, w: R) -> R:
    """What one signal adds to H."""
    return m.m1(mu, w) / m.m_tilde(w)


S30 = Result(
    "S-30",
    "Small signals hardly count",
    uses=("S-14", "S-21", "S-23", "S-24", "S-40", "A50"),
    page="moments/s30",
)

_ANY_N = Size(FromN("N", "3", "3"), INF)
_C = Upper("C", "0.25", "0.95")
_CORNER_BOX: Box = {"upsilon": ("0.1", "0.9"), "n": (None, "1e10")}
_SMALL_SIGNALS: dict[str, Any] = {
    "w": Weight(
        Formula("1/log n", lambda m, n: 1 / m.log(n)), low=Formula("1/n", lambda m, n: 1 / n)
    ),
    "k": Among(2, 3, 4),
    "b": Among(-1, 0, 0.5, 1),
}
_WORST, _MONOTONE = "the corner is the worst case", (m1_increases, m1_decreases, m_tilde_increases)


def _bound(m: Model[R], upsilon: R, n: R, C: R) -> R:
    """The right side of (S-37), with D = (1 − υ)²/8."""
    return C * light_tail_cost(m, 2 / (1 - upsilon)) * n ** (1 - (1 - upsilon) ** 2 / 8)


def _at_corner(m: Model[R], upsilon: R, n: R) -> R:
    """The most that n^υ small signals can add to H, in either direction."""
    return n**upsilon * m.maximum(_term(m, m.zeta(1 / n) * (1 - upsilon) / 2, 1 / n), m.num(1))


@S30.claim(
    "(S-37) at w = 1/n, K = 2/(1 − υ) and μ = 0 or ζ/K",
    upsilon=Level(),
    n=_ANY_N,
    C=_C,
    points=841,
    certify=_CORNER_BOX,
)
def small_signals_at_corner(m: Model[R], upsilon: R, n: R, C: R) -> Le:
    return Le(_at_corner(m, upsilon, n), _bound(m, upsilon, n, C))


@S30.claim(
    "(S-37): |H − H°| ≤ C(υ)·n^(1−D), for K = k/(1 − υ) and n^υ signals at bζ/K",
    upsilon=Among("0.1", "0.5", "0.9"),
    n=_ANY_N,
    **_SMALL_SIGNALS,
    C=_C,
    points=4356,
    by=Reduction(_WORST, small_signals_at_corner, *_MONOTONE),
)
def small_signals(m: Model[R], upsilon: R, n: R, w: R, k: R, b: R, C: R) -> Le:
    term = _term(m, b * m.zeta(w) * (1 - upsilon) / k, w)
    return Le(n**upsilon * absolute(term), _bound(m, upsilon, n, C))


_HALF, _C_AT_HALF = Among("0.5"), Upper("C′", "5.2", "2.5")


@S30.claim(
    "the corner for υ = 1/2, with the bound of Lemma S-24 at μ ∨ 2Λ in place of m₁",
    step=True,
    upsilon=_HALF,
    n=_ANY_N,
    C=LARGE,
    bound=_C_AT_HALF,
    certify={},
)
def corner_by_formula(m: Model[R], upsilon: R, n: R, C: R, bound: R) -> Le:
    w = 1 / n
    mu = m.maximum(m.zeta(w) * (1 - upsilon) / 2, 2 * m.Lambda)
    term = m.maximum(C * G(m, mu, w) * T(m, mu, w) / m.m_tilde(w), m.num(1))
    return Le(n**upsilon * term, _bound(m, upsilon, n, bound))


S30.claim(
    "(S-37) for υ = 1/2, with C′ for C",
    upsilon=_HALF,
    n=_ANY_N,
    **_SMALL_SIGNALS,
    C=_C_AT_HALF,
    points=4356,
    by=Reduction(_WORST, corner_by_formula, m1_upper, *_MONOTONE),
)(small_signals.function)


@S30.claim(
    "sharpness: at that corner, D = (1 − υ)²/4 and a C free of υ are enough",
    slabs=(CAUCHY,),
    upsilon=Level(),
    n=_ANY_N,
    C=Upper("C", cauchy="1.25"),
    points=841,
    certify=_CORNER_BOX,
)
def small_signals_cauchy(m: Model[R], upsilon: R, n: R, C: R) -> Le:
    return Le(_at_corner(m, upsilon, n), C * n ** (1 - (1 - upsilon) ** 2 / 4))


S31 = Result(
    "S-31",
    "H° grows like a power of 1/w",
    uses=("S-18", "S-19", "S-23", "S-24", "S-27"),
    page="moments/s31",
)

_ANY_K = Decades(1, Cut("10000"))
_ANY_Z = Size(1, Cut("1e100"))
_COUNTED = Span(Formula("1.1ζ(w)/K", lambda m, w, K: m.num("1.1") * m.zeta(w) / K), INF)
_LARGEST_K = 8  # what Lemma S-5 takes when s = √n
_GROWTH = Lower("C′", "0.045", "0.035")


def large_signal_grows(m: Model[R], K: R, z: R, w: R, mu: R, sign: R, C: R) -> Le:
    return Le(C * z ** (1 / (2 * K)) * _term(m, sign * mu, w), _term(m, sign * mu, w / z))


@S31.claim(
    "C′ ≤ C₁/(2C), with the constants of Lemmas S-27 and S-24",
    step=True,
    C=LARGE,
    C1=LEAST_SHARE,
    c=_GROWTH,
    certify={},
)
def growth_constant(C: R, C1: R, c: R) -> Le:
    return Le(c, C1 / (2 * C))


@S31.claim("M₀ ∨ 2Λ ≤ ζ(ω₀)/8", step=True, M=M0, w=FAR_ONSET, certify={})
def counted_signals_are_large(m: Model[R], M: R, w: R) -> Le:
    return Le(m.maximum(M, 2 * m.Lambda), m.zeta(w) / _LARGEST_K)


S31.claim(
    "(S-38) for a signal at ±μ that both sides count, for K ≤ 8 and z ≤ 1e100",
    K=Decades(1, _LARGEST_K),
    z=Size(1, "1e100"),
    w=Weight(FAR_ONSET),
    mu=_COUNTED,
    sign=BOTH_SIGNS,
    C=_GROWTH,
    points=1250,
    by=Reduction(
        "m₁ is within constants of G·T",
        m1_upper,
        m1_lower,
        G_grows_far,
        m_tilde_increases,
        growth_constant,
        counted_signals_are_large,
    ),
)(large_signal_grows)

# As ζ² is about 2·log(1/w), the power must exceed 1/(1.1² − 1) = 4.76.
_STAYS = Onset("ω₀", "1", "1")


@S31.claim("ζ(w^(6/5)) ≤ 1.1ζ(w)", step=True, w=Weight(_STAYS), certify={})
def threshold_stays(m: Model[R], w: R) -> Le:
    return Le(m.zeta(w * m.exp(m.log(w) / 5)), m.num("1.1") * m.zeta(w))


@S31.claim(
    "a signal counted on the right is counted on the left: ζ(w/z) ≤ 1.1ζ(w)",
    z=_ANY_Z,
    w=Weight(Formula("ω₀/z⁵", lambda z, onset: onset / z**5)),
    onset=_STAYS,
    by=Reduction("the largest z is the worst case", threshold_stays, ratio_increasing),
)
def large_signal_stays(m: Model[R], z: R, w: R) -> Le:
    return Le(m.zeta(w / z), m.num("1.1") * m.zeta(w))


@S31.claim(
    "a signal counted only on the left does no harm: m₁(μ, w) ≥ 0, for K ≤ 8",
    K=Decades(1, _LARGEST_K),
    w=Weight(FAR_ONSET),
    mu=Span(ZETA_OVER_K, INF),
    points=343,
    by=Reduction("Lemma S-27 applies", m1_lower, counted_signals_are_large),
)
def large_signal_adds(m: Model[R], mu: R, w: R) -> Le:
    return Le(0, m.m1(mu, w))


S31.claim(
    "sharpness: (S-38) for that signal, with C near 1 and an earlier onset",
    K=_ANY_K,
    z=_ANY_Z,
    w=Weight(Formula("exp(−BK)/z⁵", lambda m, K, z, B: m.exp(-B * K) / z**5)),
    mu=_COUNTED,
    sign=BOTH_SIGNS,
    C=Lower("C", "0.9", "0.9"),
    B=Upper("B", "1", "1"),
    points=4802,
    certify={
        "K": Among(_LARGEST_K),
        "z": Among(2**16),
        "w": ("1e-40", None),
        "mu": (None, 20),
        "sign": Among(1),
    },
)(large_signal_grows)

S31.claim(
    "sharpness: m₁(μ, w) ≥ 0 from an earlier onset",
    K=_ANY_K,
    w=Weight(Formula("exp(−BK)", lambda m, K, B: m.exp(-B * K))),
    mu=Span(ZETA_OVER_K, INF),
    B=Upper("B", "0.85", "0.7"),
    points=729,
    certify={"K": Among(_LARGEST_K), "w": ("1e-10", None), "mu": (None, 20)},
)(large_signal_adds.function)
