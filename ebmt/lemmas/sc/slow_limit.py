"""Section S-8.3: how slowly f_n, the mean ℓ-value of a false discovery, tends to 1."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from ebmt.claims import (
    ALMOST_ONE,
    DEEPEST,
    INF,
    LARGEST,
    Among,
    Cut,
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
    Reduction,
    Result,
    Size,
    Tends,
    Upper,
    Weight,
)
from ebmt.lemmas.integrals import to_infinity
from ebmt.lemmas.moments.basics import m_tilde_increases, m_tilde_positive
from ebmt.lemmas.values.assumptions import g_decreasing, ratio_increasing, tail_ratio_increasing
from ebmt.lemmas.values.formulas import l_falls_with_x
from ebmt.slabs import CAUCHY

S39 = Result(
    "S-39",
    "How far f_n is below 1",
    uses=("S-14", "S-15", "S-16", "S-23", "S-40"),
    page="sc/s39",
)


def _order_in_w(m: Model[R], w: R) -> R:
    return m.log(-m.log(w)) / m.zeta(w) ** 2


def sides_in_w(m: Model[R], u: R, w: R) -> tuple[R, R]:
    """Return 1 − f_n(u) and its order in the first display."""
    return 1 - m.f_n(u, w), _order_in_w(m, w)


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


def _slab_mass_kept(m: Model[R], start: R, w: R) -> R:
    """Return ∫ℓg from `start` up. Past ζ the integrand falls like φ, by e⁻⁶⁰ at the last knot."""
    step = m.maximum(start, m.zeta(w))
    return to_infinity(m, lambda x: m.l_value(x, w) * m.g(x), start, step, m.sqrt(step**2 + 120))


def _shortfall(m: Model[R], u: R, w: R) -> R:
    """Return 1 − f_n(u) in a form that does not cancel. `shortfall_identity` checks it."""
    chi = m.chi(m.r(w, u))
    return (1 - u) / u * _slab_mass_kept(m, chi, w) / m.G_bar(chi)


_ANY_LEVEL = Level(Cut("1e-9"), Formula("1 − w", lambda m, w: (1 - w) * m.num(ALMOST_ONE)))


@S39.claim(
    "f_n(u) = 1 − (1 − u)/u·∫ℓg/Ḡ(χ)", slabs=(CAUCHY,), w=Weight("0.99"), u=_ANY_LEVEL, points=100
)
def shortfall_identity(m: Model[R], u: R, w: R) -> Eq:
    return Eq(m.f_n(u, w) + _shortfall(m, u, w), 1)


@S39.claim(
    "f_n increases: 1 − f_n(u) falls as u grows",
    slabs=(CAUCHY,),
    w=Weight("0.99"),
    u=_ANY_LEVEL,
    points=100,
    by=Reduction("each new point has the largest ℓ yet", l_falls_with_x, tail_ratio_increasing),
)
def f_n_increases(m: Model[R], u: R, w: R) -> Increasing:
    return Decreasing(_shortfall(m, u, w), "u")


def _shortfall_above(m: Model[R], u: R, w: R) -> R:
    """An upper bound on 1 − f_n(u): ℓg is below g, and past ζ it is below φ/w."""
    chi = m.chi(m.r(w, u))
    step = m.maximum(chi, m.zeta(w))
    return (1 - u) / u * (1 - (m.G_bar(step) - m.Phi_bar(step) / w) / m.G_bar(chi))


def _shortfall_below(m: Model[R], u: R, w: R) -> R:
    """A lower bound on 1 − f_n(u): a sharp step at ζ, less what ℓ lacks before it."""
    chi = m.chi(m.r(w, u))
    step = m.maximum(chi, m.zeta(w))
    lacking = m.g(chi) * m.log(2 / (1 - w)) / (chi + m.log_g_slope(chi))
    beyond = (1 - w * w) / (2 * w) * m.Phi_bar(step)
    return (1 - u) / u * (1 - (m.G_bar(step) + lacking - beyond) / m.G_bar(chi))


_STEP = "ℓ is nearly a step at ζ"
_STEP_USES = shortfall_identity, ratio_increasing, g_decreasing


def _order_at_w_star(m: Model[R], w: R) -> R:
    """Half the order in n, at the n/s for which w* = w."""
    log_ratio = m.log1p(1 / (w * m.m_tilde(w)))
    return m.log(log_ratio) / log_ratio / 2


def _repaired(u0: str, v0: str, onset: Onset, start: FromN, split: str) -> None:
    """Declare both displays for u in [u₀, v₀], with the constants that are best in the limit.

    The bounds on 1 − f_n are close enough only below the weight `split`.
    """
    where = f"for u₀ = {u0}, v₀ = {v0}"
    step = partial(S39.claim, step=True, slabs=(CAUCHY,), certify={})
    claim = partial(S39.claim, slabs=(CAUCHY,), u=Level(u0, v0))

    def lower(m: Model[R], shortfall: R, *orders: R) -> Le:
        return Le((1 - m.num(v0)) / m.num(v0) * reduce(m.maximum, orders), shortfall)

    def upper(m: Model[R], shortfall: R, *orders: R) -> Le:
        return Le(shortfall, (1 - m.num(u0)) / m.num(u0) * reduce(m.minimum, orders))

    @step(f"w* ≤ ω at n/s = N/s, {where}", w=onset, n_per_s=start)
    def reached(m: Model[R], w: R, n_per_s: R) -> Le:
        return Le(1, (n_per_s - 1) * w * m.m_tilde(w))

    def declare(name: str, side: Callable[..., Le], end: str, bound: Callable[..., Any]) -> None:
        both = f"both {side.__name__} bounds at u = {end}"

        def near(m: Model[R], w: R) -> Le:
            return side(m, 1 - m.f_n(m.num(end), w), _order_in_w(m, w), _order_at_w_star(m, w))

        @step(f"{both}, with a formula in place of f_n", w=Weight(split), certify={})
        def far(m: Model[R], w: R) -> Le:
            return side(m, bound(m, m.num(end), w), _order_in_w(m, w), _order_at_w_star(m, w))

        uses = [*_STEP_USES, f_n_increases, far]
        if split != onset.cauchy:
            large = Weight(onset, low=split)
            uses.append(step(f"{both}, for large weights", w=large, points=33)(near))
        in_w = f"repaired: {name.format('log log(1/w)/ζ²')}, {where}"
        in_n = f"repaired: {name.format('log log(n/s)/(2·log(n/s))')}, {where}"

        @claim(in_w, w=Weight(onset), points=400, by=Reduction(_STEP, *uses))
        def display_in_w(m: Model[R], u: R, w: R) -> Le:
            return side(m, *sides_in_w(m, u, w))

        at_w_star = Reduction(_STEP, *uses, reached, m_tilde_increases)

        @claim(in_n, n_per_s=Size(start, INF), points=200, by=at_w_star)
        def display_in_n(m: Model[R], u: R, n_per_s: R) -> Le:
            shortfall, order = sides_in_n(m, u, n_per_s)
            return side(m, shortfall, order / 2)

    declare("(1 − v₀)/v₀·{} ≤ 1 − f_n(u)", lower, v0, _shortfall_below)
    declare("1 − f_n(u) ≤ (1 − u₀)/u₀·{}", upper, u0, _shortfall_above)


# The limits keep r(w, v₀) below 1, where χ is defined, and log log(1/w) positive.
for u0, v0, onset, start, split in [
    ("0.05", "0.5", "0.25", "14", "0.002"),
    ("0.001", "0.999", "4e-4", "2e4", "4e-4"),
]:
    _repaired(u0, v0, Onset("ω", onset, limit=onset), FromN("N/s", start, limit=start), split)

_LEADING: dict[str, Any] = {
    "slabs": (CAUCHY,),
    "u": Among("0.05", "0.5", "0.95"),
    "w": Weight("0.001"),
    "C": Upper("C", cauchy="6.5"),
}


def _scaled(m: Model[R], shortfall: R, u: R, w: R) -> R:
    return shortfall * m.zeta(w) ** 2 * u / (1 - u)


@S39.claim("the bound from below has the leading constant", step=True, certify={}, **_LEADING)
def leading_below(m: Model[R], u: R, w: R, C: R) -> Le:
    return Le(m.log(-m.log(w)), _scaled(m, _shortfall_below(m, u, w), u, w) + C)


@S39.claim("the bound from above has the leading constant", step=True, certify={}, **_LEADING)
def leading_above(m: Model[R], u: R, w: R, C: R) -> Le:
    return Le(_scaled(m, _shortfall_above(m, u, w), u, w), m.log(-m.log(w)) + C)


@S39.claim(
    "leading constant: (1 − f_n(u))·ζ²/log log(1/w) ~ (1 − u)/u, at the rate 1/log log(1/w)",
    **_LEADING,
    points=400,
    by=Reduction(_STEP, *_STEP_USES, leading_below, leading_above),
)
def leading_constant(m: Model[R], u: R, w: R, C: R) -> Tends:
    order = m.log(-m.log(w))
    return Tends(_scaled(m, 1 - m.f_n(u, w), u, w) / order, limit=1, rate=1 / order, constant=C)


@S39.claim(
    "sharpness: u/(1 − u)·(1 − f_n(u))·ζ² − log ζ² → log(u/(1 − u)), at the rate (log ζ²)²/ζ²",
    slabs=(CAUCHY,),
    u=Level("0.05", "0.95"),
    w=Weight("0.001"),
    C=Upper("C", cauchy="3"),
    points=50,
    certify={"u": Among("0.05", "0.5"), "w": ("1e-6", None)},
)
def next_term(m: Model[R], u: R, w: R, C: R) -> Tends:
    odds, square = u / (1 - u), m.zeta(w) ** 2
    rest = odds * _shortfall(m, u, w) * square - m.log(square)
    return Tends(rest, limit=m.log(odds), rate=m.log(square) ** 2 / square, constant=C)


@S39.claim("f_n(1) = (1 − w)(1 + w·m̃(w))", slabs=(CAUCHY,), w=Weight(ALMOST_ONE))
def f_n_at_one(m: Model[R], w: R) -> Eq:
    return Eq(m.f_n(m.num(1), w), (1 - w) * (1 + w * m.m_tilde(w)))


@S39.claim(
    "f_n(1) → 1 at the rate w",
    slabs=(CAUCHY,),
    w=Weight(ALMOST_ONE),
    points=50,
    by=Reduction("1 − f_n(1) = w·(1 − (1 − w)·m̃)", f_n_at_one, m_tilde_positive),
)
def f_n_at_one_tends_to_one(m: Model[R], w: R) -> Tends:
    # 1 − f_n(1) = E₀(1 − ℓ), and (1 − ℓ)φ = ℓg·w/(1 − w).
    shortfall = 2 * w / (1 - w) * _slab_mass_kept(m, m.num(0), w)
    return Tends(shortfall, limit=0, rate=w, constant=1)
