"""Section S-3 and Proposition 3: ℓ- and q-values, and the formulas for the Laplace slab."""

from collections.abc import Callable

from ebmt.claims import (
    ALMOST_ONE,
    DEEPEST,
    INF,
    Among,
    Cut,
    Decades,
    Eq,
    Formula,
    Increasing,
    Le,
    Level,
    Model,
    R,
    Reduction,
    Result,
    Upper,
    Weight,
)
from ebmt.lemmas.integrals import convolution, convolved_tail
from ebmt.lemmas.values.assumptions import (
    FEW,
    HALF_LINE,
    LINE,
    g_is_the_convolution,
    ratio_increasing,
    tail_of_g,
    tail_ratio_increasing,
    tail_ratio_is_larger,
    tail_ratio_starts_at_one,
)
from ebmt.model import absolute
from ebmt.slabs import LAPLACE

INSIDE = Weight(ALMOST_ONE)
SOME_WEIGHTS = Among(0, DEEPEST, "1e-300", "1e-9", "0.01", "0.5", ALMOST_ONE, 1)


def marginal(m: Model[R], x: R, w: R) -> R:
    """Return the density of X under the prior."""
    return (1 - w) * m.phi(x) + w * m.g(x)


def _marginal_tail(m: Model[R], x: R, w: R) -> R:
    return (1 - w) * m.Phi_bar(absolute(x)) + w * m.G_bar(absolute(x))


# A value falls when the odds against it rise. The odds still move where the value rounds to 1,
# provided that its complement is not found by subtraction.
def _odds_against_l(m: Model[R], x: R, w: R) -> R:
    return w * m.g(x) / marginal(m, x, w) / m.l_value(x, w)


def _odds_against_q(m: Model[R], x: R, w: R) -> R:
    return w * m.G_bar(absolute(x)) / _marginal_tail(m, x, w) / m.q_value(x, w)


R1 = Result("R1", "Formulas for the Laplace slab", "Remark 1", page="values/laplace")
_RATE = Decades("0.001", 20)


def _laplace(m: Model[R], a: R) -> Callable[[R], R]:
    return lambda u: a / 2 * m.exp(-a * absolute(u))


def _term(m: Model[R], a: R, x: R) -> R:
    return m.exp(a * a / 2 + a * x) * m.Phi_bar(a + x)


@R1.claim("(S-7): γ(x) = (a/2)·exp(−a|x|)", slabs=(LAPLACE,), x=LINE)
def laplace_density(m: Model[R], x: R) -> Eq:
    return Eq(m.gamma(x), _laplace(m, m.Lambda)(x))


@R1.claim("the formula for g equals γ⋆φ", slabs=(LAPLACE,), a=_RATE, x=LINE, points=225)
def laplace_g(m: Model[R], a: R, x: R) -> Eq:
    return Eq(a / 2 * (_term(m, a, -x) + _term(m, a, x)), convolution(m, _laplace(m, a), x))


@R1.claim("the formula for g/φ equals (γ⋆φ)/φ", slabs=(LAPLACE,), a=_RATE, x=LINE, points=225)
def laplace_ratio(m: Model[R], a: R, x: R) -> Eq:
    mills = m.Phi_bar(a - x) / m.phi(a - x) + m.Phi_bar(a + x) / m.phi(a + x)
    return Eq(a / 2 * mills, convolution(m, _laplace(m, a), x) / m.phi(x))


@R1.claim("the formula for Ḡ equals γ⋆Φ̄", slabs=(LAPLACE,), a=_RATE, x=LINE, points=225)
def laplace_tail(m: Model[R], a: R, x: R) -> Eq:
    formula = (_term(m, a, -x) - _term(m, a, x)) / 2 + m.Phi_bar(x)
    return Eq(formula, convolved_tail(m, _laplace(m, a), x))


S6 = Result("S-6", "The formula for the q-value", uses=("A44",), page="values/lemma-s06")


