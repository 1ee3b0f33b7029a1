"""Sections S-4.1 and S-4.2: the order of ξ, χ and ζ, and their size."""

from ebmt.claims import ALMOST_ONE, Eq, Le, Model, Onset, R, Result, Tends, Upper, Weight

S11 = Result("S-11", "The three thresholds are ordered", uses=("S-9",), page="thresholds/s11")


@S11.claim("χ(w) ≤ ξ(w)", w=Weight(ALMOST_ONE), certify={})
def chi_below_xi(m: Model[R], w: R) -> Le:
    return Le(m.chi(w), m.xi(w))


@S11.claim("ξ(w) ≤ ζ(w)", w=Weight(ALMOST_ONE), certify={})
def xi_below_zeta(m: Model[R], w: R) -> Le:
    return Le(m.xi(w), m.zeta(w), gap=m.zeta_minus_xi(w))


@S11.claim("(S-8): ζ(w) = ξ(w/(1 + w))", w=Weight())
def zeta_from_xi(m: Model[R], w: R) -> Eq:
    return Eq(m.zeta(w), m.xi(w / (1 + w)))


@S11.claim("(55): β(ζ(w)) = 1/w", w=Weight())
def zeta_solves_its_equation(m: Model[R], w: R) -> Eq:
    return Eq(m.beta(m.zeta(w)), 1 / w)


S12 = Result("S-12", "The size of ξ", uses=("A44", "A45", "A48", "A50"), page="thresholds/s12")


def _square_if_g_at(m: Model[R], u: R, x: R) -> R:
    """−2 log u − 2 log g(x): the part that every bound on ξ² and ζ² shares."""
    return -2 * m.log(u) - 2 * m.log(m.g(x))


def _xi_if_g_at(m: Model[R], u: R, x: R) -> R:
    """Solve φ(ξ) = u·g(ξ) for ξ, with g frozen at x."""
    return m.sqrt(_square_if_g_at(m, u, x) - m.log(2 * m.pi))


def _crude_square(m: Model[R], u: R, k: int) -> R:
    """−2 log u + kΛ√(−log u), which exceeds the square of a threshold for small u."""
    return -2 * m.log(u) + k * m.Lambda * m.sqrt(-m.log(u))


def _like_universal(m: Model[R], threshold: R, u: R, C: R) -> Tends:
    """threshold/√(2L) → 1, L = log(1/u). The slab's tail sets the rate."""
    L = -m.log(u)
    universal = m.sqrt(2 * L)
    return Tends(threshold / universal, limit=1, rate=-m.log(m.g(universal)) / L, constant=C)


_RATE = "at the rate log(1/g(√(2L)))/L"
_LIMIT = Upper("C", cauchy="0.55", laplace="0.55")


@S12.claim("(S-9): lower bound on ξ(u)", u=Weight(Onset("ω₀", cauchy="1", laplace="1")), certify={})
def xi_lower(m: Model[R], u: R) -> Le:
    C = m.sqrt(2 * m.pi) * m.g(m.num(0))
    return Le(_xi_if_g_at(m, u, m.sqrt(-2 * m.log(C * u))), m.xi(u))


@S12.claim(
    "(S-10): upper bound on ξ(u)",
    u=Weight(Onset("ω₀", cauchy="0.1", laplace="0.18")),
    certify={},
)
def xi_upper(m: Model[R], u: R) -> Le:
    return Le(m.xi(u), _xi_if_g_at(m, u, m.sqrt(-4 * m.log(u))))


@S12.claim("(S-11): sharper upper bound on ξ(u)", u=Weight(Onset("ω₀", "0.75", "0.15")), certify={})
def xi_sharper_upper(m: Model[R], u: R) -> Le:
    return Le(m.xi(u), _xi_if_g_at(m, u, m.sqrt(_crude_square(m, u, 5))))


