"""Section S-4.4: what dividing the weight by z does to functions of ζ(w).

Each onset depends on z and on ε or K₀, so a claim is declared for several settings. The rows give
the quasi-Cauchy onset, then the Laplace one.
"""

from typing import Any

from ebmt.claims import (
    INF,
    Among,
    Claim,
    Cut,
    Formula,
    Le,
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
from ebmt.lemmas.values.assumptions import HALF_LINE, g_decreasing, g_positive, ratio_increasing
from ebmt.model import absolute

_UNMOVED = "z = 1 leaves the weight as it is"
_ZETA = Formula("ζ(w)", lambda m, w: m.zeta(w))
_SIGNS = Among(-1, 1)
_ANY_Z = Size(1, Cut("1e100"))


def T(m: Model[R], mu: R, w: R) -> R:
    """T_μ(w) of equation (S-23)."""
    return 1 + absolute(m.zeta(w) - absolute(mu)) / absolute(mu)


def G(m: Model[R], mu: R, w: R) -> R:
    """G_μ(w) of equation (S-26)."""
    return m.Phi_bar(m.zeta(w) - absolute(mu)) / w


def climb(m: Model[R], w: R) -> R:
    """D(w): the slope of log(g/φ) at ζ(w)."""
    return m.zeta(w) + m.log_g_slope(m.zeta(w))


S18 = Result(
    "S-18",
    "g(ζ), Ḡ(ζ) and T vary slowly with the weight",
    uses=("S-8", "S-14", "A44", "A45"),
    page="thresholds/s18",
)


def _density_ratio(m: Model[R], w: R, z: R) -> R:
    return m.g(m.zeta(w / z)) / m.g(m.zeta(w))


def _tail_ratio(m: Model[R], w: R, z: R) -> R:
    return m.G_bar(m.zeta(w / z)) / m.G_bar(m.zeta(w))


@S18.claim(
    "(S-24): g(ζ(w/z))/g(ζ(w)) ≤ 1",
    w=Weight(),
    z=_ANY_Z,
    ties=_UNMOVED,
    by=Reduction("ζ grows with z, and g falls", ratio_increasing, g_decreasing),
)
def density_falls(m: Model[R], w: R, z: R) -> Le:
    return Le(_density_ratio(m, w, z), 1)


@S18.claim(
    "(S-24): Ḡ(ζ(w/z))/Ḡ(ζ(w)) ≤ 1",
    w=Weight(),
    z=_ANY_Z,
    ties=_UNMOVED,
    by=Reduction("ζ grows with z, and Ḡ falls", ratio_increasing, g_positive),
)
def tail_falls(m: Model[R], w: R, z: R) -> Le:
    return Le(_tail_ratio(m, w, z), 1)


def density_falls_little(m: Model[R], w: R, z: R, eps: R) -> Le:
    return Le(1 - eps, _density_ratio(m, w, z))


def tail_falls_little(m: Model[R], w: R, z: R, eps: R) -> Le:
    return Le(1 - eps, _tail_ratio(m, w, z))


for name, function, high, eps, *onsets in [
    ("g", density_falls_little, 10, "0.5", "1", "1"),
    ("g", density_falls_little, 10, "0.1", "1e-8", "1e-27"),
    ("g", density_falls_little, 1000, "0.01", "1e-320", "1e-28000"),
    ("Ḡ", tail_falls_little, 10, "0.5", "1", "1"),
    ("Ḡ", tail_falls_little, 10, "0.1", "4e-4", "1e-27"),
    ("Ḡ", tail_falls_little, 1000, "0.01", "1e-160", "1e-28000"),
]:
    common: dict[str, Any] = {"w": Weight(Onset("ω₀", *onsets)), "eps": Among(eps)}
    bound = f"(S-24): {name}(ζ(w/z))/{name}(ζ(w)) ≥ 1 − {eps}"
    top = S18.claim(f"{bound}, at z = {high}", step=True, z=Among(high), certify={}, **common)(
        function
    )
    S18.claim(
        f"{bound}, for z ≤ {high}",
        **common,
        z=Size(1, high),
        by=Reduction("the ratio falls as z grows", top, ratio_increasing, g_decreasing, g_positive),
    )(function)


_STRETCH = Upper("d", cauchy="1.6", laplace="1.9", limit="1")


@S18.claim("g(d·ζ) < g(ζ)/2", step=True, w=Weight(), d=_STRETCH, certify={})
def stretch_halves_g(m: Model[R], w: R, d: R) -> Le:
    return Le(m.g(d * m.zeta(w)), m.g(m.zeta(w)) / 2)


def T_falls_little(m: Model[R], w: R, z: R, mu: R, sign: R, d: R) -> Le:
    return Le(d / (2 * d - 1), T(m, sign * mu, w / z) / T(m, sign * mu, w))


def T_grows_little(m: Model[R], w: R, z: R, mu: R, sign: R, d: R) -> Le:
    return Le(T(m, sign * mu, w / z) / T(m, sign * mu, w), d)


# Whatever ω₀(z, 1/2) is, the `given` condition holds below it, and that keeps z under exp(ζ²).
# One pair d₁, d₂ serves every K.
for name, relation in [("≥ d/(2d − 1)", T_falls_little), ("≤ d", T_grows_little)]:
    S18.claim(
        f"(S-25): T_μ(w/z)/T_μ(w) {name}, for K ≤ 1000",
        w=Weight(),
        z=Size(1, Formula("exp(ζ(w)²)", lambda m, w: m.exp(m.zeta(w) ** 2))),
        mu=Span(Formula("ζ(w)/1000", lambda m, w: m.zeta(w) / 1000), INF, centre=_ZETA),
        sign=_SIGNS,
        given=Formula("g(ζ(w/z)) ≥ g(ζ(w))/2", lambda m, w, z: _density_ratio(m, w, z) - 0.5),
        points=20000,
        d=_STRETCH,
        by=Reduction(
            "the ratio is set by ζ(w/z)/ζ(w) ≤ d", stretch_halves_g, g_decreasing, ratio_increasing
        ),
    )(relation)


S19 = Result(
    "S-19",
    "G grows like a power of 1/w",
    uses=("S-18", "S-40", "A45"),
    page="thresholds/s19",
)


def G_grows(m: Model[R], w: R, z: R, K: R, mu: R, sign: R) -> Le:
    return Le(z ** (1 / (2 * K)) * G(m, sign * mu, w), G(m, sign * mu, w / z))


def _hazard_bound(m: Model[R], y: R) -> R:
    """A convex function that lies above the normal hazard φ/Φ̄."""
    return (y + m.sqrt(y * y + 4)) / 2


@S19.claim("φ(y)/Φ̄(y) ≤ B(y) = (y + √(y² + 4))/2", step=True, y=HALF_LINE, certify={})
def hazard_below_convex(m: Model[R], y: R) -> Le:
    return Le(m.phi(y) / m.Phi_bar(y), _hazard_bound(m, y))


def G_is_steep(m: Model[R], v: R, z: R, K: R, onset: R) -> Le:
    """The slope of log G at the weight v, for the least mean that a way down to v allows."""
    x, least = m.zeta(v), m.zeta(m.minimum(z * v, onset)) / K
    return Le(_hazard_bound(m, x - least), (1 - 1 / (2 * K)) * (1 + v) * climb(m, v))


def _growth(most: int, high: str, onset: Onset) -> Claim:
    where = f"K ≤ {most} and z ≤ {high}"
    steep = S19.claim(
        f"B(ζ(v) − ζ(zv ∧ ω₀)/K) ≤ (1 − 1/(2K))(1 + v)·D(v), for {where}",
        step=True,
        v=Weight(onset),
        z=Among(high),
        K=Among(1, most),
        onset=onset,
        certify={},
    )(G_is_steep)
    return S19.claim(
        f"(S-27): G_μ(w/z) ≥ z^(1/(2K))·G_μ(w), for {where}",
        w=Weight(onset),
        z=Size(1, high),
        K=Size(1, most),
        mu=Span(Formula("ζ(w)/K", lambda m, w, K: m.zeta(w) / K), INF, centre=_ZETA),
        sign=_SIGNS,
        ties=_UNMOVED,
        points=5000,
        by=Reduction("bound the slope in log z, at μ = ζ/K", hazard_below_convex, steep),
    )(G_grows)


_growth(2, "10", Onset("ω₀", "0.02", "0.01"))
_growth(8, "1000", Onset("ω₀", "1e-9", "1e-20"))
_growth(100, "1e9", Onset("ω₀", "1e-135", "1e-2400"))
# Lemma S-31 needs a range of z that outweighs its constant.
FAR_ONSET = Onset("ω₀", "1e-125", "1e-125")
G_grows_far = _growth(8, "1e100", FAR_ONSET)
