"""Section S-5.1: bounds on the score, the shape of its moments, and one integral."""

from ebmt.claims import (
    ALMOST_ONE,
    FAR,
    Among,
    Box,
    Decades,
    Decreasing,
    Eq,
    Formula,
    Increasing,
    Le,
    Model,
    Onset,
    R,
    Result,
    Span,
    Tends,
    Upper,
    Weight,
)
from ebmt.model import absolute
from ebmt.slabs import LAPLACE

BOTH_SIGNS = Among(-1, 1)
_MEAN = Span(-1000, 1000)
_BOX: Box = {"w": ("1e-10", None), "mu": (-20, 20)}
_SATURATED = "far beyond ζ, w·β(X, w) is 1 to any working precision"
# This far past ζ and μ, a Gaussian factor has fallen by e^(−72).
_REACH = 12

S20 = Result("S-20", "The score is bounded", uses=("A48",), page="moments/s20")


def _c1(m: Model[R]) -> R:
    return -1 / m.beta(m.num(0)) - 1


@S20.claim(
    "(S-28): β(x, w) ≤ 1/(w ∧ c₁)",
    w=Weight(),
    x=Span(-1000, 1000),
    certify={"w": FAR, "x": (-40, 40)},
)
def score_upper(m: Model[R], x: R, w: R) -> Le:
    gap = m.maximum(1 / _c1(m) - 1 / w, m.num(0)) + 1 / (w * (1 + w * m.beta(x)))
    return Le(m.beta_w(x, w), 1 / m.minimum(w, _c1(m)), gap=gap)


@S20.claim(
    "(S-28): −β(x, w) ≤ 1/(w ∧ c₁)",
    w=Weight(),
    x=Span(-1000, 1000),
    ties="the sides are equal at x = 0, w = 1",
    certify={"w": ("1e-300", ALMOST_ONE), "x": (-40, 40)},
)
def score_lower(m: Model[R], x: R, w: R) -> Le:
    return Le(-m.beta_w(x, w), 1 / m.minimum(w, _c1(m)))


@S20.claim("c₁ > 0", certify={})
def c1_positive(m: Model[R]) -> Le:
    return Le(0, _c1(m))


S21 = Result("S-21", "The shape of the moments", uses=("S-20", "A44", "A48"), page="moments/s21")


def _moment(m: Model[R], order: int, mu: R, w: R) -> R:
    """Integrate β(x, w)^order against φ(x − μ), folded onto x ≥ 0."""
    near, far = m.minimum(m.zeta(w), absolute(mu)), m.maximum(m.zeta(w), absolute(mu))

    def folded(x: R) -> R:
        return m.beta_w(x, w) ** order * (m.phi(x - mu) + m.phi(x + mu))

    return m.integral(folded, m.num(0), near, (near + far) / 2, far, far + _REACH)


# Under the Laplace slab the integral cancels down to e^(−ζ/2), so floats cannot follow it further.
@S21.claim("(62): m̃(w) = −∫β(x, w)φ(x)dx", w=Weight(low="1e-100"), points=33)
def m_tilde_definition(m: Model[R], w: R) -> Eq:
    return Eq(m.m_tilde(w), -_moment(m, 1, m.num(0), w))


# m₁ crosses 0, where a relative difference means nothing, and stays above −2.
@S21.claim("(62): m₁(μ, w) = ∫β(x, w)φ(x − μ)dx", w=Weight(), mu=_MEAN, points=121)
def m1_definition(m: Model[R], mu: R, w: R) -> Eq:
    return Eq(2 + m.m1(mu, w), 2 + _moment(m, 1, mu, w))


@S21.claim("(62): m₂(μ, w) = ∫β(x, w)²φ(x − μ)dx", w=Weight(), mu=_MEAN, points=121)
def m2_definition(m: Model[R], mu: R, w: R) -> Eq:
    return Eq(m.m2(mu, w), _moment(m, 2, mu, w))


@S21.claim("(S-29): m̃(w) = ∫wβ²/(1 + wβ)·φ", w=Weight(), points=65)
def m_tilde_as_square(m: Model[R], w: R) -> Eq:
    zeta = m.zeta(w)
    end = zeta + _REACH
    body = m.integral(lambda x: w * m.beta(x) * m.beta_w(x, w) * m.phi(x), m.num(0), zeta, end)
    # Past the end the integrand is g − φ, whose tail is too heavy to drop.
    return Eq(m.m_tilde(w), 2 * (body + m.G_bar(end) - m.Phi_bar(end)))


@S21.claim("m̃(w) ≥ 0", w=Weight(), certify={"w": FAR})
def m_tilde_positive(m: Model[R], w: R) -> Le:
    return Le(0, m.m_tilde(w))


@S21.claim("m̃ increases", w=Weight(), certify={"w": FAR})
def m_tilde_increases(m: Model[R], w: R) -> Increasing:
    return Increasing(m.m_tilde(w), "w")


