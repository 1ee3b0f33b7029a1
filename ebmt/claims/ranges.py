"""The range of a variable: its two ends, both sampled, and how points are spread between them."""

import inspect
import math
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Never, Self

import numpy as np

from ebmt.claims.witnesses import Witness
from ebmt.fast.wide import Wide


class Cut(str):
    """An open end, such as ∞ or a weight of 0, given by the value at which sampling stops."""


INF = math.inf
DEEPEST = Cut("1e-100000")  # for w → 0
LARGEST = Cut("1e100000")  # for n → ∞
_FARTHEST = "1000"  # for x → ∞: past ζ(DEEPEST), which is near 680
ALMOST_ONE = "0.999999999"  # a closed end that stands in for an open one at 1

# The model under "m", then variables and witnesses by name.
Scope = Mapping[str, Any]


@cache
def parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


def call(function: Callable[..., Any], scope: Scope) -> Any:
    """Call a function with the arguments that it names."""
    return function(*(scope[name] for name in parameters(function)))


@dataclass(frozen=True)
class Formula:
    """An end that depends on the model `m`, on witnesses or on variables declared before it.

    For example ``Formula("ζ(w)/K", lambda m, w, K: m.zeta(w) / K)``.
    """

    text: str
    function: Callable[..., Any]


End = float | str | Formula | Witness


def scope_key(witness: Witness) -> str:
    """Return a name for a witness that no variable can have."""
    return f"the witness {witness.symbol}"


def resolve(end: End, scope: Scope) -> Any:
    """Return an end as a number of the scope's model."""
    if isinstance(end, Formula):
        return call(end.function, scope)
    if isinstance(end, Witness):
        return scope[scope_key(end)]
    return scope["m"].num(str(end) if isinstance(end, Cut) else end)


def spell(end: End, witnesses: Mapping[str, str]) -> str:
    """Return an end as the reader sees it."""
    if isinstance(end, Formula):
        return end.text
    if isinstance(end, Witness):
        return witnesses[end.symbol]
    if isinstance(end, str):
        return end
    short = f"{end:g}"
    return short if float(short) == end else str(end)


class Range:
    """An interval. Subclasses give the scale on which points are evenly spread.

    An end is closed, unless it is infinite or a `Cut`.
    """

    bounds: ClassVar[str] = "(-inf, inf)"  # where the scale is defined
    _far: ClassVar[str] = _FARTHEST

    def __init__(self, low: End, high: End) -> None:
        self.low: End = Cut(f"-{self._far}") if low in (-INF, "-inf") else low
        self.high: End = Cut(self._far) if high in (INF, "inf") else high

    @property
    def open_low(self) -> bool:
        return isinstance(self.low, Cut)

    @property
    def open_high(self) -> bool:
        return isinstance(self.high, Cut)

    def _nearer(self, cut: Wide, factor: float) -> Wide:
        # Thresholds grow like √log, so this moves them by `factor`, as a mean is moved.
        return Wide.exp(cut.log() * factor**2)

    def with_cuts_moved(self, factor: float) -> Self:
        """Return the range with its open ends sampled `factor` times as far."""
        moved = copy(self)
        moved.low, moved.high = (
            Cut(self._nearer(Wide.of(end), factor)) if isinstance(end, Cut) else end
            for end in (self.low, self.high)
        )
        return moved

    def closed(self) -> Self:
        """Return the range that ends at its cuts."""
        moved = copy(self)
        ends = self.low, self.high
        moved.low, moved.high = (str(end) if isinstance(end, Cut) else end for end in ends)
        return moved

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        raise NotImplementedError

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        raise NotImplementedError

    def at(self, fraction: np.ndarray, scope: Scope) -> tuple[Wide, np.ndarray]:
        """Return the points these fractions of the way along, and where the range is not empty."""
        low, high = Wide.of(resolve(self.low, scope)), Wide.of(resolve(self.high, scope))
        start, stop = self._forward(low, scope), self._forward(high, scope)
        inner = self._back((1 - fraction) * start + fraction * stop, scope)
        value = Wide.where(fraction <= 0, low, Wide.where(fraction >= 1, high, inner))
        return value, ~((high - low).mantissa < 0)

    def describe(self, witnesses: Mapping[str, str]) -> str:
        """Return the closed interval up to the cuts."""
        return f"[{spell(self.low, witnesses)}, {spell(self.high, witnesses)}]"

    def describe_whole(self, witnesses: Mapping[str, str]) -> str:
        """Return the interval that is meant, with its open ends."""
        if not (self.open_low or self.open_high):
            return self.describe(witnesses)
        bottom, top = self.bounds[1:-1].replace("inf", "∞").replace("-", "−").split(", ")
        low = f"({bottom}" if self.open_low else f"[{spell(self.low, witnesses)}"
        return f"{low}, " + (f"{top})" if self.open_high else f"{spell(self.high, witnesses)}]")


