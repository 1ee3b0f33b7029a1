"""Section S-1: the size of the weights w₀, w₁ and w₂, which bracket ŵ."""

from collections.abc import Sequence
from typing import Any

from ebmt.claims import (
    ALMOST_ONE,
    INF,
    LARGEST,
    Among,
    Cut,
    Decades,
    Eq,
    Formula,
    FromN,
    Le,
    Level,
    Lower,
    Model,
    R,
    Reduction,
    Result,
    Size,
    Span,
    Upper,
    Weight,
)
from ebmt.lemmas.moments.basics import m1_below_ceiling, m1_decreases, m_tilde_increases
from ebmt.lemmas.values.assumptions import HALF_LINE, LINE

S1 = Result(
    "S-1",
    "The size of w₀",
    uses=("S-14", "S-21", "S-23", "A45", "A47"),
    page="concentration/s01",
)

# As w·m̃(w) increases, the claims of S-1 can do without the root w₀. The first display depends on
# M/n = w₀·m̃(w₀) alone, so w₀ is its variable; in the second, w ≤ w₀ reads n·w·m̃(w) ≤ M.
_W0 = Weight("0.999999")
_N = Size(FromN("N₀", "3", "3"), INF)  # w₀ exists only if M ≤ n·m̃(1)
_M = Decades(1, Formula("log n", lambda m, n: m.log(n)))


def _mass(m: Model[R], n: R, w: R) -> R:
    """The left side of (66)."""
    return n * w * m.m_tilde(w)


@S1.claim("(66): n·w₀·m̃(w₀) = M", n=_N, M=_M, points=200)
def w0_solves(m: Model[R], n: R, M: R) -> Eq:
    return Eq(_mass(m, n, m.w0(n, M)), M)


@S1.claim(
    "(n/M)·m̃(Mc₁/n) ≤ 1/w₀, for w = w₀ and M/n = w·m̃(w)",
    w=_W0,
    by=Reduction("m̃(w₀) ≤ m̃(1)", m_tilde_increases),
)
def w0_reciprocal_lower(m: Model[R], w: R) -> Le:
    share = w * m.m_tilde(w)
    return Le(m.m_tilde(share / m.m_tilde(m.num(1))) / share, 1 / w)


_C2 = Upper("c₂", cauchy="1.75", laplace="1.45")


@S1.claim("w ≤ c₂·m̃(w)", step=True, w=Weight(), c2=_C2, certify={})
def m_tilde_above_line(m: Model[R], w: R, c2: R) -> Le:
    return Le(w, c2 * m.m_tilde(w))


@S1.claim(
    "1/w₀ ≤ (n/M)·m̃(√(Mc₂/n) ∧ 1), for w = w₀ and M/n = w·m̃(w)",
    w=_W0,
    c2=_C2,
    by=Reduction("w₀ ≤ √(Mc₂/n)", m_tilde_above_line, m_tilde_increases),
)
def w0_reciprocal_upper(m: Model[R], w: R, c2: R) -> Le:
    share = w * m.m_tilde(w)
    return Le(1 / w, m.m_tilde(m.minimum(m.sqrt(share * c2), m.num(1))) / share)


def w0_lower(m: Model[R], n: R, M: R, C: R) -> Le:
    return Le(_mass(m, n, C * m.sqrt(m.log(n)) / n), M)


def w0_upper(m: Model[R], n: R, M: R, C: R) -> Le:
    bound = m.exp(C * m.sqrt(m.log(n))) * m.log(n) / n
    return Le(M, _mass(m, n, m.minimum(bound, m.num(1))))


def _w0_upper_at_top(m: Model[R], n: R, C: R) -> Le:
    return w0_upper(m, n, m.log(n), C)


_LOW, _HIGH = Lower("C₁", cauchy="1.6", laplace="1.6"), Upper("C₂", "0.75", "0.75")
_AT_ONE = S1.claim("the lower bound at M = 1", step=True, n=_N, M=Among(1), C=_LOW, certify={})(
    w0_lower
)
_AT_TOP = S1.claim("the upper bound at M = log n", step=True, n=_N, C=_HIGH, certify={})(
    _w0_upper_at_top
)
_GROWS = "w₀ grows with M"

