"""How an open end of a range is reached as y → ∞, and where a box must stop to meet that tail."""

from collections.abc import Callable
from dataclasses import dataclass

from ebmt.asymptotic.expansions import Expansion
from ebmt.asymptotic.model import TailModel
from ebmt.claims.ranges import Range, Size, Span


@dataclass(frozen=True)
class Chart:
    """A variable as a monotone function of y (fact 25).

    `cut(start)` is a decimal from which on every value is taken at some y ≥ start.
    """

    value: Callable[[TailModel], Expansion]
    cut: Callable[[int], str]
    is_low: bool  # which end of the range it reaches
    y: str  # what y is, given the variable's name


def _decades(start: int) -> int:
    """Return a k for which 10ᵏ ≥ exp(start²/2) ≥ β(start). It uses 2·log 10 > 23/5."""
    return -(-5 * start * start // 23)


_UP = Chart(lambda m: m.y, str, is_low=False, y="{}")
_DOWN = Chart(lambda m: -m.y, lambda start: f"-{start}", is_low=True, y="−{}")
_WEIGHT = Chart(lambda m: m.weight, lambda start: f"1e-{_decades(start)}", is_low=True, y="ζ({})")
_SIZE = Chart(
    lambda m: 1 / m.weight, lambda start: f"1e{_decades(start)}", is_low=False, y="ζ(1/{})"
)
_RECIPROCAL = Chart(lambda m: 1 / m.y, lambda start: f"1e-{len(str(start))}", is_low=True, y="1/{}")


def charts(range_: Range) -> list[tuple[Chart, ...]]:
    """Return, for each open end, the charts to try, the likeliest first."""
    low: tuple[Chart, ...] = (_DOWN,) if isinstance(range_, Span) else (_WEIGHT, _RECIPROCAL)
    high: tuple[Chart, ...] = (_SIZE, _UP) if isinstance(range_, Size) else (_UP, _SIZE)
    return [low] * range_.open_low + [high] * range_.open_high
