"""m̃, m₁, m₂ and f_n on a box, from their integrals at the corners of a cell around it.

Cells have dyadic corners, so that neighbouring boxes, and other claims, share the integrals.
"""

from flint import arb, ctx

from ebmt.certified.curves import middle
from ebmt.certified.densities import Densities
from ebmt.certified.integrals import mean_l_value, recognised, tilted
from ebmt.certified.jets import UNIT, ZERO, Jet, ball, hull
from ebmt.certified.numbers import Enclosure


def _cell(x: Jet) -> tuple[arb, arb, arb]:
    """Return the lattice points below the range, next to its centre, and above it."""
    width = (x.high - x.low).upper() + arb(2) ** (-ctx.prec // 4)
    mantissa, exponent = width.upper().man_exp()
    step = arb(2) ** int(exponent + mantissa.bit_length() - 1)
    low, high = (x.low / step).lower().floor(), (x.high / step).upper().ceil()
    inner = min(max((middle(x) / step + 0.5).mid().floor(), low), high)
    return (low * step).lower(), (inner * step).mid(), (high * step).upper()


def _tilted(slab: Densities, j: int, k: int, mu: Jet, depth: Jet) -> Enclosure:
    """Return wᵏ·E_μ(ρʲ/Dᵏ), which is monotone in μ and in the depth log(1/w) (fact 7)."""
    (m0, m, m1), (t0, t, t1) = _cell(mu), _cell(depth)
    t1 = t1 if t1 > t0 else (t0 + arb(2) ** (-ctx.prec // 8)).upper()
    # A wide cell has no use for accurate corners.
    with ctx.workprec(ctx.prec // 2 if (m1 - m0) + (t1 - t0) > 1 / 32 else ctx.prec):
        corners = [[tilted(slab, j, k, a, b) for b in (t0, t1)] for a in (m0, m1)]
        inner = tilted(slab, j, k, m, t)[0]
    # Fact 8: the tilted mean rises with μ and with the depth; the slope in μ is that mean less μ.
    by_mu = (corners[0][0][1] - m1).union(corners[1][1][1] - m0)
    # Fact 9: the slope in the depth is monotone in μ, and its bend keeps it near each chord.
    w = (-t0).exp()
    top = 1 / (1 - w + w * slab.log_ratio.tangent(ZERO)[0].exp())
    bend = k * (top * (top - 1) + k * top * top / 4)
    chords = [(last[0] - first[0]) / (t1 - t0) for first, last in corners]
    by_depth = chords[0].union(chords[1]) + UNIT * bend * (t1 - t0) / 2
    centre = inner + by_mu * (mu.centre - m) + by_depth * (depth.centre - t)
    slopes = mu.slopes * by_mu + depth.slopes * by_depth
    values = hull(*(value for row in corners for value, _ in row))
    return Enclosure.exp(Jet(centre, *values, slopes))


def moment(slab: Densities, order: int, mu: Enclosure, w: Enclosure) -> Enclosure:
    """Return m₁ or m₂, for w in (0, 1]."""
    size, depth = abs(mu).jet, (-w.log()).cut(ZERO)
    if w.centre < 0.5 and not size.centre > (2 * depth.centre).sqrt() + 2:
        # wβ(x, w)(1 − w) = σ − w, where σ = 1 − ℓ = wρ/D.
        mean, scale = _tilted(slab, 1, 1, size, depth), w * (1 - w)
        if order == 1:
            return (mean - w) / scale
        return (_tilted(slab, 2, 2, size, depth) - w * (2 * mean - w)) / (scale * scale)
    # That form is 0/0 at w = 1, and σ is nearly 1 well past ζ. There, use wβ(x, w) = 1 − 1/D.
    mean = _tilted(slab, 0, 1, size, depth) / w
    if order == 1:
        return (1 - mean) / w
    return (1 - (2 * mean - _tilted(slab, 0, 2, size, depth) / (w * w))) / (w * w)


def m_tilde(slab: Densities, w: Enclosure) -> Enclosure:
    """Return m̃ = (A − w)/(1 − w)², whose slope must be far tighter than that of a general m₁."""
    if w.jet.high < 0.25:
        log_odds = ((1 - w) / w).log()
        low, inner, high = _cell(log_odds)
        (most, steepest), (least, gentlest) = recognised(slab, low), recognised(slab, high)
        # Fact 11: −A′ has a single peak. Once it is below an earlier value, it can only fall.
        if low > 1 and steepest < recognised(slab, arb(1))[1]:
            slope = ball(hull(-steepest / least, -gentlest / most))
            centre = recognised(slab, inner)[0].log() + slope * (log_odds.centre - inner)
            A = Enclosure.exp(Jet(centre, least.log(), most.log(), log_odds.slopes * slope))
            return (A - w) / ((1 - w) * (1 - w))
    return -moment(slab, 1, Enclosure.of(0), w)


def f_n(slab: Densities, start: Jet, log_odds: Jet) -> Enclosure:
    """Return E₀(ℓ given X > start), falling with the start and rising with the odds: fact 12."""
    least = mean_l_value(slab, start.high, log_odds.low)
    most = mean_l_value(slab, max(start.low, ZERO), log_odds.high)
    return Enclosure.of(Jet.within(hull(least, most), start, log_odds))
