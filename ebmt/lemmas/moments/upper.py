"""Sections S-5.3 and S-5.4: upper bounds on m₁ and m₂, by the chance that a signal passes ζ."""

from ebmt.claims import (
    INF,
    Box,
    Cut,
    Decades,
    Formula,
    Le,
    Model,
    Onset,
    R,
    Reduction,
    Result,
    Span,
    Tends,
    Upper,
    Weight,
)
from ebmt.lemmas.moments.basics import BOTH_SIGNS, c1, m1_increases, m_tilde_increases, score_lower
from ebmt.lemmas.thresholds.variations import G, T, climb
from ebmt.lemmas.values.assumptions import (
    HALF_LINE,
    HEIGHT,
    g_decreasing,
    no_heavier_than_cauchy,
    ratio_increasing,
    slope_bounded,
)
from ebmt.model import absolute
from ebmt.slabs import CAUCHY, LAPLACE

ZETA = Formula("ζ(w)", lambda m, w: m.zeta(w))
ZETA_OVER_K = Formula("ζ(w)/K", lambda m, w, K: m.zeta(w) / K)
ANY_WEIGHT = Weight(Onset("ω₀", "1", "1"))
BOX: Box = {"w": ("1e-10", None), "mu": (None, 20)}
_MU_0 = Formula("2Λ", lambda m: 2 * m.Lambda)
_FROM_MU_0 = Span(_MU_0, INF, centre=ZETA)
_SMALL = Formula("1/ζ(w)", lambda m, w: 1 / m.zeta(w))
_PEAK_HAZARD = "0.8"  # just above the normal hazard at 0, which is √(2/π)


def mills(m: Model[R], y: R) -> R:
    return m.Phi_bar(y) / m.phi(y)


S24 = Result(
    "S-24",
    "Upper bounds on m₁",
    uses=("S-20", "S-21", "S-40", "A44", "A45", "A47"),
    page="moments/s24",
)
LARGE = Upper("C", "2.1", "2.7")


@S24.claim("φ(y)/Φ̄(y) ≤ y + 0.8", step=True, y=HALF_LINE, certify={})
def hazard_below_line(m: Model[R], y: R) -> Le:
    return Le(1 / mills(m, y), y + m.num(_PEAK_HAZARD))


_CEILING = "the score is below (g/φ)/(w·(g/φ)(ζ)) and below 1/w"
_CEILING_USES = ratio_increasing, slope_bounded, hazard_below_line


@S24.claim("2 ∨ (1 + 0.8/Λ) ≤ C", step=True, C=LARGE, certify={})
def large_constant(m: Model[R], C: R) -> Le:
    return Le(m.maximum(m.num(2), 1 + m.num(_PEAK_HAZARD) / m.Lambda), C)


@S24.claim(
    "m₁(μ, w) ≤ C·Φ̄(ζ − |μ|)·T_μ(w)/w",
    w=ANY_WEIGHT,
    mu=_FROM_MU_0,
    C=LARGE,
    by=Reduction(_CEILING, *_CEILING_USES, large_constant),
)
def m1_upper(m: Model[R], mu: R, w: R, C: R) -> Le:
    return Le(m.m1(mu, w), C * G(m, mu, w) * T(m, mu, w))


_PLAIN = Upper("C", "0.38", "1.15")


@S24.claim("1 + ((ζ − 2Λ)₊ + 0.8)/Λ ≤ C·ζ²", step=True, w=ANY_WEIGHT, C=_PLAIN, certify={})
def plain_constant(m: Model[R], w: R, C: R) -> Le:
    distance = m.maximum(m.zeta(w) - 2 * m.Lambda, m.num(0))
    return Le(1 + (distance + m.num(_PEAK_HAZARD)) / m.Lambda, C * m.zeta(w) ** 2)


@S24.claim(
    "m₁(μ, w) ≤ C·ζ²·Φ̄(ζ − μ)/w",
    w=ANY_WEIGHT,
    mu=_FROM_MU_0,
    C=_PLAIN,
    by=Reduction(_CEILING, *_CEILING_USES, plain_constant),
)
def m1_upper_plain(m: Model[R], mu: R, w: R, C: R) -> Le:
    return Le(m.m1(mu, w), C * m.zeta(w) ** 2 * G(m, mu, w))


_MODERATE = Upper("C", "0.55", "0.25")


@S24.claim("g(0) + 2Λ·g(ζ)·(Φ̄/φ)(ζ − 2Λ) ≤ C", step=True, w=ANY_WEIGHT, C=_MODERATE, certify={})
def moderate_constant(m: Model[R], w: R, C: R) -> Le:
    zeta, mu = m.zeta(w), 2 * m.Lambda
    return Le(m.g(m.num(0)) + mu * m.g(zeta) * mills(m, zeta - mu), C)