S1.claim(
    "C₁·√(log n)/n ≤ w₀", n=_N, M=_M, C=_LOW, by=Reduction(_GROWS, _AT_ONE, m_tilde_increases)
)(w0_lower)
S1.claim(
    "w₀ ≤ exp(C₂·√(log n))·log(n)/n",
    n=_N,
    M=_M,
    C=_HIGH,
    by=Reduction(_GROWS, _AT_TOP, m_tilde_increases),
)(w0_upper)


S2 = Result(
    "S-2", "w₁ is polynomially small", uses=("S-20", "S-21", "S-23"), page="concentration/s02"
)

_ONE_CROSSING = Reduction("the push falls and the pull rises", m1_decreases, m_tilde_increases)


def balance(m: Model[R], n: R, signals: Sequence[tuple[R, R]], w: R) -> R:
    """The signals' push on the score over the nulls' pull: 1 − ν at w₁, and 1 + ν at w₂."""
    push = sum(count * m.m1(mean, w) for count, mean in signals)
    return push / ((n - sum(count for count, _ in signals)) * m.m_tilde(w))


def _beyond_68(m: Model[R], n: R, upsilon: R, mu: R, nu: R, M: R) -> R:
    return balance(m, n, [(n**upsilon, mu)], m.w0(n, M)) - (1 - nu)


@S2.claim(
    "w₀ ≤ w₁, for n^υ signals at μ",
    nu=Among("0.01", "0.9"),
    upsilon=Among("0.1", "0.7"),
    n=Size(FromN("N₀", "1e4", "1e4", limit="1e4"), INF),
    M=Decades("1e-9", Formula("√n", lambda m, n: m.sqrt(n))),
    mu=LINE,
    given=Formula("where (68) fails", _beyond_68),
    points=500,
    by=_ONE_CROSSING,
)
def w1_above_w0(m: Model[R], n: R, upsilon: R, mu: R, nu: R, M: R) -> Le:
    return Le(m.w0(n, M), m.w1(n, [(n**upsilon, mu)], nu))


def _from_n(A: R, nu: R, upsilon: R) -> R:
    return (A / (1 - nu)) ** (3 / (1 - upsilon))


_FROM_N = Formula("(A/(1 − ν))^(3/(1 − υ))", _from_n)
_A = Upper("A", cauchy="2.5", laplace="2.5")


@S2.claim(
    "w^(1/3) ≤ A·(1 − w²)·m̃(w)",
    step=True,
    A=_A,
    w=Weight(Formula("A^(−3/2)", lambda A: A**-1.5)),
    certify={},
)
def pull_beats_the_cap(m: Model[R], w: R, A: R) -> Le:
    return Le(m.exp(m.log(w) / 3), A * (1 - w * w) * m.m_tilde(w))


@S2.claim(
    "w₁ ≤ n^(−r) with r = (1 − υ)/2, for s signals at μ",
    A=_A,
    nu=Level(),
    upsilon=Level(high="0.999"),
    n=Size(_FROM_N, LARGEST),
    s=Decades(1, Formula("n^υ", lambda n, upsilon: n**upsilon)),
    mu=LINE,
    by=Reduction("each signal adds at most 1/w", m1_below_ceiling, pull_beats_the_cap),
)
def w1_upper(m: Model[R], n: R, upsilon: R, s: R, mu: R, nu: R) -> Le:
    # The root lies below every w at which the left side of (73) is the smaller.
    return Le(balance(m, n, [(s, mu)], n ** ((upsilon - 1) / 2)), 1 - nu)


S5 = Result(
    "S-5",
    "w₁ and w₂ are of the same order",
    uses=("S-1", "S-2", "S-21", "S-30", "S-31"),
    page="concentration/s05",
)

# The worst case is ν → 1 with one signal, where the best K creeps up to about 2.83.
_K = 3


def _C(m: Model[R], K: R | float, nu: R, upsilon: R) -> R:
    return ((1 + nu) / (1 - nu)) ** (K / (1 - m.sqrt(upsilon)))


def _H(m: Model[R], mu: R, w: R) -> R:
    """One signal's term in the function H of (S-35)."""
    return m.m1(mu, w) / m.m_tilde(w)


