"""Sections S-5.3 to S-5.5: m₁ and m₂ against the chance that a signal passes ζ."""

from ebmt.claims import (
    FAR,
    Box,
    Claim,
    Decades,
    Formula,
    Le,
    Level,
    Lower,
    Model,
    Onset,
    R,
    Result,
    Span,
    Tends,
    Upper,
    Weight,
)
from ebmt.lemmas.moments.basics import BOTH_SIGNS
from ebmt.lemmas.thresholds.variations import G, T
from ebmt.model import absolute

ZETA = Formula("ζ(w)", lambda m, w: m.zeta(w))
ZETA_OVER_K = Formula("ζ(w)/K", lambda m, w, K: m.zeta(w) / K)
_MU_0 = Formula("2Λ", lambda m: 2 * m.Lambda)
_FROM_MU_0 = Span(_MU_0, 1000, centre=ZETA)
_SMALL = Formula("1/ζ(w)", lambda m, w: 1 / m.zeta(w))
_ANY_WEIGHT = Weight(Onset("ω₀", "1", "1"))
_BOX: Box = {"w": ("1e-10", None), "mu": (None, 20)}


def light_tail_cost(m: Model[R], K: R) -> R:
    """What signals of size ζ/K add to a constant: exp(a²K/4) for Laplace(a), 1 for quasi-Cauchy."""
    return m.exp((2 - m.slab.kappa) * m.Lambda**2 * K / 4)


S24 = Result(
    "S-24",
    "Upper bounds on m₁",
    uses=("S-20", "S-21", "S-40", "A44", "A45", "A47"),
    page="moments/s24",
)


@S24.claim(
    "m₁(μ, w) ≤ C·Φ̄(ζ − |μ|)·T_μ(w)/w",
    w=_ANY_WEIGHT,
    mu=_FROM_MU_0,
    C=Upper("C", "1.3", "2.5"),
    certify=_BOX,
)
def m1_upper(m: Model[R], mu: R, w: R, C: R) -> Le:
    return Le(m.m1(mu, w), C * G(m, mu, w) * T(m, mu, w))


@S24.claim(
    "m₁(μ, w) ≤ C·ζ²·Φ̄(ζ − μ)/w",
    w=_ANY_WEIGHT,
    mu=_FROM_MU_0,
    C=Upper("C", "0.27", "0.3"),
    certify=_BOX,
)
def m1_upper_plain(m: Model[R], mu: R, w: R, C: R) -> Le:
    return Le(m.m1(mu, w), C * m.zeta(w) ** 2 * G(m, mu, w))


@S24.claim(
    "m₁(±μ, w) ≤ (C/μ)·exp(−μ²/2 + μζ)",
    w=_ANY_WEIGHT,
    mu=Decades(_SMALL, _MU_0),
    sign=BOTH_SIGNS,
    C=Upper("C", "0.17", "0.047"),
    certify={"w": ("1e-10", None)},
)
def m1_upper_moderate(m: Model[R], mu: R, sign: R, w: R, C: R) -> Le:
    return Le(m.m1(sign * mu, w), C / mu * m.exp(mu * m.zeta(w) - mu**2 / 2))