@S12.claim(f"ξ(u)/√(2L) → 1 {_RATE}, L = log(1/u)", u=Weight("0.01"), C=_LIMIT, certify={})
def xi_limit(m: Model[R], u: R, C: R) -> Tends:
    return _like_universal(m, m.xi(u), u, C)


S13 = Result("S-13", "The size of χ", uses=("S-11", "S-12", "S-40", "A51"), page="thresholds/s13")


def _tail_from_above(m: Model[R], u: R) -> R:
    """u·Ḡ(Φ̄⁻¹(u)), which is at least Φ̄(χ(u))."""
    return u * m.G_bar(m.Phi_bar_inv(u))


# At u = 1 the bound is −∞.
@S13.claim("(S-13): lower bound on χ(u)", u=Weight(ALMOST_ONE), certify={})
def chi_lower(m: Model[R], u: R) -> Le:
    return Le(m.Phi_bar_inv(_tail_from_above(m, u)), m.chi(u))


@S13.claim(
    "(S-14): upper bound on χ(u)",
    u=Weight(Onset("ω₀", cauchy="1", laplace="1")),
    certify={},
)
def chi_upper(m: Model[R], u: R) -> Le:
    C = -2 * m.log(m.g(m.num(0))) - m.log(2 * m.pi)
    return Le(m.chi(u), m.Phi_bar_inv(u * m.G_bar(m.sqrt(_crude_square(m, u, 4) + C))))


@S13.claim(
    "(S-15): explicit lower bound on χ(u)",
    u=Weight(Onset("ω₀", cauchy="0.75", laplace="0.4")),
    C=Upper("C′", cauchy="2.7", laplace="2.25"),
    certify={},
)
def chi_explicit_lower(m: Model[R], u: R, C: R) -> Le:
    return Le(m.sqrt(-2 * m.log(_tail_from_above(m, u)) - m.log(-m.log(u)) - C), m.chi(u))


S14 = Result("S-14", "The size of ζ", uses=("S-11", "S-12"), page="thresholds/s14")

# The lemma has one C. A larger C weakens each bound, so the largest of these serves all
# three, for w ≤ 1/C.
_EVERY_WEIGHT = Weight(Onset("ω₀", cauchy="1", laplace="1"))


@S14.claim(
    "(S-16): lower bound on ζ(w)",
    w=_EVERY_WEIGHT,
    C=Upper("C", "0.075", "0.12"),
    certify={},
)
def zeta_lower(m: Model[R], w: R, C: R) -> Le:
    return Le(_xi_if_g_at(m, w, m.sqrt(-2 * m.log(C * w))), m.zeta(w))


@S14.claim("(S-17): upper bound on ζ(w)", w=_EVERY_WEIGHT, C=Upper("C", "1.6", "0.75"), certify={})
def zeta_upper(m: Model[R], w: R, C: R) -> Le:
    return Le(m.zeta(w), m.sqrt(_square_if_g_at(m, w, m.sqrt(-5 * m.log(w))) + C))


@S14.claim(
    "(S-18): sharper upper bound on ζ(w)",
    w=_EVERY_WEIGHT,
    C=Upper("C", "1.6", "0.75"),
    certify={},
)
def zeta_sharper_upper(m: Model[R], w: R, C: R) -> Le:
    return Le(m.zeta(w), m.sqrt(_square_if_g_at(m, w, m.sqrt(_crude_square(m, w, 6))) + C))


@S14.claim("the lower bound with the largest C of the three, 1.6", w=Weight("0.6"), certify={})
def zeta_lower_with_common_constant(m: Model[R], w: R) -> Le:
    return Le(_xi_if_g_at(m, w, m.sqrt(-2 * m.log(m.num("1.6") * w))), m.zeta(w))


@S14.claim(f"ζ(w)/√(2L) → 1 {_RATE}, L = log(1/w)", w=Weight("0.01"), C=_LIMIT, certify={})
def zeta_limit(m: Model[R], w: R, C: R) -> Tends:
    return _like_universal(m, m.zeta(w), w, C)