@S6.claim(
    "P(|X| ≥ s given θ ≠ 0) = 2Ḡ(s)",
    s=HALF_LINE,
    points=FEW,
    by=Reduction("swap the two integrals", g_is_the_convolution, tail_of_g),
)
def signal_tail(m: Model[R], s: R) -> Eq:
    return Eq(2 * convolved_tail(m, m.gamma, s), 2 * m.G_bar(s))


@S6.claim(
    "q(x; w) = P(θ = 0 given |X| ≥ |x|)",
    x=LINE,
    w=SOME_WEIGHTS,
    points=170,
    by=Reduction("Bayes' rule", signal_tail),
)
def q_is_a_posterior_probability(m: Model[R], x: R, w: R) -> Eq:
    null = (1 - w) * m.Phi_bar(absolute(x))
    return Eq(m.q_value(x, w), null / (null + w * convolved_tail(m, m.gamma, absolute(x))))


S7 = Result("S-7", "ℓ and q fall as the weight rises", uses=("S-6",), page="values/lemma-s07")


# The odds below take 1 − ℓ from this formula, so they say nothing of ℓ without it.
@S7.claim("(13): ℓ = (1 − w)φ/((1 − w)φ + wg)", x=LINE, w=SOME_WEIGHTS)
def l_is_the_null_share(m: Model[R], x: R, w: R) -> Eq:
    return Eq(m.l_value(x, w), (1 - w) * m.phi(x) / marginal(m, x, w))


@S7.claim("ℓ falls with w: (1 − ℓ)/ℓ rises", x=LINE, w=INSIDE)
def l_falls_with_w(m: Model[R], x: R, w: R) -> Increasing:
    return Increasing(_odds_against_l(m, x, w), "w")


@S7.claim("q falls with w: (1 − q)/q rises", x=LINE, w=INSIDE)
def q_falls_with_w(m: Model[R], x: R, w: R) -> Increasing:
    return Increasing(_odds_against_q(m, x, w), "w")


@S7.claim("at the ends, ℓ = 1 − w", x=LINE, w=Among(0, 1))
def l_at_the_ends(m: Model[R], x: R, w: R) -> Eq:
    return Eq(m.l_value(x, w), 1 - w)


@S7.claim("at the ends, q = 1 − w", x=LINE, w=Among(0, 1))
def q_at_the_ends(m: Model[R], x: R, w: R) -> Eq:
    return Eq(m.q_value(x, w), 1 - w)


S8 = Result("S-8", "log Ḡ is Lipschitz", uses=("A44", "A46"), page="values/lemma-s08")
_HAZARD = Upper("C", cauchy="0.55", laplace="0.55")


@S8.claim("g(x)/Ḡ(x) ≤ C", x=HALF_LINE, C=_HAZARD, certify={})
def hazard_bounded(m: Model[R], x: R, C: R) -> Le:
    return Le(m.g(x) / m.G_bar(x), C)


@S8.claim(
    "|log Ḡ(x + h) − log Ḡ(x)| ≤ C·h",
    x=HALF_LINE,
    h=Decades(Cut("1e-6"), INF),
    C=_HAZARD,
    by=Reduction("the mean value theorem", hazard_bounded),
)
def log_tail_lipschitz(m: Model[R], x: R, h: R, C: R) -> Le:
    return Le(abs(m.log(m.G_bar(x + h) / m.G_bar(x))), C * h)


S9 = Result("S-9", "If g/φ increases, so does Ḡ/Φ̄", uses=("A44", "A48"), page="values/lemma-s09")
S9.claims += [tail_ratio_is_larger, tail_ratio_increasing, tail_ratio_starts_at_one]

S10 = Result(
    "S-10",
    "ℓ and q fall with |x|, and q ≤ ℓ",
    uses=("S-6", "S-9", "A48", "A49"),
    page="values/lemma-s10",
)
S10.claims.append(l_is_the_null_share)


@S10.claim("ℓ(−x; w) = ℓ(x; w)", x=HALF_LINE, w=Weight())
def l_symmetric(m: Model[R], x: R, w: R) -> Eq:
    return Eq(m.l_value(-x, w), m.l_value(x, w))


@S10.claim("q(−x; w) = q(x; w)", x=HALF_LINE, w=Weight())
def q_symmetric(m: Model[R], x: R, w: R) -> Eq:
    return Eq(m.q_value(-x, w), m.q_value(x, w))


