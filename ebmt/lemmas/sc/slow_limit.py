"""Section S-8.3: how slowly f_n, the mean ℓ-value of a false discovery, tends to 1."""

from ebmt.claims import (
    ALMOST_ONE,
    DEEPEST,
    LARGEST,
    Decreasing,
    Eq,
    Formula,
    FromN,
    Increasing,
    Le,
    Level,
    Model,
    Onset,
    R,
    Result,
    Size,
    Tends,
    Upper,
    Weight,
)
from ebmt.slabs import CAUCHY

S39 = Result(
    "S-39",
    "How far f_n is below 1",
    uses=("S-14", "S-15", "S-16", "S-23", "S-40"),
    page="sc/s39",
)


def sides_in_w(m: Model[R], u: R, w: R) -> tuple[R, R]:
    """Return 1 − f_n(u) and its order in the first display."""
    return 1 - m.f_n(u, w), m.log(-m.log(w)) / m.zeta(w) ** 2


def sides_in_n(m: Model[R], u: R, n_per_s: R) -> tuple[R, R]:
    """The same for the second display. w* depends on n and s only through their ratio."""
    w = m.w_star(n_per_s, m.num(1))
    return 1 - m.f_n(u, w), m.log(m.log(n_per_s)) / m.log(n_per_s)


_WIDE = Level("1e-4", "0.9999")


@S39.claim(
    "as printed: c·log log(1/w)/ζ² ≤ 1 − f_n(u) with a universal c, even 0.001",
    slabs=(CAUCHY,),
    u=_WIDE,
    w=Weight("1e-300"),
    counter_example={"u": "0.9999", "w": "1e-300"},
)
def universal_lower(m: Model[R], u: R, w: R) -> Le:
    shortfall, order = sides_in_w(m, u, w)
    return Le(order / 1000, shortfall)


@S39.claim(
    "as printed: 1 − f_n(u) ≤ C·log log(1/w)/ζ² with a universal C, even 1000",
    slabs=(CAUCHY,),
    u=_WIDE,
    w=Weight("1e-300"),
    counter_example={"u": "1e-4", "w": DEEPEST},
)
def universal_upper(m: Model[R], u: R, w: R) -> Le:
    shortfall, order = sides_in_w(m, u, w)
    return Le(shortfall, 1000 * order)


@S39.claim(
    "as printed: c·log log(n/s)/log(n/s) ≤ 1 − f_n(u) with a universal c, even 0.001",
    slabs=(CAUCHY,),
    u=_WIDE,
    n_per_s=Size("1e300", LARGEST),
    points=100,
    counter_example={"u": "0.9999", "n_per_s": "1e300"},
)
def universal_lower_in_n(m: Model[R], u: R, n_per_s: R) -> Le:
    shortfall, order = sides_in_n(m, u, n_per_s)
    return Le(order / 1000, shortfall)


@S39.claim(
    "as printed: 1 − f_n(u) ≤ C·log log(n/s)/log(n/s) with a universal C, even 1000",
    slabs=(CAUCHY,),
    u=_WIDE,
    n_per_s=Size("1e300", LARGEST),
    points=100,
    counter_example={"u": "1e-4", "n_per_s": LARGEST},
)
def universal_upper_in_n(m: Model[R], u: R, n_per_s: R) -> Le:
    shortfall, order = sides_in_n(m, u, n_per_s)
    return Le(shortfall, 1000 * order)


def _odds_against(m: Model[R], u: str) -> R:
    return (1 - m.num(u)) / m.num(u)


def _repaired(u0: str, v0: str, onsets: tuple[Onset, Onset], starts: tuple[FromN, FromN]) -> None:
    """Declare both displays for u in [u₀, v₀], with the constants that are best in the limit."""
    u, where = Level(u0, v0), f"for u₀ = {u0}, v₀ = {v0}"

    @S39.claim(
        f"repaired: (1 − v₀)/v₀·log log(1/w)/ζ² ≤ 1 − f_n(u), {where}",
        slabs=(CAUCHY,),
        u=u,
        w=Weight(onsets[0]),
        points=400,
    )
    def lower(m: Model[R], u: R, w: R) -> Le:
        shortfall, order = sides_in_w(m, u, w)
        return Le(_odds_against(m, v0) * order, shortfall)

    @S39.claim(
        f"repaired: 1 − f_n(u) ≤ (1 − u₀)/u₀·log log(1/w)/ζ², {where}",
        slabs=(CAUCHY,),
        u=u,
        w=Weight(onsets[1]),
        points=400,
    )
    def upper(m: Model[R], u: R, w: R) -> Le:
        shortfall, order = sides_in_w(m, u, w)
        return Le(shortfall, _odds_against(m, u0) * order)

    @S39.claim(
        f"repaired: (1 − v₀)/(2v₀)·log log(n/s)/log(n/s) ≤ 1 − f_n(u), {where}",
        slabs=(CAUCHY,),
        u=u,
        n_per_s=Size(starts[0], LARGEST),
        points=200,
    )
    def lower_in_n(m: Model[R], u: R, n_per_s: R) -> Le:
        shortfall, order = sides_in_n(m, u, n_per_s)
        return Le(_odds_against(m, v0) / 2 * order, shortfall)

    @S39.claim(
        f"repaired: 1 − f_n(u) ≤ (1 − u₀)/(2u₀)·log log(n/s)/log(n/s), {where}",
        slabs=(CAUCHY,),
        u=u,
        n_per_s=Size(starts[1], LARGEST),
        points=200,
    )
    def upper_in_n(m: Model[R], u: R, n_per_s: R) -> Le:
        shortfall, order = sides_in_n(m, u, n_per_s)
        return Le(shortfall, _odds_against(m, u0) / 2 * order)


