"""Section S-5.1: bounds on the score, and the shape of its moments."""

from ebmt.claims import (
    INF,
    Among,
    Cut,
    Decades,
    Decreasing,
    Eq,
    Formula,
    Increasing,
    Le,
    Model,
    R,
    Reduction,
    Result,
    Span,
    Tends,
    Upper,
    Weight,
)
from ebmt.lemmas.integrals import to_infinity
from ebmt.lemmas.values.assumptions import HALF_LINE, LINE, g_is_the_convolution, ratio_increasing
from ebmt.model import absolute
from ebmt.slabs import LAPLACE

BOTH_SIGNS = Among(-1, 1)
_SATURATED = Formula("|μ| ≥ ζ(w) + 4", lambda m, mu, w: absolute(mu) - m.zeta(w) - 4)
# This far past ζ and μ, a Gaussian factor has fallen by e^(−72).
_REACH = 12

S20 = Result("S-20", "The score is bounded", uses=("A48",), page="moments/s20")


def c1(m: Model[R]) -> R:
    """The c₁ of Lemma S-20: the score is never below −1/c₁."""
    return -1 / m.beta(m.num(0)) - 1


@S20.claim(
    "(S-28): β(x, w) ≤ 1/(w ∧ c₁)",
    w=Weight(),
    x=LINE,
)
def score_upper(m: Model[R], x: R, w: R) -> Le:
    gap = m.maximum(1 / c1(m) - 1 / w, m.num(0)) + 1 / (w * (1 + w * m.beta(x)))
    return Le(m.beta_w(x, w), 1 / m.minimum(w, c1(m)), gap=gap)


@S20.claim(
    "β(x, v) + v·β(x, v)·β(x, w) = β(x, w) + w·β(x, v)·β(x, w)",
    step=True,
    x=LINE,
    v=Weight(),
    w=Weight(),
    points=343,
)
def score_difference(m: Model[R], x: R, v: R, w: R) -> Eq:
    at_v, at_w = m.beta_w(x, v), m.beta_w(x, w)
    return Eq(at_v + v * at_v * at_w, at_w + w * at_v * at_w)


@S20.claim("−β(0, 1) = 1/c₁", step=True)
def least_score(m: Model[R]) -> Eq:
    return Eq(-m.beta_w(m.num(0), m.num(1)), 1 / c1(m))


@S20.claim(
    "(S-28): −β(x, w) ≤ 1/(w ∧ c₁)",
    w=Weight(),
    x=LINE,
    ties="the sides are equal at x = 0, w = 1",
    by=Reduction("x = 0, w = 1 is the worst case", ratio_increasing, score_difference, least_score),
)
def score_lower(m: Model[R], x: R, w: R) -> Le:
    return Le(-m.beta_w(x, w), 1 / m.minimum(w, c1(m)))


@S20.claim("c₁ > 0", certify={})
def c1_positive(m: Model[R]) -> Le:
    return Le(0, c1(m))


S21 = Result("S-21", "The shape of the moments", uses=("S-20", "A44", "A48"), page="moments/s21")


def _moment(m: Model[R], order: int, mu: R, w: R) -> R:
    """Integrate β(x, w)^order against φ(x − μ), folded onto x ≥ 0."""
    near, far = m.minimum(m.zeta(w), absolute(mu)), m.maximum(m.zeta(w), absolute(mu))

    def folded(x: R) -> R:
        return m.beta_w(x, w) ** order * (m.phi(x - mu) + m.phi(x + mu))

    return to_infinity(m, folded, m.num(0), near, (near + far) / 2, far, far + _REACH)


# The integral cancels down to m̃, so only its absolute error is small. (S-29) does not cancel.
@S21.claim("(62): m̃(w) = −∫β(x, w)φ(x)dx", w=Weight(), points=33)
def m_tilde_definition(m: Model[R], w: R) -> Eq:
    return Eq(1 + m.m_tilde(w), 1 - _moment(m, 1, m.num(0), w))


# m₁ crosses 0, where a relative difference means nothing, and stays above −2.
@S21.claim("(62): m₁(μ, w) = ∫β(x, w)φ(x − μ)dx", w=Weight(), mu=LINE, points=121)
def m1_definition(m: Model[R], mu: R, w: R) -> Eq:
    return Eq(2 + m.m1(mu, w), 2 + _moment(m, 1, mu, w))


@S21.claim("(62): m₂(μ, w) = ∫β(x, w)²φ(x − μ)dx", w=Weight(), mu=LINE, points=121)
def m2_definition(m: Model[R], mu: R, w: R) -> Eq:
    return Eq(m.m2(mu, w), _moment(m, 2, mu, w))


@S21.claim("(S-29): m̃(w) = ∫wβ²/(1 + wβ)·φ", w=Weight(), points=65)
def m_tilde_as_square(m: Model[R], w: R) -> Eq:
    def square(x: R) -> R:
        return w * m.beta(x) * m.beta_w(x, w) * m.phi(x)

    def rest(end: R) -> R:
        return m.G_bar(end) - m.Phi_bar(end)  # out here the integrand is g − φ

    zeta = m.zeta(w)
    return Eq(m.m_tilde(w), 2 * to_infinity(m, square, m.num(0), zeta, zeta + _REACH, rest=rest))


_FALLS_WITH_W = Reduction("β(x, w) falls with w", score_difference)