class Span(Range):
    """Real numbers: evenly spread within about 1 of `centre`, geometrically further out."""

    def __init__(self, low: End, high: End, centre: End = 0) -> None:
        super().__init__(low, high)
        self.centre = centre

    def _nearer(self, cut: Wide, factor: float) -> Wide:
        return cut * factor

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        return np.arcsinh(np.asarray(value - resolve(self.centre, scope)))

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        return Wide(np.sinh(position)) + resolve(self.centre, scope)


class Decades(Range):
    """Positive numbers, spread geometrically."""

    bounds = "(0, inf)"

    def _nearer(self, cut: Wide, factor: float) -> Wide:
        is_a_size = not 0 < float(cut) < INF
        return super()._nearer(cut, factor) if is_a_size else cut * factor ** np.sign(cut.log())

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        return value.log()

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        return Wide.exp(position)


class Size(Range):
    """Numbers from 1 up, such as n, spread geometrically in log n. They need not be whole."""

    bounds = "[1, inf)"
    _far = LARGEST

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        return np.log1p(value.log())

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        return Wide.exp(np.expm1(position))


class Weight(Range):
    """The weights in (0, high], spread geometrically in log(1/w), or those in [low, high]."""

    bounds = "(0, 1]"

    def __init__(self, high: End = 1, *second: Never, low: End = DEEPEST) -> None:
        if second:
            raise TypeError(
                "Weight(high) means (0, high]; for two ends write Weight(high, low=...)"
            )
        super().__init__(DEEPEST if low in (0, "0") else low, high)

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        return np.log1p(-value.log())

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        return Wide.exp(-np.expm1(position))


class Level(Range):
    """Numbers strictly between 0 and 1, evenly spread in log odds."""

    bounds = "(0, 1)"

    def __init__(self, low: End = "1e-9", high: End = ALMOST_ONE) -> None:
        super().__init__(low, high)

    def _nearer(self, cut: Wide, factor: float) -> Wide:
        return cut / factor if float(cut) < 0.5 else 1 - (1 - cut) / factor

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        return (value / (1 - value)).log()

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        return 1 / (1 + Wide.exp(-position))


class Among(Range):
    """A few listed values, in increasing order."""

    def __init__(self, *values: float | str) -> None:
        if not values:
            raise ValueError("Among needs at least one value, as in Among(1, 2, 5)")
        super().__init__(values[0], values[-1])
        self.values = values

    def at(self, fraction: np.ndarray, scope: Scope) -> tuple[Wide, np.ndarray]:
        listed = [Wide.of(value) for value in self.values]
        index = np.minimum((fraction * len(listed)).astype(int), len(listed) - 1)
        every = Wide([v.mantissa for v in listed], [v.exponent for v in listed])
        return every[index], np.ones(fraction.shape, bool)

    def describe(self, witnesses: Mapping[str, str]) -> str:
        return "{" + ", ".join(spell(value, witnesses) for value in self.values) + "}"
