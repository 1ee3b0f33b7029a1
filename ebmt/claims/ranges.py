"""The range of a variable: its two ends, both sampled, and how points are spread between them."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ebmt.claims.witnesses import Witness
from ebmt.fast.wide import Wide

DEEPEST = "1e-100000"  # stands for the open end w → 0
LARGEST = "1e100000"  # for n → ∞
ALMOST_ONE = "0.999999999"  # and for an open end at 1

# The model under "m", then variables and witnesses by name.
Scope = Mapping[str, Any]


@cache
def _parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


def call(function: Callable[..., Any], scope: Scope) -> Any:
    """Call a function with the arguments that it names."""
    return function(*(scope[name] for name in _parameters(function)))


@dataclass(frozen=True)
class Formula:
    """An end that depends on the model `m`, on witnesses or on variables declared before it.

    For example ``Formula("ζ(w)/K", lambda m, w, K: m.zeta(w) / K)``.
    """

    text: str
    function: Callable[..., Any]


End = float | str | Formula | Witness


def resolve(end: End, scope: Scope) -> Any:
    """Return an end as a number of the scope's model."""
    if isinstance(end, Formula):
        return call(end.function, scope)
    return scope[end.symbol] if isinstance(end, Witness) else scope["m"].num(end)


def spell(end: End, witnesses: Mapping[str, str]) -> str:
    """Return an end as the reader sees it."""
    if isinstance(end, Formula):
        return end.text
    if isinstance(end, Witness):
        return witnesses[end.symbol]
    return end if isinstance(end, str) else f"{end:g}"


class Range:
    """A closed interval. Subclasses give the scale on which points are evenly spread."""

    def __init__(self, low: End, high: End) -> None:
        self.low, self.high = low, high

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        raise NotImplementedError

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        raise NotImplementedError

    def at(self, share: np.ndarray, scope: Scope) -> tuple[Wide, np.ndarray]:
        """Return the points these shares of the way along, and where the range is not empty."""
        low, high = Wide.of(resolve(self.low, scope)), Wide.of(resolve(self.high, scope))
        start, stop = self._forward(low, scope), self._forward(high, scope)
        inner = self._back((1 - share) * start + share * stop, scope)
        value = Wide.where(share <= 0, low, Wide.where(share >= 1, high, inner))
        return value, ~((high - low).mantissa < 0)

    def contains(self, value: Wide, scope: Scope) -> bool:
        low, high = resolve(self.low, scope), resolve(self.high, scope)
        return bool((value - low).mantissa >= 0 and (high - value).mantissa >= 0)

    def describe(self, witnesses: Mapping[str, str]) -> str:
        return f"[{spell(self.low, witnesses)}, {spell(self.high, witnesses)}]"


class Span(Range):
    """Real numbers: evenly spread within about 1 of `centre`, geometrically further out."""

    def __init__(self, low: End, high: End, centre: End = 0) -> None:
        super().__init__(low, high)
        self.centre = centre

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        return np.arcsinh(np.asarray(value - resolve(self.centre, scope)))

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        return Wide(np.sinh(position)) + resolve(self.centre, scope)


class Decades(Range):
    """Positive numbers, spread geometrically."""

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        return value.log()

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        return Wide.exp(position)


class Size(Range):
    """Numbers from 1 up, such as n, spread geometrically in log n. They need not be whole."""

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        return np.log1p(value.log())

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        return Wide.exp(np.expm1(position))


class Weight(Range):
    """Numbers up to 1 that tend to 0, spread geometrically in log(1/w). The upper end is first."""

    def __init__(self, high: End = 1, *, low: End = DEEPEST) -> None:
        super().__init__(low, high)

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        return np.log1p(-value.log())

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        return Wide.exp(-np.expm1(position))


class Level(Range):
    """Numbers strictly between 0 and 1, evenly spread in log odds."""

    def __init__(self, low: End = "1e-9", high: End = ALMOST_ONE) -> None:
        super().__init__(low, high)

    def _forward(self, value: Wide, scope: Scope) -> np.ndarray:
        return (value / (1 - value)).log()

    def _back(self, position: np.ndarray, scope: Scope) -> Wide:
        return 1 / (1 + Wide.exp(-position))


class Among(Range):
    """A few listed values, in increasing order."""

    def __init__(self, *values: float | str) -> None:
        super().__init__(values[0], values[-1])
        self.values = values

    def at(self, share: np.ndarray, scope: Scope) -> tuple[Wide, np.ndarray]:
        listed = [Wide.of(value) for value in self.values]
        index = np.minimum((share * len(listed)).astype(int), len(listed) - 1)
        every = Wide([v.mantissa for v in listed], [v.exponent for v in listed])
        return every[index], np.ones(share.shape, bool)

    def contains(self, value: Wide, scope: Scope) -> bool:
        return any((value - Wide.of(listed)).mantissa == 0 for listed in self.values)

    def describe(self, witnesses: Mapping[str, str]) -> str:
        return "{" + ", ".join(spell(value, witnesses) for value in self.values) + "}"