@S21.claim(
    "m̃(w) → m̃(0) = 0 at the rate Ḡ(ζ)", w=Weight(), C=Upper("C", "4.2", "4.6"), certify={"w": FAR}
)
def m_tilde_vanishes(m: Model[R], w: R, C: R) -> Tends:
    return Tends(m.m_tilde(w), limit=0, rate=m.G_bar(m.zeta(w)), constant=C)


@S21.claim(
    "m̃ is continuous: m̃(w − hw)/m̃(w) → 1 at the rate h",
    w=Weight(),
    h=Decades("1e-6", 0.5),
    C=Upper("C", "1.15", "1.45"),
    points=289,
)
def m_tilde_continuous(m: Model[R], w: R, h: R, C: R) -> Tends:
    return Tends(m.m_tilde(w - h * w) / m.m_tilde(w), limit=1, rate=h, constant=C)


@S21.claim(
    "m₁ is continuous: w·m₁(μ, w − hw) → w·m₁(μ, w) at the rate h",
    w=Weight(),
    mu=_MEAN,
    h=Decades("1e-6", 0.5),
    C=Upper("C", "2.4", "2.4"),
    points=729,
)
def m1_continuous(m: Model[R], mu: R, w: R, h: R, C: R) -> Tends:
    return Tends(w * m.m1(mu, w - h * w), limit=w * m.m1(mu, w), rate=h, constant=C)


@S21.claim(
    "m₁(μ, w) decreases in w",
    mu=_MEAN,
    w=Weight(),
    ties="for |μ| < a, the Laplace slab's m₁ reaches its limit at w = 0 to any working precision",
    points=841,
)
def m1_decreases(m: Model[R], mu: R, w: R) -> Increasing:
    return Decreasing(m.m1(mu, w), "w")


@S21.claim("m₁(μ, w) increases in μ ≥ 0", w=Weight(), mu=Span(0, 1000), ties=_SATURATED, points=841)
def m1_increases(m: Model[R], mu: R, w: R) -> Increasing:
    return Increasing(m.m1(mu, w), "mu")


@S21.claim(
    "m₁(μ, 0) increases in μ ≥ 0, where it is finite", slabs=(LAPLACE,), mu=Span(0, "0.499999")
)
def m1_at_zero_increases(m: Model[R], mu: R) -> Increasing:
    return Increasing(m.m1(mu, m.num(0)), "mu")


@S21.claim("m₁(μ, 0) > 0 for μ ≠ 0", mu=Decades("1e-9", 1000), sign=BOTH_SIGNS)
def m1_at_zero_positive(m: Model[R], mu: R, sign: R) -> Le:
    return Le(0, m.m1(sign * mu, m.num(0)))


@S21.claim(
    "m₁(μ, w) ≤ 1/w",
    w=Weight(Onset("ω", "1", "1")),
    mu=_MEAN,
    ties=_SATURATED,
    certify=_BOX,
)
def m1_upper(m: Model[R], mu: R, w: R) -> Le:
    return Le(m.m1(mu, w), 1 / w)


@S21.claim(
    "as printed: m₂(μ, w) ≤ 1/w", w=Weight(), mu=_MEAN, counter_example={"w": "0.001", "mu": 10}
)
def m2_upper_printed(m: Model[R], mu: R, w: R) -> Le:
    return Le(m.m2(mu, w), 1 / w)


@S21.claim(
    "repaired: m₂(μ, w) ≤ 1/w²",
    w=Weight(Onset("ω", "1", "1")),
    mu=_MEAN,
    ties=_SATURATED,
    certify=_BOX,
)
def m2_upper(m: Model[R], mu: R, w: R) -> Le:
    return Le(m.m2(mu, w), 1 / w**2)


S22 = Result("S-22", "An integral ruled by its end point", uses=("A45",), page="moments/s22")

_FROM_4_LAMBDA = Decades(Formula("4Λ", lambda m: 4 * m.Lambda), 1000)


def _integral_against_end(m: Model[R], z: R, mu: R, constant: R | int) -> Le:
    def height(u: R) -> R:
        return (m.g(u) / m.phi(u)) ** 2 * m.phi(u - mu)

    return Le(m.integral(height, m.num(0), z), constant / z * height(z))


@S22.claim("(S-30), with its constant 8", z=_FROM_4_LAMBDA, mu=Span(0, 1000), points=225)
def end_point_rules(m: Model[R], z: R, mu: R) -> Le:
    return _integral_against_end(m, z, mu, 8)


@S22.claim(
    "(S-30), with a smaller constant C",
    z=_FROM_4_LAMBDA,
    mu=Span(0, 1000),
    C=Upper("C", "1.6", "2.8"),
    points=225,
)
def end_point_rules_sharply(m: Model[R], z: R, mu: R, C: R) -> Le:
    return _integral_against_end(m, z, mu, C)
