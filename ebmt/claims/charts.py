"""How an open end of a range is reached as y → ∞, and where a box must stop to meet that tail."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR

from flint import arb

from ebmt.asymptotic.expansions import Expansion, Tail
from ebmt.asymptotic.formulas import NoExpansion
from ebmt.asymptotic.intervals import rounded
from ebmt.asymptotic.model import TailModel
from ebmt.claims.ranges import Level, Range, Size, Span, Weight
from ebmt.slabs import Slab


@dataclass(frozen=True)
class Chart:
    """A variable as a monotone function of y (fact 25)."""

    value: Callable[[TailModel], Expansion]
    is_low: bool  # which end of the range it reaches
    y: str  # what y is, given the variable's name

    def cut(self, slab: Slab, start: int) -> str:
        """Return a decimal from which on every value is taken at some y ≥ start."""
        if self in (_UP, _DOWN):
            return str(-start if self.is_low else start)
        value = self.value(TailModel(slab, Tail(start, 2))).at(arb(start))
        if self.is_low:
            return rounded(value.low, 2, ROUND_FLOOR)
        return rounded(value.high, 2, ROUND_CEILING)


_UP = Chart(lambda m: m.y, is_low=False, y="{}")
_DOWN = Chart(lambda m: -m.y, is_low=True, y="−{}")
_WEIGHT = Chart(lambda m: m.weight, is_low=True, y="ζ({})")
_SIZE = Chart(lambda m: 1 / m.weight, is_low=False, y="ζ(1/{})")
_RECIPROCAL = Chart(lambda m: 1 / m.y, is_low=True, y="1/{}")


def charts(range_: Range) -> list[tuple[Chart, ...]]:
    """Return, for each open end, the charts to try, the likeliest first."""
    is_below_one, is_above_one = isinstance(range_, Level | Weight), isinstance(range_, Size)
    if (range_.open_high and is_below_one) or (range_.open_low and is_above_one):
        raise NoExpansion("no tail runs to an open end at 1")
    low: tuple[Chart, ...] = (_DOWN,) if isinstance(range_, Span) else (_WEIGHT, _RECIPROCAL)
    high: tuple[Chart, ...] = (_SIZE, _UP) if isinstance(range_, Size) else (_UP, _SIZE)
    return [low] * range_.open_low + [high] * range_.open_high
