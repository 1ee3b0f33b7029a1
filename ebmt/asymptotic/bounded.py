"""Functions of an argument that stays bounded in the tail, from the certified back end."""

from flint import arb

from ebmt.asymptotic.coefficients import NOUGHT, Coefficient, tabled
from ebmt.asymptotic.expansions import Expansion
from ebmt.asymptotic.intervals import Interval
from ebmt.asymptotic.orders import CONSTANT
from ebmt.certified.jets import Jet
from ebmt.certified.model import CertifiedModel
from ebmt.certified.numbers import Enclosure
from ebmt.slabs import Slab


def _on(slab: Slab, name: str, range_: Interval) -> Jet:
    x = Enclosure.of(Jet.variable(1, range_.low, range_.high))
    return getattr(CertifiedModel(slab, 1), name)(x).jet


@tabled
def _value(slab: Slab, name: str, c: Coefficient) -> Coefficient:
    return Coefficient.within(f"{name}({c})", Interval(*_on(slab, name, c.range).range))


def apply(slab: Slab, name: str, x: Expansion) -> Expansion:
    """Return f(c + h) = f(c) + f′·h for the model's function of this name (fact 23)."""
    c = x.terms.get(CONSTANT, NOUGHT)
    if x.constant is not None:
        return x.tail.constant(_value(slab, name, c))
    h = x - x.tail.constant(c)
    between = c.range + h.range.with_zero()
    if h.vanishes:
        slope = _on(slab, name, between).slopes[1] * 2 / arb(between.high - between.low)
        if slope.is_finite():
            return x.tail.constant(_value(slab, name, c)) + x.tail.within(Interval.of(slope)) * h
    return x.tail.within(Interval(*_on(slab, name, x.range).range))
