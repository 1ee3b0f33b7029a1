"""Section S-5.6: the ratio H of the signals' mean score to m̃, and its part H° from large signals.

Both are sums over the signals, so a bound for every θ₀ comes down to bounds on one term.
"""

from ebmt.claims import (
    Among,
    Decades,
    Formula,
    FromN,
    Le,
    Level,
    Lower,
    Model,
    R,
    Result,
    Size,
    Span,
    Upper,
    Weight,
)
from ebmt.lemmas.moments.basics import BOTH_SIGNS
from ebmt.lemmas.moments.bounds import ZETA_OVER_K, light_tail_cost
from ebmt.model import absolute


def _term(m: Model[R], mu: R, w: R) -> R:
    """What one signal adds to H."""
    return m.m1(mu, w) / m.m_tilde(w)


S30 = Result(
    "S-30",
    "Small signals hardly count",
    uses=("S-14", "S-21", "S-23", "S-24", "S-40", "A50"),
    page="moments/s30",
)

_ANY_N = Size(FromN("N", "3", "3"), "1e100000")
_C = Upper("C", "1.25", "0.95")


def _small_signals(m: Model[R], upsilon: R, n: R, mu: R, w: R, C: R) -> Le:
    """(S-37) for n^υ signals equal to μ, with D = κ(1 − υ)²/8."""
    D = m.slab.kappa * (1 - upsilon) ** 2 / 8
    constant = C * light_tail_cost(m, 2 / (1 - upsilon))
    return Le(n**upsilon * absolute(_term(m, mu, w)), constant * n ** (1 - D))


@S30.claim(
    "(S-37): |H − H°| ≤ C(υ)·n^(1−D), for K = k/(1 − υ) and n^υ signals at bζ/K",
    upsilon=Among("0.01", "0.5", "0.9"),
    n=_ANY_N,
    w=Weight(Formula("1/log n", lambda m, n: 1 / m.log(n)), low=Formula("1/n", lambda m, n: 1 / n)),
    k=Among(2, 3, 4),
    b=Among(-1, 0, 0.5, 1),
    C=_C,
    points=4356,
)
def small_signals(m: Model[R], upsilon: R, n: R, w: R, k: R, b: R, C: R) -> Le:
    return _small_signals(m, upsilon, n, b * m.zeta(w) * (1 - upsilon) / k, w, C)


@S30.claim(
    "(S-37) for every υ, at w = 1/n, K = 2/(1 − υ) and μ = ζ/K",
    upsilon=Level(),
    n=_ANY_N,
    C=_C,
    points=841,
)
def small_signals_at_corner(m: Model[R], upsilon: R, n: R, C: R) -> Le:
    return _small_signals(m, upsilon, n, m.zeta(1 / n) * (1 - upsilon) / 2, 1 / n, C)


S31 = Result(
    "S-31",
    "H° grows like a power of 1/w",
    uses=("S-18", "S-19", "S-23", "S-24", "S-27"),
    page="moments/s31",
)

_ANY_K = Decades(1, 10000)
_ANY_Z = Size(1, "1e100")


@S31.claim(
    "(S-38) for a signal at ±μ that both sides count",
    K=_ANY_K,
    z=_ANY_Z,
    w=Weight(Formula("exp(−K)/z⁵", lambda m, K, z: m.exp(-K) / z**5)),
    mu=Span(Formula("1.1ζ(w)/K", lambda m, w, K: m.num("1.1") * m.zeta(w) / K), 1000),
    sign=BOTH_SIGNS,
    C=Lower("C", "0.9", "0.9"),
    points=4802,
)
def large_signal_grows(m: Model[R], K: R, z: R, w: R, mu: R, sign: R, C: R) -> Le:
    return Le(C * z ** (1 / (2 * K)) * _term(m, sign * mu, w), _term(m, sign * mu, w / z))


@S31.claim(
    "a signal counted on the right is counted on the left: ζ(w/z) ≤ 1.1ζ(w)",
    z=_ANY_Z,
    w=Weight(Formula("z^(−A)", lambda z, A: z**-A)),
    A=Upper("A", "5", "5"),
)
def large_signal_stays(m: Model[R], z: R, w: R) -> Le:
    return Le(m.zeta(w / z), m.num("1.1") * m.zeta(w))


@S31.claim(
    "a signal counted only on the left does no harm: m₁(μ, w) ≥ 0",
    K=_ANY_K,
    w=Weight(Formula("exp(−BK)", lambda m, K, B: m.exp(-B * K))),
    mu=Span(ZETA_OVER_K, 1000),
    B=Upper("B", "0.85", "0.7"),
    points=729,
)
def large_signal_adds(m: Model[R], mu: R, w: R) -> Le:
    return Le(0, m.m1(mu, w))