# The limits keep r(w, v₀) below 1, where χ is defined, and log log(1/w) positive.
_QUARTER, _TEN = Onset("ω", cauchy="0.25", limit="0.25"), FromN("N/s", cauchy="10", limit="10")
_repaired("0.05", "0.5", (_QUARTER, _QUARTER), (_TEN, _TEN))
_SMALL, _MANY = Onset("ω", cauchy="5e-4", limit="5e-4"), FromN("N/s", cauchy="2e4", limit="2e4")
_repaired("0.001", "0.999", (_SMALL, _SMALL), (_MANY, _MANY))


def _slab_mass_kept(m: Model[R], start: R, w: R) -> R:
    """Return ∫ℓg from `start` up. Past ζ the integrand falls like φ, by e⁻⁶⁰ at the last knot."""
    step = m.maximum(start, m.zeta(w))
    return m.integral(lambda x: m.l_value(x, w) * m.g(x), start, step, m.sqrt(step**2 + 120))


def _shortfall(m: Model[R], u: R, w: R) -> R:
    """Return 1 − f_n(u) in a form that does not cancel. `shortfall_identity` checks it."""
    chi = m.chi(m.r(w, u))
    return (1 - u) / u * _slab_mass_kept(m, chi, w) / m.G_bar(chi)


_ANY_LEVEL = Level(high=Formula("1 − w", lambda m, w: (1 - w) * m.num(ALMOST_ONE)))


@S39.claim(
    "f_n(u) = 1 − (1 − u)/u·∫ℓg/Ḡ(χ)", slabs=(CAUCHY,), w=Weight("0.99"), u=_ANY_LEVEL, points=100
)
def shortfall_identity(m: Model[R], u: R, w: R) -> Eq:
    return Eq(m.f_n(u, w) + _shortfall(m, u, w), 1)


@S39.claim(
    "leading constant: (1 − f_n(u))·ζ²/log log(1/w) ~ (1 − u)/u, at the rate 1/log log(1/w)",
    slabs=(CAUCHY,),
    u=Level("0.05", "0.95"),
    w=Weight("0.001"),
    C=Upper("C", cauchy="6"),
    points=400,
)
def leading_constant(m: Model[R], u: R, w: R, C: R) -> Tends:
    shortfall, order = sides_in_w(m, u, w)
    return Tends(shortfall / order * u / (1 - u), limit=1, rate=1 / m.log(-m.log(w)), constant=C)


@S39.claim(
    "next term: u/(1 − u)·(1 − f_n(u))·ζ² − log ζ² → log(u/(1 − u)), at the rate (log ζ²)²/ζ²",
    slabs=(CAUCHY,),
    u=Level("0.05", "0.95"),
    w=Weight("0.001"),
    C=Upper("C", cauchy="3"),
    points=50,
)
def next_term(m: Model[R], u: R, w: R, C: R) -> Tends:
    odds, square = u / (1 - u), m.zeta(w) ** 2
    rest = odds * _shortfall(m, u, w) * square - m.log(square)
    return Tends(rest, limit=m.log(odds), rate=m.log(square) ** 2 / square, constant=C)


@S39.claim(
    "f_n increases: 1 − f_n(u) falls as u grows",
    slabs=(CAUCHY,),
    w=Weight("0.99"),
    u=_ANY_LEVEL,
    points=100,
)
def f_n_increases(m: Model[R], u: R, w: R) -> Increasing:
    return Decreasing(_shortfall(m, u, w), "u")


@S39.claim("f_n(1) = (1 − w)(1 + w·m̃(w))", slabs=(CAUCHY,), w=Weight(ALMOST_ONE))
def f_n_at_one(m: Model[R], w: R) -> Eq:
    return Eq(m.f_n(m.num(1), w), (1 - w) * (1 + w * m.m_tilde(w)))


@S39.claim("f_n(1) → 1 at the rate w", slabs=(CAUCHY,), w=Weight(ALMOST_ONE), points=50)
def f_n_at_one_tends_to_one(m: Model[R], w: R) -> Tends:
    # 1 − f_n(1) = E₀(1 − ℓ), and (1 − ℓ)φ = ℓg·w/(1 − w).
    shortfall = 2 * w / (1 - w) * _slab_mass_kept(m, m.num(0), w)
    return Tends(shortfall, limit=0, rate=w, constant=1)