@S24.claim(
    "|m₁(μ, w)| ≤ C·(1 + ζμ²)",
    w=_ANY_WEIGHT,
    mu=Span(Formula("−1/ζ(w)", lambda m, w: -1 / m.zeta(w)), _SMALL),
    C=Upper("C", "0.76", "0.93"),
    points=625,
    certify={"w": ("1e-10", None)},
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


@S25.claim(
    "m₁(μ, w) ≤ C(K)·Φ̄(ζ − |μ|)/w, with C(K) = C·K·exp((2 − κ)Λ²K/4)",
    K=Decades(1, 10000),
    w=_ANY_WEIGHT,
    mu=Span(ZETA_OVER_K, 1000),
    C=Upper("C", "2.2", "1.3"),
    certify={**_BOX, "K": (None, 4)},
)
def m1_upper_large(m: Model[R], mu: R, w: R, K: R, C: R) -> Le:
    return Le(m.m1(mu, w), C * K * light_tail_cost(m, K) * G(m, mu, w))


@S25.claim(
    "m₁(μ, w) ≤ C·Φ̄(ζ − |μ|)/w, for K = 4",
    w=_ANY_WEIGHT,
    mu=Span(Formula("ζ(w)/4", lambda m, w: m.zeta(w) / 4), 1000),
    C=Upper("C", "5.6", "6"),
    certify=_BOX,
)
def m1_upper_from_quarter(m: Model[R], mu: R, w: R, C: R) -> Le:
    return Le(m.m1(mu, w), C * G(m, mu, w))


S26 = Result("S-26", "An upper bound on m₂", uses=("S-22", "S-40", "A48"), page="moments/s26")


@S26.claim(
    "m₂(μ, w) ≤ C·Φ̄(ζ − |μ|)/w²",
    w=Weight(Onset("ω₀", "0.1", "0.1")),
    mu=Span(0, 1000, centre=ZETA),
    sign=BOTH_SIGNS,
    C=Upper("C", "5", "4.6"),
    certify=_BOX,
)
def m2_upper(m: Model[R], mu: R, sign: R, w: R, C: R) -> Le:
    return Le(m.m2(sign * mu, w), C * G(m, sign * mu, w) / w)


@S26.claim(
    "sharpness: w²·m₂(ζ, w) → 1/2 at the rate 1/ζ",
    w=Weight(),
    C=Upper("C", "0.5", "0.5"),
    points=129,
    certify={"w": ("1e-10", None)},
)
def m2_at_threshold(m: Model[R], w: R, C: R) -> Tends:
    zeta = m.zeta(w)
    return Tends(w**2 * m.m2(zeta, w), limit=0.5, rate=1 / zeta, constant=C)


S27 = Result(
    "S-27", "A lower bound on m₁", uses=("S-40", "A44", "A45", "A48", "A50"), page="moments/s27"
)

_FROM_M0 = Span(Upper("M₀", "2", "2"), 1000, centre=ZETA)


@S27.claim(
    "m₁(μ, w) ≥ C₁·Φ̄(ζ − μ)·T_μ(w)/w",
    w=_ANY_WEIGHT,
    mu=_FROM_M0,
    C=Lower("C₁", "0.4", "0.4"),
    certify=_BOX,
)
def m1_lower(m: Model[R], mu: R, w: R, C: R) -> Le:
    return Le(C * G(m, mu, w) * T(m, mu, w), m.m1(mu, w))


S28 = Result(
    "S-28",
    "The mean of the score controls its variance",
    label="Corollary S-28",
    uses=("S-26", "S-27"),
    page="moments/s27",
)


@S28.claim(
    "m₂(μ, w) ≤ C₂·m₁(μ, w)/w",
    w=Weight(Onset("ω₀", "0.5", "0.5")),
    mu=_FROM_M0,
    C=Upper("C₂", "1.25", "1.25"),
    points=841,
    certify=_BOX,
)
def m2_below_m1(m: Model[R], mu: R, w: R, C: R) -> Le:
    return Le(m.m2(mu, w), C * m.m1(mu, w) / w)


S29 = Result(
    "S-29", "A strong signal saturates m₁", uses=("S-20", "A48", "A50"), page="moments/s29"
)


def _saturates(m: Model[R], mu: R, w: R, eps: R) -> Le:
    """m₁ ≥ (1 − ε)/w, arranged so that a small ε is not lost beside 1."""
    return Le(1 - w * m.m1(mu, w), eps)


@S29.claim(
    "m₁(μ, w) ≥ (1 − ε)/w, for all ε and ρ",
    eps=Level(),
    rho=Decades("0.01", 100),
    w=Weight(
        Formula("ε^(A/(ρ ∧ 1)²)", lambda m, eps, rho, A: eps ** (A / m.minimum(rho, m.num(1)) ** 2))
    ),
    mu=Decades(
        Formula("(1 + ρ)ζ(w)", lambda m, w, rho: (1 + rho) * m.zeta(w)),
        Formula("1000ζ(w)", lambda m, w: 1000 * m.zeta(w)),
    ),
    A=Upper("A", "1", "1"),
    certify={**_BOX, "eps": ("0.01", "0.5"), "rho": ("0.5", 2)},
)
def m1_saturates(m: Model[R], mu: R, w: R, eps: R) -> Le:
    return _saturates(m, mu, w, eps)


def _saturation(eps: str, factor: str, rho: str, onset: Onset, box: Box) -> Claim:
    start = Formula(f"{factor}ζ(w)", lambda m, w: m.num(factor) * m.zeta(w))

    @S29.claim(
        f"m₁(μ, w) ≥ (1 − ε)/w, for ε = {eps} and ρ = {rho}",
        w=Weight(onset),
        mu=Span(start, 2000, centre=start),
        points=441,
        certify=box,
    )
    def m1_saturates_at(m: Model[R], mu: R, w: R) -> Le:
        return _saturates(m, mu, w, m.num(eps))

    return m1_saturates_at


_saturation("0.1", "1.5", "0.5", Onset("ω₀", "0.07", "0.05"), _BOX)
_saturation("0.01", "1.1", "0.1", Onset("ω₀", "1e-125", "1e-125"), {"w": FAR, "mu": (None, 45)})
