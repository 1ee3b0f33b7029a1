"""Sections S-4.1 and S-4.2: the order of ξ, χ and ζ, and their size."""

from ebmt.claims import ALMOST_ONE, Eq, Le, Model, Onset, R, Result, Tends, Upper, Weight
from ebmt.slabs import CAUCHY, LAPLACE

S11 = Result("S-11", "The three thresholds are ordered", uses=("S-9",), page="thresholds/s11")


@S11.claim("χ(w) ≤ ξ(w)", w=Weight(ALMOST_ONE))
def chi_below_xi(m: Model[R], w: R) -> Le:
    return Le(m.chi(w), m.xi(w))


@S11.claim("ξ(w) ≤ ζ(w)", w=Weight(ALMOST_ONE))
def xi_below_zeta(m: Model[R], w: R) -> Le:
    return Le(m.xi(w), m.zeta(w), gap=m.zeta_minus_xi(w))


@S11.claim("(S-8): ζ(w) = ξ(w/(1 + w))", w=Weight())
def zeta_from_xi(m: Model[R], w: R) -> Eq:
    return Eq(m.zeta(w), m.xi(w / (1 + w)))


S12 = Result("S-12", "The size of ξ", uses=("A44", "A45", "A50"), page="thresholds/s12")


def _xi_if_g_at(m: Model[R], u: R, x: R) -> R:
    """Solve φ(ξ) = u·g(ξ) for ξ, with g frozen at x."""
    return m.sqrt(-2 * m.log(u) - 2 * m.log(m.g(x)) - m.log(2 * m.pi))


@S12.claim("(S-9): lower bound on ξ(u)", u=Weight(Onset("ω₀", cauchy="1", laplace="1")))
def xi_lower(m: Model[R], u: R) -> Le:
    C = m.sqrt(2 * m.pi) * m.g(m.num(0))
    return Le(_xi_if_g_at(m, u, m.sqrt(-2 * m.log(C * u))), m.xi(u))


@S12.claim("(S-10): upper bound on ξ(u)", u=Weight(Onset("ω₀", cauchy="0.05", laplace="0.05")))
def xi_upper(m: Model[R], u: R) -> Le:
    return Le(m.xi(u), _xi_if_g_at(m, u, m.sqrt(-4 * m.log(u))))


@S12.claim("(S-11): sharper upper bound on ξ(u)", u=Weight(Onset("ω₀", "0.5", "0.04")))
def xi_sharper_upper(m: Model[R], u: R) -> Le:
    x = m.sqrt(-2 * m.log(u) + 5 * m.Lambda * m.sqrt(-m.log(u)))
    return Le(m.xi(u), _xi_if_g_at(m, u, x))


@S12.claim(
    "ξ(u)/√(2L) → 1 at the rate log(L)/L, L = log(1/u)",
    slabs=(CAUCHY,),
    u=Weight("0.01"),
    C=Upper("C", cauchy="0.9"),
)
def xi_limit_cauchy(m: Model[R], u: R, C: R) -> Tends:
    L = -m.log(u)
    return Tends(m.xi(u) / m.sqrt(2 * L), limit=1, rate=m.log(L) / L, constant=C)


@S12.claim(
    "ξ(u)/√(2L) → 1 at the rate 1/√L, L = log(1/u)",
    slabs=(LAPLACE,),
    u=Weight("0.01"),
    C=Upper("C", laplace="0.5"),
)
def xi_limit_laplace(m: Model[R], u: R, C: R) -> Tends:
    L = -m.log(u)
    return Tends(m.xi(u) / m.sqrt(2 * L), limit=1, rate=1 / m.sqrt(L), constant=C)