@S24.claim(
    "m₁(±μ, w) ≤ (C/μ)·exp(−μ²/2 + μζ)",
    w=ANY_WEIGHT,
    mu=Decades(_SMALL, _MU_0),
    sign=BOTH_SIGNS,
    C=_MODERATE,
    by=Reduction("the score is below g/φ and below 1/w", g_decreasing, moderate_constant),
)
def m1_upper_moderate(m: Model[R], mu: R, sign: R, w: R, C: R) -> Le:
    return Le(m.m1(sign * mu, w), C / mu * m.exp(mu * m.zeta(w) - mu**2 / 2))


_FAINT = Upper("C", "0.95", "1.35")


@S24.claim(
    "1/(2c₁) + 1.09·A·ζ + ζ²·exp(1/(2ζ²))·Φ̄(ζ − 1/ζ)/w ≤ C·ζ",
    step=True,
    w=ANY_WEIGHT,
    A=HEIGHT,
    C=_FAINT,
    certify={},
)
def faint_constant(m: Model[R], w: R, A: R, C: R) -> Le:
    zeta = m.zeta(w)
    inside = m.num("1.09") * A * zeta  # 2(cosh 1 − 1) = 1.086
    outside = zeta**2 * m.exp(1 / (2 * zeta**2)) * m.Phi_bar(zeta - 1 / zeta) / w
    return Le(1 / (2 * c1(m)) + inside + outside, C * zeta)


@S24.claim(
    "m₁(±μ, w) + m̃(w) ≤ C·ζμ², for μ = b/ζ",
    w=ANY_WEIGHT,
    b=Decades(Cut("0.01"), 1),
    sign=BOTH_SIGNS,
    C=_FAINT,
    points=625,
    by=Reduction("bound cosh(μx) − 1", score_lower, no_heavier_than_cauchy, faint_constant),
)
def m1_above_null(m: Model[R], b: R, sign: R, w: R, C: R) -> Le:
    mu = sign * b / m.zeta(w)
    return Le(m.m1(mu, w) + m.m_tilde(w), C * m.zeta(w) * mu**2)


@S24.claim("m̃(1) ≤ C", step=True, C=_FAINT, certify={})
def null_constant(m: Model[R], C: R) -> Le:
    return Le(m.m_tilde(m.num(1)), C)


@S24.claim(
    "|m₁(μ, w)| ≤ C·(1 + ζμ²)",
    w=ANY_WEIGHT,
    mu=Span(Formula("−1/ζ(w)", lambda m, w: -1 / m.zeta(w)), _SMALL),
    C=_FAINT,
    points=625,
    by=Reduction("m₁ ≥ −m̃(1)", m1_above_null, m1_increases, m_tilde_increases, null_constant),
)
def m1_upper_small(m: Model[R], mu: R, w: R, C: R) -> Le:
    return Le(absolute(m.m1(mu, w)), C * (1 + m.zeta(w) * mu**2))


@S24.claim(
    "sharpness: w·m₁(ζ, w) → 1/2 at the rate 1/ζ³",
    w=Weight(),
    C=Upper("C", "2.1", "2.4"),
    points=129,
    certify={"w": ("1e-10", None)},
)
def m1_at_threshold(m: Model[R], w: R, C: R) -> Tends:
    zeta = m.zeta(w)
    return Tends(w * m.m1(zeta, w), limit=0.5, rate=1 / zeta**3, constant=C)


S25 = Result(
    "S-25",
    "An upper bound on m₁ for signals of the order of ζ",
    label="Corollary S-25",
    uses=("S-21", "S-24"),
    page="moments/s25",
)
_ANY_K = Decades(1, Cut("10000"))
_EVERY_K = Upper("C′", "19", "5.7")


def light_tail_cost(m: Model[R], K: R) -> R:
    """exp(Λ²K/4): the most that signals of size ζ/K can lose to an exponential tail."""
    return m.exp(m.Lambda**2 * K / 4)


@S25.claim(
    "2C ∨ (2 + 3.2Λ + 8Λ²) ≤ C′, with the C of Lemma S-24",
    step=True,
    C=LARGE,
    bound=_EVERY_K,
    certify={},
)
def constant_for_every_K(m: Model[R], C: R, bound: R) -> Le:
    faint = 2 + 4 * m.num(_PEAK_HAZARD) * m.Lambda + 8 * m.Lambda**2
    return Le(m.maximum(2 * C, faint), bound)


