"""A claim's own integral, whose integrand and ends may depend on the box.

The variable of integration joins the box as one more variable, so the integrand's jet on a strip
bounds the strip's mean, and the slopes of that mean (fact 14).
"""

from collections.abc import Callable
from typing import NamedTuple

from flint import arb, arb_poly, ctx

from ebmt.certified.jets import UNIT, ZERO, Jet, Unsure, spread
from ebmt.certified.numbers import Enclosure

_FIRST, _DEEPEST = 2, 8  # a strip is 2⁻ᵈ wide


class _Strip(NamedTuple):
    low: arb
    high: arb
    depth: int
    mass: Enclosure


def _mean(f: Enclosure, slot: int) -> Enclosure:
    """Return the mean of f over the variable in this slot, which is the last."""
    jet = abs(f).log() if f.sign else f.jet
    slope, others = jet.slopes[slot], arb_poly([jet.slopes[i] for i in range(slot)])
    if not slope.is_finite():
        centre = jet.low.union(jet.high)
    else:
        # For t in [−1, 1] the jet is centre + mid·t, give or take rad·|t|.
        mid, centre = slope.mid(), jet.centre + UNIT * slope.rad()
        if f.sign and not mid.is_zero():
            centre += (mid.sinh() / mid).log()
    mean = Jet(centre, jet.low, jet.high, others)
    return Enclosure.exp(mean) * f.sign if f.sign else Enclosure.of(mean)


def mean(f: Callable[[Enclosure], Enclosure], slot: int) -> Enclosure:
    """Return ∫₀¹ f, with strips halved until they add little to the width that the box causes."""

    def strips(low: arb, high: arb, depth: int, least: int) -> list[_Strip]:
        if depth >= least:
            try:
                value = f(Enclosure.of(Jet.variable(slot, low, high)))
                return [_Strip(low, high, depth, _mean(value, slot) * 2.0**-depth)]
            except Unsure:
                if depth >= _DEEPEST:
                    raise
        half = (low + high) / 2
        return strips(low, half, depth + 1, least) + strips(half, high, depth + 1, least)

    found = strips(ZERO, arb(1), 0, _FIRST)
    while len(found) < ctx.prec:
        masses = [strip.mass for strip in found]
        errors = [mass.centre.rad() for mass in masses]
        moves = sum((abs(mass.centre) * _movement(mass) for mass in masses), ZERO).mid()
        if sum(errors, ZERO) < moves / 4:
            break
        worst = found.pop(max(range(len(found)), key=errors.__getitem__))
        found += strips(worst.low, worst.high, worst.depth, worst.depth + 1)
    return _total([strip.mass for strip in found])


def _total(masses: list[Enclosure]) -> Enclosure:
    """Add up, in a unit that moves over the box as the heaviest mass does."""
    unit = Enclosure.of(1)
    heaviest = max(masses, key=lambda mass: abs(mass.centre.mid()))
    if heaviest.sign and spread(slopes := abs(heaviest).log().slopes).is_finite():
        plane = arb_poly([slope.mid() for slope in slopes.coeffs()])
        unit = Enclosure.exp(Jet(ZERO, spread(plane), spread(plane), plane))
    return unit * Enclosure.of(Jet.combine(((mass / unit).jet, 1) for mass in masses))


def _movement(mass: Enclosure) -> arb:
    """Return roughly the share by which the box moves a strip's mass. It only steers the work."""
    jet = abs(mass).log() if mass.sign else mass.jet
    return min(spread(jet.slopes).rad(), arb(1)) + 2.0**-12