@S10.claim(
    "ℓ falls with x ≥ 0: (1 − ℓ)/ℓ rises",
    x=HALF_LINE,
    w=INSIDE,
    by=Reduction("the odds are a multiple of g/φ", l_is_the_null_share, ratio_increasing),
)
def l_falls_with_x(m: Model[R], x: R, w: R) -> Increasing:
    return Increasing(_odds_against_l(m, x, w), "x")


@S10.claim(
    "q falls with x ≥ 0: (1 − q)/q rises",
    x=HALF_LINE,
    w=INSIDE,
    by=Reduction("the odds are a multiple of Ḡ/Φ̄", tail_ratio_increasing),
)
def q_falls_with_x(m: Model[R], x: R, w: R) -> Increasing:
    return Increasing(_odds_against_q(m, x, w), "x")


@S10.claim(
    "q(x; w) ≤ ℓ(x; w)",
    x=LINE,
    w=INSIDE,
    by=Reduction("the odds are the same multiple of the two ratios", tail_ratio_is_larger),
)
def q_below_l(m: Model[R], x: R, w: R) -> Le:
    cross = m.phi(x) * m.G_bar(absolute(x)) - m.Phi_bar(absolute(x)) * m.g(x)
    gap = w * (1 - w) * cross / (marginal(m, x, w) * _marginal_tail(m, x, w))
    return Le(m.q_value(x, w), m.l_value(x, w), gap)


@S10.claim("at the ends, q = ℓ", x=LINE, w=Among(0, 1))
def q_meets_l(m: Model[R], x: R, w: R) -> Eq:
    return Eq(m.q_value(x, w), m.l_value(x, w))


P3 = Result(
    "P3",
    "The chance of rejecting a null",
    "Proposition 3",
    uses=("S-10", "S-40"),
    page="values/p3",
)


def _phi_over_g(m: Model[R], x: float) -> R:
    return m.phi(m.num(x)) / m.g(m.num(x))


@P3.claim(
    "ℓ = t at x = ξ(r(w, t)), so that P₀(ℓ ≤ t) = 2Φ̄(ξ(r))",
    t=Level(),
    w=INSIDE,
    given=Formula("r ≤ (φ/g)(0)", lambda m, w, t: _phi_over_g(m, 0) - m.r(w, t)),
)
def l_threshold(m: Model[R], t: R, w: R) -> Eq:
    return Eq(m.l_value(m.xi(m.r(w, t)), w), t)


@P3.claim("(59): P₀(ℓ ≤ t) ≤ 2r·g(ξ(r))/ξ(r), for r = s·(φ/g)(0)", s=Weight(ALMOST_ONE), certify={})
def l_size_upper(m: Model[R], s: R) -> Le:
    r = s * _phi_over_g(m, 0)
    xi = m.xi(r)
    return Le(2 * m.Phi_bar(xi), 2 * r * m.g(xi) / xi)


@P3.claim("(60): r·g(ξ(r))/ξ(r) ≤ P₀(ℓ ≤ t), for r = s·(φ/g)(1)", s=Weight(), certify={})
def l_size_lower(m: Model[R], s: R) -> Le:
    r = s * _phi_over_g(m, 1)
    xi = m.xi(r)
    return Le(r * m.g(xi) / xi, 2 * m.Phi_bar(xi))


@P3.claim(
    "q = t at x = χ(r(w, t)), so that P₀(q ≤ t) = 2Φ̄(χ(r))",
    t=Level(),
    w=INSIDE,
    given=Formula("r ≤ 1", lambda m, w, t: 1 - m.r(w, t)),
)
def q_threshold(m: Model[R], t: R, w: R) -> Eq:
    return Eq(m.q_value(m.chi(m.r(w, t)), w), t)


@P3.claim("(61): P₀(q ≤ t) = 2r·Ḡ(χ(r))", r=Weight())
def q_size(m: Model[R], r: R) -> Eq:
    chi = m.chi(r)
    return Eq(2 * m.Phi_bar(chi), 2 * r * m.G_bar(chi))
