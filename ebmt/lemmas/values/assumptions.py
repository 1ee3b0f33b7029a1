"""Assumptions (44) to (51) on g, for each slab, and the convolutions that define g and Ḡ."""

from ebmt.claims import (
    INF,
    Decades,
    Decreasing,
    Eq,
    Formula,
    Increasing,
    Le,
    Lower,
    Model,
    R,
    Reduction,
    Result,
    Span,
    Tends,
    Upper,
)
from ebmt.lemmas.integrals import convolution
from ebmt.model import absolute
from ebmt.slabs import CAUCHY, LAPLACE

LINE = Span(-INF, INF)
HALF_LINE = Span(0, INF)
FROM_ONE = Decades(1, INF)
FEW = 65  # the first grid of a claim that integrates at every point


def _assumption(number: int, title: str, *uses: str) -> Result:
    return Result(f"A{number}", title, f"Assumption ({number})", uses, "values/assumptions")


A44 = _assumption(44, "g is a smooth, symmetric density")


@A44.claim("g = γ⋆φ", x=LINE, points=FEW)
def g_is_the_convolution(m: Model[R], x: R) -> Eq:
    # The posterior mean is x + (log g)′(x), which a steep slab takes far from x.
    return Eq(m.g(x), convolution(m, m.gamma, x, pull=m.log_g_slope(x)))


@A44.claim("g is positive", x=LINE)
def g_positive(m: Model[R], x: R) -> Le:
    return Le(0, m.g(x))


@A44.claim("g(−x) = g(x)", x=HALF_LINE)
def g_symmetric(m: Model[R], x: R) -> Eq:
    return Eq(m.g(-x), m.g(x))


@A44.claim("g is differentiable: g(x) = g(0)·exp ∫₀ˣ (log g)′", x=LINE, points=FEW)
def g_differentiable(m: Model[R], x: R) -> Eq:
    zero = m.num(0)
    return Eq(m.g(x), m.g(zero) * m.exp(m.integral(m.log_g_slope, zero, x)))


@A44.claim("Ḡ is the tail of g: Ḡ(x) = ∫ g over [x, x + 1] + Ḡ(x + 1)", x=LINE, points=FEW)
def tail_of_g(m: Model[R], x: R) -> Eq:
    return Eq(m.G_bar(x), m.integral(m.g, x, x + 1) + m.G_bar(x + 1))


@A44.claim("g is a density: ∫ g over [−x, x] + 2Ḡ(x) = 1", x=HALF_LINE, points=FEW)
def g_has_mass_one(m: Model[R], x: R) -> Eq:
    return Eq(m.integral(m.g, -x, m.num(0), x) + 2 * m.G_bar(x), 1)


@A44.claim("g decreases on [0, ∞)", x=HALF_LINE, certify={})
def g_decreasing(m: Model[R], x: R) -> Increasing:
    return Decreasing(m.g(x), "x")


A45 = _assumption(45, "log g is Lipschitz")


@A45.claim(
    "|(log g)′| ≤ 0.695, which is below √(π/2)",
    step=True,
    slabs=(CAUCHY,),
    x=HALF_LINE,
    certify={},
)
def slope_cauchy(m: Model[R], x: R) -> Le:
    return Le(abs(m.log_g_slope(x)), m.num("0.695"))


@A45.claim("−(log g)′ ≤ a", step=True, slabs=(LAPLACE,), x=LINE)
def slope_laplace(m: Model[R], x: R) -> Le:
    # g′ = a(g₋ − g₊), so the slope comes within a normal tail of a.
    return Le(-m.log_g_slope(x), m.Lambda, gap=2 * m.Lambda * m.g_minus(x) / m.g(x))


def _at_the_bound(m: Model[R], x: R) -> R:
    return m.num("1e-6") - absolute(absolute(m.log_g_slope(x)) / m.Lambda - 1)


@A45.claim(
    "|(log g)′| ≤ Λ",
    x=LINE,
    ties=Formula("the slope is Λ to six digits", _at_the_bound),
    by=Reduction("the slope is odd", g_symmetric, slope_cauchy, slope_laplace),
)
def slope_bounded(m: Model[R], x: R) -> Le:
    return Le(abs(m.log_g_slope(x)), m.Lambda)


A46 = _assumption(46, "The tail of g against its height")


@A46.claim(
    "c·g(y)·y^(κ−1) ≤ Ḡ(y)",
    y=FROM_ONE,
    c=Lower("c", cauchy="0.9", laplace="1.8"),
    certify={},
)
def tail_not_lighter(m: Model[R], y: R, c: R) -> Le:
    return Le(c * m.g(y) * y ** (m.slab.kappa - 1), m.G_bar(y))