@S25.claim(
    "m₁(μ, w) ≤ C(K)·Φ̄(ζ − |μ|)/w, with C(K) = C′·K²·exp(Λ²K/4)",
    K=_ANY_K,
    w=ANY_WEIGHT,
    mu=Span(ZETA_OVER_K, INF),
    C=_EVERY_K,
    by=Reduction("below 2Λ, bound g by (45)", m1_upper, *_CEILING_USES, constant_for_every_K),
)
def m1_upper_large(m: Model[R], mu: R, w: R, K: R, C: R) -> Le:
    return Le(m.m1(mu, w), C * K**2 * light_tail_cost(m, K) * G(m, mu, w))


@S25.claim(
    "sharpness: C(K) = C·K is enough",
    slabs=(CAUCHY,),
    K=_ANY_K,
    w=ANY_WEIGHT,
    mu=Span(ZETA_OVER_K, INF),
    C=Upper("C", cauchy="2.2"),
    certify={**BOX, "K": (2, 4)},
)
def m1_upper_large_cauchy(m: Model[R], mu: R, w: R, K: R, C: R) -> Le:
    return Le(m.m1(mu, w), C * K * G(m, mu, w))


@S25.claim(
    "sharpness: C(K) = C·K·exp(a²K/4) is enough",
    slabs=(LAPLACE,),
    K=_ANY_K,
    w=ANY_WEIGHT,
    mu=Span(ZETA_OVER_K, INF),
    C=Upper("C", laplace="1.3"),
    certify={**BOX, "K": (2, 4)},
)
def m1_upper_large_laplace(m: Model[R], mu: R, w: R, K: R, C: R) -> Le:
    return Le(m.m1(mu, w), C * K * light_tail_cost(m, K) * G(m, mu, w))


@S25.claim(
    "sharpness: C(4) = C is enough",
    w=ANY_WEIGHT,
    mu=Span(Formula("ζ(w)/4", lambda m, w: m.zeta(w) / 4), INF),
    C=Upper("C", "5.6", "6"),
    certify=BOX,
)
def m1_upper_from_quarter(m: Model[R], mu: R, w: R, C: R) -> Le:
    return Le(m.m1(mu, w), C * G(m, mu, w))


S26 = Result("S-26", "An upper bound on m₂", uses=("S-22", "S-40", "A48"), page="moments/s26")
_SPARSE, _SECOND = Weight(Onset("ω₀", "0.1", "0.1")), Upper("C", "5", "4.6")


@S26.claim("2 ∨ w²·m₂(0, w)/Φ̄(ζ) ≤ C", step=True, w=_SPARSE, C=_SECOND, certify={})
def m2_upper_null(m: Model[R], w: R, C: R) -> Le:
    zero = m.num(0)
    return Le(m.maximum(m.num(2), w * m.m2(zero, w) / G(m, zero, w)), C)


@S26.claim(
    "m₂(μ, w) ≤ C·Φ̄(ζ − |μ|)/w²",
    w=_SPARSE,
    mu=Span(0, INF, centre=ZETA),
    sign=BOTH_SIGNS,
    C=_SECOND,
    by=Reduction("μ = 0 is the worst case", m2_upper_null, ratio_increasing),
)
def m2_upper(m: Model[R], mu: R, sign: R, w: R, C: R) -> Le:
    return Le(m.m2(sign * mu, w), C * G(m, sign * mu, w) / w)


_HALF_WAY, _BELOW_TENTH = Upper("C", "1.15", "1.15"), Weight("0.1")


@S26.claim(
    "ζ·(2φ(0)/D ∨ ((w/c₁)² + Φ̄(ζ) + φ(0)/(2k))) ≤ C",
    step=True,
    w=_BELOW_TENTH,
    C=_HALF_WAY,
    certify={},
)
def half_way_constant(m: Model[R], w: R, C: R) -> Le:
    zeta, peak = m.zeta(w), m.phi(m.num(0))
    chord = m.log((1 + 1 / w) * (1 + 1 / c1(m))) / zeta
    excess = (w / c1(m)) ** 2 + m.Phi_bar(zeta) + peak / (2 * chord)
    return Le(zeta * m.maximum(2 * peak / climb(m, w), excess), C)


@S26.claim(
    "sharpness: w²·m₂(ζ, w) → 1/2 at the rate 1/ζ",
    w=_BELOW_TENTH,
    C=_HALF_WAY,
    points=129,
    by=Reduction("log(g/φ) is convex", ratio_increasing, score_lower, half_way_constant),
)
def m2_at_threshold(m: Model[R], w: R, C: R) -> Tends:
    zeta = m.zeta(w)
    return Tends(w**2 * m.m2(zeta, w), limit=0.5, rate=1 / zeta, constant=C)
