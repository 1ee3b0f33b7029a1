"""Arrays of floats with an unbounded exponent, for lemmas that start to hold at 1e-12597."""

from __future__ import annotations

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

_LOG_2 = math.log(2)
_LOWEST = -1e300  # the exponent of 0
_DECIMAL = Context(prec=30, Emax=MAX_EMAX, Emin=MIN_EMIN)
_SHOWN = Context(prec=12, Emax=MAX_EMAX, Emin=MIN_EMIN)


def _shift(mantissa: Any, by: Any) -> Any:
    return np.ldexp(mantissa, np.fmin(np.fmax(by, -2200), 2200).astype(np.int32))


class Wide:
    """mantissa·2^exponent, elementwise. Within the range of float64 it rounds just as that does.

    Overflow to inf and NaN are silent only under `np.errstate(all="ignore")`.
    """

    __slots__ = ("exponent", "mantissa")
    __array_ufunc__ = None  # so that `array * wide` reaches `__rmul__`

    def __init__(self, mantissa: ArrayLike, exponent: ArrayLike = 0.0) -> None:
        self.mantissa, extra = np.frexp(np.asarray(mantissa, float))
        self.exponent = np.where(self.mantissa == 0, _LOWEST, extra + np.asarray(exponent, float))

    @staticmethod
    def of(value: Wide | str | ArrayLike) -> Wide:
        """Convert a decimal string, a number or an array."""
        if isinstance(value, Wide):
            return value
        if not isinstance(value, str):
            return Wide(value)
        decimal = Decimal(value)
        if abs(decimal.adjusted()) < 300:
            return Wide(float(decimal))
        exponent = round(decimal.adjusted() * math.log2(10))
        return Wide(float(_DECIMAL.divide(decimal, _DECIMAL.power(2, exponent))), exponent)

    @staticmethod
    def exp(x: ArrayLike) -> Wide:
        """Return e^x."""
        x = np.asarray(x, float)
        whole = np.where(np.isfinite(x) & (abs(x) > 700), np.rint(x / _LOG_2), 0.0)
        rest = x - whole * _LOG_2
        # Past 2^53 the remainder is only rounding error.
        return Wide(np.exp(np.where(abs(whole) > 2.0**53, 0.0, rest)), whole)

    @staticmethod
    def where(condition: ArrayLike, x: Wide, y: Wide) -> Wide:
        """Choose elementwise, like `np.where`."""
        return Wide(
            np.where(condition, x.mantissa, y.mantissa), np.where(condition, x.exponent, y.exponent)
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """Round to float64, which may overflow or underflow."""
        with np.errstate(over="ignore"):
            return np.asarray(_shift(self.mantissa, self.exponent), dtype)

    def __float__(self) -> float:
        return float(np.asarray(self).item())

    def log(self) -> np.ndarray:
        """Return the logarithm, which fits in a float."""
        near = np.clip(self.exponent, -1000, 1000)
        return np.log(_shift(self.mantissa, near)) + (self.exponent - near) * _LOG_2

    def sum(self) -> Wide:
        """Sum along the first axis."""
        top = self.exponent.max(axis=0)
        return Wide(_shift(self.mantissa, self.exponent - top).sum(axis=0), top)

    def __getitem__(self, index: Any) -> Wide:
        return Wide(self.mantissa[index], self.exponent[index])

    def __str__(self) -> str:
        if self.mantissa.ndim:
            return "[" + ", ".join(str(self[i]) for i in range(len(self.mantissa))) + "]"
        if self.mantissa == 0 or not np.isfinite(self.mantissa) or abs(self.exponent) < 1000:
            return f"{float(self):.12g}"
        if abs(self.exponent) > 1e15:
            return f"{'-' * int(self.mantissa < 0)}exp({float(abs(self).log()):.6g})"
        power = _DECIMAL.power(2, int(self.exponent))
        return f"{_SHOWN.multiply(Decimal(float(self.mantissa)), power).normalize(_SHOWN):e}"

    __repr__ = __str__

    def __neg__(self) -> Wide:
        return Wide(-self.mantissa, self.exponent)

    def __abs__(self) -> Wide:
        return Wide(abs(self.mantissa), self.exponent)

    def __add__(self, other: Wide | ArrayLike) -> Wide:
        other = Wide.of(other)
        top = np.maximum(self.exponent, other.exponent)
        mine = _shift(self.mantissa, self.exponent - top)
        return Wide(mine + _shift(other.mantissa, other.exponent - top), top)

    def __sub__(self, other: Wide | ArrayLike) -> Wide:
        return self + -Wide.of(other)

    def __rsub__(self, other: ArrayLike) -> Wide:
        return -self + other

    def __mul__(self, other: Wide | ArrayLike) -> Wide:
        other = Wide.of(other)
        return Wide(self.mantissa * other.mantissa, self.exponent + other.exponent)

    def __truediv__(self, other: Wide | ArrayLike) -> Wide:
        other = Wide.of(other)
        return Wide(self.mantissa / other.mantissa, self.exponent - other.exponent)

    def __rtruediv__(self, other: ArrayLike) -> Wide:
        return Wide(other) / self

    def __pow__(self, other: Wide | ArrayLike) -> Wide:
        power = np.asarray(other, float)
        scaled = np.where(self.mantissa == 0, 0.0, self.exponent * power)
        whole = np.floor(scaled)
        if np.all(abs(power) < 500):
            return Wide(self.mantissa**power * np.exp2(scaled - whole), whole)
        return Wide.exp(self.log() * power)

    __radd__ = __add__
    __rmul__ = __mul__
