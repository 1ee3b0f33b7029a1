"""Section S-4.4: what dividing the weight by z does to functions of ζ(w).

Each onset depends on z and on ε or K₀, so a claim is declared for several settings. The rows give
the quasi-Cauchy onset, then the Laplace one.
"""

from ebmt.claims import (
    FAR,
    Among,
    Decades,
    Formula,
    Le,
    Lower,
    Model,
    Onset,
    R,
    Result,
    Size,
    Span,
    Upper,
    Weight,
)
from ebmt.model import absolute

_UNMOVED = "z = 1 leaves the weight as it is"
_ZETA = Formula("ζ(w)", lambda m, w: m.zeta(w))
_LEAST_MEAN = Formula("ζ(w)/1000", lambda m, w: m.zeta(w) / 1000)
_SIGNS = Among(-1, 1)


def T(m: Model[R], mu: R, w: R) -> R:
    """T_μ(w) of equation (S-23)."""
    return 1 + absolute(m.zeta(w) - absolute(mu)) / absolute(mu)


def G(m: Model[R], mu: R, w: R) -> R:
    """G_μ(w) of equation (S-26)."""
    return m.Phi_bar(m.zeta(w) - absolute(mu)) / w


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
    z=Size(1, "1e100"),
    ties=_UNMOVED,
    certify={"w": FAR},
)
def density_falls(m: Model[R], w: R, z: R) -> Le:
    return Le(_density_ratio(m, w, z), 1)


@S18.claim(
    "(S-24): Ḡ(ζ(w/z))/Ḡ(ζ(w)) ≤ 1",
    w=Weight(),
    z=Size(1, "1e100"),
    ties=_UNMOVED,
    certify={"w": FAR},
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
    S18.claim(
        f"(S-24): {name}(ζ(w/z))/{name}(ζ(w)) ≥ 1 − {eps}, for z ≤ {high}",
        w=Weight(Onset("ω₀", *onsets)),
        z=Size(1, high),
        eps=Among(eps),
        certify={"w": FAR},
    )(function)


def T_falls_little(m: Model[R], w: R, z: R, mu: R, sign: R, d: R) -> Le:
    return Le(d, T(m, sign * mu, w / z) / T(m, sign * mu, w))


def T_grows_little(m: Model[R], w: R, z: R, mu: R, sign: R, d: R) -> Le:
    return Le(T(m, sign * mu, w / z) / T(m, sign * mu, w), d)


# Whatever ω₀(z, 1/2) is, the `given` condition holds below it, and that keeps z under exp(ζ²).
# One pair d₁, d₂ serves every K.
for name, relation, d in [
    ("≥ d₁", T_falls_little, Lower("d₁", cauchy="0.7", laplace="0.65")),
    ("≤ d₂", T_grows_little, Upper("d₂", cauchy="1.6", laplace="1.9")),
]:
    S18.claim(
        f"(S-25): T_μ(w/z)/T_μ(w) {name}, for every K ≤ 1000",
        w=Weight(),
        z=Size(1, Formula("exp(ζ(w)²)", lambda m, w: m.exp(m.zeta(w) ** 2))),
        mu=Span(_LEAST_MEAN, 1000, centre=_ZETA),
        sign=_SIGNS,
        given=Formula("g(ζ(w/z)) ≥ g(ζ(w))/2", lambda m, w, z: _density_ratio(m, w, z) - 0.5),
        points=20000,
        d=d,
        certify={"w": FAR, "mu": Decades(_LEAST_MEAN, 40)},
    )(relation)


S19 = Result(
    "S-19",
    "G grows like a power of 1/w",
    uses=("S-18", "S-40", "A45"),
    page="thresholds/s19",
)


def G_grows(m: Model[R], w: R, z: R, K: R, mu: R, sign: R) -> Le:
    return Le(z ** (1 / (2 * K)) * G(m, sign * mu, w), G(m, sign * mu, w / z))


for most, high, *onsets in [
    (2, 10, "0.04", "0.035"),
    (8, 1000, "1e-9", "1e-20"),
    (100, 10**9, "1e-135", "1e-2400"),
]:
    S19.claim(
        f"(S-27): G_μ(w/z) ≥ z^(1/(2K))·G_μ(w), for K ≤ {most} and z ≤ {high:,}",
        w=Weight(Onset("ω₀", *onsets)),
        z=Size(1, high),
        K=Size(1, most),
        mu=Span(Formula("ζ(w)/K", lambda m, w, K: m.zeta(w) / K), 1000, centre=_ZETA),
        sign=_SIGNS,
        ties=_UNMOVED,
        points=5000,
    )(G_grows)
