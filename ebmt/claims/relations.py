"""What a claim returns: both sides, never a boolean, so that the engine can measure the margin."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

# Each confidence limit is wrong with at most this probability.
RISK = 1e-4


class _Unjudged:
    def __bool__(self) -> bool:
        # `Le(a, b) and Le(b, c)` would drop the first without a word.
        raise ValueError("a relation is neither true nor false; declare one claim for each")


@dataclass(frozen=True)
class Le(_Unjudged):
    """left ≤ right.

    Parameters
    ----------
    left, right : number or Estimate
    gap : number, optional
        right − left in a form that does not cancel, for sides that agree to thousands of digits.
        Its sign is judged once computer algebra has proved that it equals the difference.
        Until then it is ignored.
    """

    left: Any
    right: Any
    gap: Any = None
    kind: ClassVar[str] = "inequality"


@dataclass(frozen=True)
class Eq(_Unjudged):
    """left = right, to the precision of the back end."""

    left: Any
    right: Any
    kind: ClassVar[str] = "identity"


@dataclass(frozen=True)
class Tends(_Unjudged):
    """`value` tends to `limit` at a known rate: it is within ``constant * rate`` of it."""

    value: Any
    limit: Any
    rate: Any
    constant: Any
    kind: ClassVar[str] = "limit"

    def as_inequality(self) -> Le:
        return Le(abs(self.value - self.limit), self.constant * self.rate)


@dataclass(frozen=True)
class Increasing(_Unjudged):
    """`value` increases with the variable named `along`."""

    value: Any
    along: str
    kind: ClassVar[str] = "monotonicity"


def Decreasing(value: Any, along: str) -> Increasing:
    """`value` decreases with the variable named `along`."""
    return Increasing(-value, along)


Relation = Le | Eq | Tends | Increasing


@dataclass(frozen=True)
class Estimate:
    """A number between limits, from a simulation (see RISK) or a quadrature. Claims use those."""

    value: float
    low: float
    high: float

    @staticmethod
    def of(value: Estimate | float) -> Estimate:
        """Treat a plain number as known exactly."""
        if isinstance(value, Estimate):
            return value
        return Estimate(float(value), float(value), float(value))

    @staticmethod
    def within(value: float, error: float) -> Estimate:
        """A computed number, with its error estimate."""
        if not error >= 0:
            raise ValueError(f"error must be at least 0; got {error!r}")
        return Estimate(float(value), float(value - error), float(value + error))

    @staticmethod
    def proportion(count: int, trials: int) -> Estimate:
        """A probability, with exact (Clopper-Pearson) limits."""
        from scipy.stats import binomtest

        low, high = binomtest(int(count), int(trials)).proportion_ci(1 - 2 * RISK)
        return Estimate(count / trials, low, high)

    @staticmethod
    def mean(value: float, se: float, trials: int) -> Estimate:
        """The mean of a variable in [0, 1], such as the FDP.

        The limits are normal ones, widened by log(1/risk)/trials: the probability of an event
        that could have escaped every trial. So a standard error of 0 does not claim certainty.
        """
        from scipy.stats import norm

        half = norm.isf(RISK) * se + 1 - RISK ** (1 / trials)
        return Estimate(value, max(0.0, value - half), min(1.0, value + half))

    def __add__(self, other: Estimate | float) -> Estimate:
        other = Estimate.of(other)
        return Estimate(self.value + other.value, self.low + other.low, self.high + other.high)

    def __mul__(self, factor: float) -> Estimate:
        return Estimate(self.value * factor, *sorted((self.low * factor, self.high * factor)))

    def __sub__(self, other: Estimate | float) -> Estimate:
        return self + Estimate.of(other) * -1

    def __rsub__(self, other: float) -> Estimate:
        return self * -1 + other

    def __abs__(self) -> Estimate:
        return Estimate(abs(self.value), max(self.low, -self.high, 0.0), max(self.high, -self.low))

    __radd__ = __add__
    __rmul__ = __mul__
