"""Section S-5.5: lower bounds on m₁."""

from ebmt.claims import (
    INF,
    Among,
    Cut,
    Decades,
    Formula,
    Le,
    Level,
    Lower,
    Model,
    Onset,
    R,
    Reduction,
    Result,
    Span,
    Upper,
    Weight,
)
from ebmt.lemmas.moments.basics import c1, m1_increases, score_lower
from ebmt.lemmas.moments.upper import ANY_WEIGHT, BOX, ZETA, mills
from ebmt.lemmas.thresholds.variations import G, T, climb
from ebmt.lemmas.tools.inequalities import tail_upper
from ebmt.lemmas.values.assumptions import g_decreasing, ratio_increasing

S27 = Result(
    "S-27", "A lower bound on m₁", uses=("S-40", "A44", "A45", "A48", "A50"), page="moments/s27"
)

M0, LEAST_SHARE = Upper("M₀", "3", "3"), Lower("C₁", "0.2", "0.2")
_FROM_M0, _FROM_TWO = Span(M0, INF, centre=ZETA), Span(Upper("M₀", "2", "2"), INF, centre=ZETA)
_SPARSE = Weight(Onset("ω₀", "0.02", "0.02"))


@S27.claim(
    "C₁ ≤ ((1 − exp(−2M₀ζ))/2 − kw/Φ̄(ζ − M₀)) ∧ (1/4 − kw), k = 1/2 + 1/c₁",
    step=True,
    w=_SPARSE,
    M=M0,
    C=LEAST_SHARE,
    certify={},
)
def lower_constant(m: Model[R], w: R, M: R, C: R) -> Le:
    zeta, loss = m.zeta(w), (0.5 + 1 / c1(m)) * w
    below = (1 - m.exp(-2 * M * zeta)) / 2 - loss / m.Phi_bar(zeta - M)
    return Le(C, m.minimum(below, 0.25 - loss))


@S27.claim(
    "m₁(μ, w) ≥ C₁·Φ̄(ζ − μ)·T_μ(w)/w",
    w=_SPARSE,
    mu=_FROM_M0,
    C=LEAST_SHARE,
    by=Reduction(
        "up to ζ the score is above g/(2φ) − k",
        score_lower,
        ratio_increasing,
        g_decreasing,
        tail_upper,
        lower_constant,
    ),
)
def m1_lower(m: Model[R], mu: R, w: R, C: R) -> Le:
    return Le(C * G(m, mu, w) * T(m, mu, w), m.m1(mu, w))


S27.claim(
    "sharpness: the same with bolder constants",
    w=ANY_WEIGHT,
    mu=_FROM_TWO,
    C=Lower("C₁", "0.4", "0.4"),
    certify=BOX,
)(m1_lower.function)


S28 = Result(
    "S-28",
    "The mean of the score controls its variance",
    label="Corollary S-28",
    uses=("S-26", "S-27"),
    page="moments/s27",
)
_VARIANCE, _FAIRLY_SPARSE = Upper("C₂", "1.5", "1.5"), Weight(Onset("ω₀", "0.04", "0.04"))


@S28.claim(
    "(w/c₁)(C₂ + w/c₁) ≤ (C₂ − 1)·Φ̄(ζ − M₀)/2",
    step=True,
    w=_FAIRLY_SPARSE,
    M=M0,
    C=_VARIANCE,
    certify={},
)
def variance_constant(m: Model[R], w: R, M: R, C: R) -> Le:
    dip = w / c1(m)
    return Le(dip * (C + dip), (C - 1) * m.Phi_bar(m.zeta(w) - M) / 2)


@S28.claim(
    "m₂(μ, w) ≤ C₂·m₁(μ, w)/w",
    w=_FAIRLY_SPARSE,
    mu=_FROM_M0,
    C=_VARIANCE,
    points=841,
    by=Reduction("only a negative score can break it", score_lower, variance_constant),
)
def m2_below_m1(m: Model[R], mu: R, w: R, C: R) -> Le:
    return Le(m.m2(mu, w), C * m.m1(mu, w) / w)


S28.claim(
    "sharpness: the same with bolder constants",
    w=Weight(Onset("ω₀", "0.5", "0.5")),
    mu=_FROM_TWO,
    C=Upper("C₂", "1.25", "1.25"),
    points=841,
    certify={"w": ("1e-4", None), "mu": (None, 10)},
)(m2_below_m1.function)


S29 = Result(
    "S-29", "A strong signal saturates m₁", uses=("S-20", "A48", "A50"), page="moments/s29"
)


def m1_saturates(m: Model[R], mu: R, w: R, eps: R) -> Le:
    """m₁ ≥ (1 − ε)/w, arranged so that a small ε is not lost beside 1."""
    return Le(1 - w * m.m1(mu, w), eps)


def _onset(m: Model[R], eps: R, rho: R) -> R:
    return (eps * m.g(m.num(0)) / m.phi(m.num(0))) ** (1 / m.minimum(rho, m.num(1)) ** 2)


_WEAKEST = Formula("(1 + ρ)ζ(w)", lambda m, w, rho: (1 + rho) * m.zeta(w))
_STRONG = Span(_WEAKEST, Cut("100000"), centre=_WEAKEST)
_TANGENT = "log(g/φ) lies above its tangent at ζ"


@S29.claim("2·log(1/w) ≤ ζ² − (log g)′(ζ)²", step=True, w=Weight(), certify={})
def chernoff_exponent(m: Model[R], w: R) -> Le:
    zeta = m.zeta(w)
    return Le(-2 * m.log(w), zeta**2 - m.log_g_slope(zeta) ** 2)


S29.claim(
    "m₁(μ, w) ≥ (1 − ε)/w, with ω₀ a formula in ε and ρ",
    eps=Level(Cut("1e-9")),
    rho=Decades(Cut("0.01"), Cut("100")),
    w=Weight(Formula("(ε·g(0)/φ(0))^(1/(ρ ∧ 1)²)", _onset)),
    mu=_STRONG,
    by=Reduction(_TANGENT, ratio_increasing, m1_increases, chernoff_exponent),
)(m1_saturates)


def shortfall_bound(m: Model[R], w: R, rho: R, eps: R) -> Le:
    lead, highest = rho * m.zeta(w), 1 / (1 + w * m.beta(m.num(0)))
    return Le(highest * m.Phi_bar(lead) + m.phi(lead) * mills(m, climb(m, w) - lead), eps)


for eps, rho, onset in [("0.1", "0.5", "0.02"), ("0.01", "0.1", "1e-125")]:
    where, small = f"for ε = {eps} and ρ = {rho}", Weight(Onset("ω₀", onset, onset))
    bound = S29.claim(
        f"Φ̄(ρζ)/(1 + wβ(0)) + φ(ρζ)·(Φ̄/φ)(D − ρζ) ≤ ε, {where}",
        step=True,
        eps=Among(eps),
        rho=Among(rho),
        w=small,
        certify={},
    )(shortfall_bound)
    S29.claim(
        f"m₁(μ, w) ≥ (1 − ε)/w, {where}",
        eps=Among(eps),
        rho=Among(rho),
        w=small,
        mu=_STRONG,
        points=441,
        by=Reduction(_TANGENT, ratio_increasing, m1_increases, bound),
    )(m1_saturates)