@S21.claim("m̃(w) ≥ 0", w=Weight(), by=Reduction("the integrand is a square", m_tilde_as_square))
def m_tilde_positive(m: Model[R], w: R) -> Le:
    return Le(0, m.m_tilde(w))


@S21.claim("m̃ increases", w=Weight(), by=_FALLS_WITH_W)
def m_tilde_increases(m: Model[R], w: R) -> Increasing:
    return Increasing(m.m_tilde(w), "w")


@S21.claim("m̃(w) → m̃(0) = 0 at the rate Ḡ(ζ)", w=Weight(), C=Upper("C", "4.2", "4.6"), certify={})
def m_tilde_vanishes(m: Model[R], w: R, C: R) -> Tends:
    return Tends(m.m_tilde(w), limit=0, rate=m.G_bar(m.zeta(w)), constant=C)


_SMALL_STEP = Decades(Cut("1e-6"), 0.5)


@S21.claim(
    "m̃ is continuous: m̃(w − hw)/m̃(w) is within h·φ(0)/g(0) of 1",
    w=Weight(),
    h=_SMALL_STEP,
    points=289,
    by=Reduction("so is the integrand of (S-29)", m_tilde_as_square, ratio_increasing),
)
def m_tilde_continuous(m: Model[R], w: R, h: R) -> Tends:
    return Tends(m.m_tilde(w - h * w) / m.m_tilde(w), limit=1, rate=h, constant=1 + 1 / c1(m))


@S21.claim(
    "m₁ is continuous: w·m₁(μ, w − hw) is within 2.1·h/(1 ∧ c₁)² of w·m₁(μ, w)",
    w=Weight(),
    mu=LINE,
    h=_SMALL_STEP,
    points=729,
    by=Reduction("so is the score", score_difference, score_upper, score_lower),
)
def m1_continuous(m: Model[R], mu: R, w: R, h: R) -> Tends:
    constant = m.num("2.1") / m.minimum(c1(m), m.num(1)) ** 2
    return Tends(w * m.m1(mu, w - h * w), limit=w * m.m1(mu, w), rate=h, constant=constant)


def _at_its_limit(m: Model[R], mu: R, w: R) -> R:
    """Where m₁(μ, 0) is finite, m₁ reaches it. The slope of m₁ in w is −m₂."""
    return absolute(m.m1(mu, w)) / 10**6 - w * m.m2(mu, w)


@S21.claim(
    "m₁(μ, w) decreases in w",
    mu=LINE,
    w=Weight(),
    ties=Formula("w·m₂ ≤ 1e-6·|m₁|", _at_its_limit),
    points=841,
    by=_FALLS_WITH_W,
)
def m1_decreases(m: Model[R], mu: R, w: R) -> Increasing:
    return Decreasing(m.m1(mu, w), "w")


@S21.claim(
    "m₁(μ, w) increases in μ ≥ 0",
    w=Weight(),
    mu=HALF_LINE,
    ties=_SATURATED,
    points=841,
    by=Reduction("the score grows with |x|", ratio_increasing),
)
def m1_increases(m: Model[R], mu: R, w: R) -> Increasing:
    return Increasing(m.m1(mu, w), "mu")


_GENERATING = Reduction("m₁(μ, 0) + 1 is the slab's mean of cosh(μu)", g_is_the_convolution)


@S21.claim(
    "m₁(μ, 0) increases in μ ≥ 0, where it is finite",
    slabs=(LAPLACE,),
    mu=Span(0, Formula("0.999999·a", lambda m: m.num("0.999999") * m.Lambda)),
    by=_GENERATING,
)
def m1_at_zero_increases(m: Model[R], mu: R) -> Increasing:
    return Increasing(m.m1(mu, m.num(0)), "mu")


@S21.claim("m₁(μ, 0) > 0 for μ ≠ 0", mu=Decades(Cut("1e-9"), INF), sign=BOTH_SIGNS, by=_GENERATING)
def m1_at_zero_positive(m: Model[R], mu: R, sign: R) -> Le:
    return Le(0, m.m1(sign * mu, m.num(0)))


@S21.claim("β(x, w) ≤ 1/w", step=True, x=LINE, w=Weight())
def score_below_ceiling(m: Model[R], x: R, w: R) -> Le:
    return Le(m.beta_w(x, w), 1 / w, gap=1 / (w * (1 + w * m.beta(x))))


@S21.claim(
    "m₁(μ, w) ≤ 1/w",
    w=Weight(),
    mu=LINE,
    ties=_SATURATED,
    by=Reduction("take the mean", score_below_ceiling),
)
def m1_below_ceiling(m: Model[R], mu: R, w: R) -> Le:
    return Le(m.m1(mu, w), 1 / w)


@S21.claim(
    "as printed: m₂(μ, w) ≤ 1/w", w=Weight(), mu=LINE, counter_example={"w": "0.001", "mu": 10}
)
def m2_upper_printed(m: Model[R], mu: R, w: R) -> Le:
    return Le(m.m2(mu, w), 1 / w)


@S21.claim(
    "repaired: m₂(μ, w) ≤ 1/w²",
    w=Weight(Formula("1 ∧ c₁", lambda m: m.minimum(c1(m), m.num(1)))),
    mu=LINE,
    ties=_SATURATED,
    by=Reduction("take the mean of the square", score_upper, score_lower),
)
def m2_below_ceiling(m: Model[R], mu: R, w: R) -> Le:
    return Le(m.m2(mu, w), 1 / w**2)