@A46.claim(
    "Ḡ(y) ≤ C·g(y)·y^(κ−1)",
    y=FROM_ONE,
    C=Upper("C", cauchy="2.2", laplace="2.5"),
    certify={},
)
def tail_not_heavier(m: Model[R], y: R, C: R) -> Le:
    return Le(m.G_bar(y), C * m.g(y) * y ** (m.slab.kappa - 1))


A47 = _assumption(47, "g is no heavier than Cauchy")


HEIGHT = Upper("A", cauchy="0.5", laplace="0.75")


@A47.claim(
    "(1 + y²)·g(y) ≤ A",
    y=LINE,
    C=HEIGHT,
    certify={},
)
def no_heavier_than_cauchy(m: Model[R], y: R, C: R) -> Le:
    return Le((1 + y * y) * m.g(y), C)


A48 = _assumption(48, "The likelihood ratio g/φ increases")


@A48.claim(
    "g/φ increases on [0, ∞)",
    x=HALF_LINE,
    by=Reduction("g/φ is a mixture of the functions cosh(ux)", g_is_the_convolution),
)
def ratio_increasing(m: Model[R], x: R) -> Increasing:
    return Increasing(m.g(x) / m.phi(x), "x")


@A48.claim("(g/φ)(0) < 1", certify={})
def ratio_starts_below_one(m: Model[R]) -> Le:
    return Le(m.g(m.num(0)) / m.phi(m.num(0)), 1)


def _shifted_decay(m: Model[R], x: R) -> R:
    return m.exp(-(x - m.Lambda) * (x - m.Lambda) / 2)


@A48.claim(
    "φ/g → 0 at the rate exp(−(x − Λ)²/2)",
    x=HALF_LINE,
    C=Upper("C", cauchy="4.8", laplace="2.8"),
    certify={},
)
def ratio_limit(m: Model[R], x: R, C: R) -> Tends:
    return Tends(m.phi(x) / m.g(x), 0, rate=_shifted_decay(m, x), constant=C)


A49 = _assumption(49, "The tail ratio Ḡ/Φ̄ increases", "S-9")


@A49.claim("g/φ ≤ Ḡ/Φ̄, which therefore tends to ∞", x=HALF_LINE, certify={})
def tail_ratio_is_larger(m: Model[R], x: R) -> Le:
    return Le(m.g(x) / m.phi(x), m.G_bar(x) / m.Phi_bar(x))


@A49.claim(
    "Ḡ/Φ̄ increases on [0, ∞)",
    x=HALF_LINE,
    by=Reduction("its slope has the sign of Ḡ/Φ̄ − g/φ", tail_ratio_is_larger),
)
def tail_ratio_increasing(m: Model[R], x: R) -> Increasing:
    return Increasing(m.G_bar(x) / m.Phi_bar(x), "x")


@A49.claim("(Ḡ/Φ̄)(0) = 1")
def tail_ratio_starts_at_one(m: Model[R]) -> Eq:
    return Eq(m.G_bar(m.num(0)) / m.Phi_bar(m.num(0)), 1)


@A49.claim(
    "Φ̄/Ḡ → 0 at the rate exp(−(x − Λ)²/2)/(1 + x)",
    x=HALF_LINE,
    C=Upper("C", cauchy="2.4", laplace="1.3"),
    certify={},
)
def tail_ratio_limit(m: Model[R], x: R, C: R) -> Tends:
    return Tends(m.Phi_bar(x) / m.G_bar(x), 0, rate=_shifted_decay(m, x) / (1 + x), constant=C)


A50 = _assumption(50, "g is at least exponential", "A45")


@A50.claim(
    "g(0)·exp(−Λ|y|) ≤ g(y)",
    y=LINE,
    ties="the sides are equal at y = 0",
    by=Reduction("integrate (45) from 0", slope_bounded),
)
def g_at_least_exponential(m: Model[R], y: R) -> Le:
    return Le(m.g(m.num(0)) * m.exp(-m.Lambda * absolute(y)), m.g(y))


A51 = _assumption(51, "Ḡ is at least exponential", "A50")


@A51.claim(
    "c·exp(−Λy) ≤ Ḡ(y)",
    y=HALF_LINE,
    c=Lower("c", cauchy="0.45", laplace="0.45"),
    certify={},
)
def tail_at_least_exponential(m: Model[R], y: R, c: R) -> Le:
    return Le(c * m.exp(-m.Lambda * y), m.G_bar(y))