def _H_grows(m: Model[R], nu: R, w: R, mu: R, K: R | float) -> Le:
    """(S-4), in logarithms, for as many signals at μ as make w the root of (73)."""
    H = _H(m, mu, w)
    n_over_s = 1 + H / (1 - nu)
    # The least n with s ≥ 1 and w₀ ≤ w₁ at M = 1 has the least υ, and so the least z.
    n = m.maximum(1 / (w * m.m_tilde(w)), n_over_s)
    z = _C(m, K, nu, 1 - m.log(n_over_s) / m.log(n))
    return Le(m.log((1 + nu) / (1 - nu)), m.log(_H(m, mu, w / z) / H))


_SPARSE = Formula(
    "n/s ≥ (2/(1 − ν))³", lambda m, nu, w, mu: 1 + _H(m, mu, w) / (1 - nu) - (2 / (1 - nu)) ** 3
)


@S5.claim(
    "(S-4) with z = ((1 + ν)/(1 − ν))^(K/(1 − √υ)) at ν = 1/2, for signals at μ with w₁ = w",
    nu=Among("0.5"),
    w=Weight("0.5"),
    mu=HALF_LINE,
    given=_SPARSE,
    K=Upper("K", cauchy="1.3", laplace="1.3"),
    points=900,
    certify={"w": ("1e-6", "1e-3"), "mu": (2, 4)},
)
def H_grows_at_half(m: Model[R], nu: R, w: R, mu: R, K: R) -> Le:
    return _H_grows(m, nu, w, mu, K)


@S5.claim(
    f"(S-4) with K = {_K} for other ν",
    nu=Level("1e-6"),
    w=Weight("0.5"),
    mu=LINE,
    given=_SPARSE,
    certify={"nu": ("0.1", "0.5"), "w": ("1e-6", "1e-4"), "mu": (3, 4.5)},
)
def H_grows(m: Model[R], nu: R, w: R, mu: R) -> Le:
    return _H_grows(m, nu, w, mu, _K)


def _two_sizes(m: Model[R], n: R, upsilon: R, mu: R) -> list[tuple[R, R]]:
    return [(n**upsilon - 1, mu), (m.num(1), -2 * mu)]


def _solvable(m: Model[R], n: R, upsilon: R, mu: R, nu: R) -> R:
    """At least 0 where (73) has a root in [w₀, 1]. If there is no w₀, nearly 1 stands in for it."""
    signals, one = _two_sizes(m, n, upsilon, mu), m.num(1)
    w0 = m.w0(n, m.minimum(one, n * m.m_tilde(one) * m.num(ALMOST_ONE)))
    return m.minimum(balance(m, n, signals, w0) - (1 - nu), 1 - nu - balance(m, n, signals, one))


_ROOTS: dict[str, Any] = {
    "A": Upper("A", "2", "2", limit="2"),
    "nu": Among("0.01", "0.5", "0.99"),
    "upsilon": Among("0.1", "0.5", "0.9"),
    "n": Size(
        _FROM_N,
        Cut("1e1000"),
    ),
    "mu": Span(0, Cut("100")),
    "given": Formula("where w₀ ≤ w₁ ≤ 1 at M = 1", _solvable),
    "points": 450,
}


@S5.claim(
    f"w₁/C ≤ w₂ with C = z at K = {_K}, for n^υ − 1 signals at μ and one at −2μ",
    certify={"nu": Among("0.5"), "upsilon": Among("0.5"), "n": Among("1e6"), "mu": Among(4, 8)},
    **_ROOTS,
)
def w2_lower(m: Model[R], n: R, upsilon: R, mu: R, nu: R) -> Le:
    signals = _two_sizes(m, n, upsilon, mu)
    return Le(m.w1(n, signals, nu) / _C(m, _K, nu, upsilon), m.w2(n, signals, nu))


@S5.claim("w₂ ≤ w₁, for the same signals", by=_ONE_CROSSING, **_ROOTS)
def w2_upper(m: Model[R], n: R, upsilon: R, mu: R, nu: R) -> Le:
    signals = _two_sizes(m, n, upsilon, mu)
    return Le(m.w2(n, signals, nu), m.w1(n, signals, nu))
