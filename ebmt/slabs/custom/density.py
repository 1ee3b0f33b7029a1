"""The user's log density: checked, normalised and tabulated."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import Any

import numpy as np
from mpmath import mp

from ebmt.arguments import shown
from ebmt.reference.elementary import Elementary
from ebmt.reference.numerics import Real, exclusive, guard
from ebmt.slabs.custom.curves import Curve, fit_curve
from ebmt.slabs.custom.quadrature import log_beyond, log_tails

LogDensity = Callable[[Any, Any], Any]

LAST = 712  # in s = log(1 + x): just past the largest float
_LOWEST = -1e305  # a curve ends before its values overflow
_LOST_MASS = 1e-12  # the most that may lie past LAST, where it is only estimated
_NARROW, _WIDE = 1e-4, 1e-100  # the least 1 − (g/φ)(0) and (g/φ)(0) that are resolved

_M = Elementary()
_HOW = (
    "Write it as lambda m, x: -m.log1p(x * x), with abs, arithmetic and m."
    + ", m.".join(name for name in dir(_M) if not name.startswith("_"))
    + ", in place of NumPy's or math's functions."
)


def evaluate(log_density: LogDensity, x: Real) -> Real:
    """Return the user's function at x, with guard digits, or say what is wrong with it."""
    with guard(x):
        try:
            value = mp.convert(log_density(_M, x))
        except (ValueError, ZeroDivisionError):
            value = mp.nan
        except (AttributeError, OverflowError, TypeError) as error:
            raise ValueError(
                f"log_density failed at x = {mp.nstr(x, 6)}: {error}. {_HOW}"
            ) from error
    if not (isinstance(value, mp.mpf) and mp.isfinite(value)):
        raise ValueError(
            f"log_density is not a finite real number at x = {mp.nstr(x, 6)}; got "
            f"{mp.nstr(value, 6)}. A slab's density is finite and positive on the whole line."
        )
    return value


def _symmetric(log_density: LogDensity, x: Real) -> Real:
    right, left = evaluate(log_density, x), evaluate(log_density, -x)
    if abs(right - left) > 1e-14 * (1 + abs(right)):
        raise ValueError(
            f"log_density is not symmetric: it is {mp.nstr(right, 12)} at x = {mp.nstr(x, 6)} "
            f"and {mp.nstr(left, 12)} at −x"
        )
    return right


def _require_all_digits(log_density: LogDensity) -> None:
    """Refuse a function that goes through float64, whose noise would stall the reference."""
    with mp.workprec(120):
        steps = (0, mp.ldexp(1, -80), mp.ldexp(1, -20))
        at, near, far = (_symmetric(log_density, mp.mpf(0.7) + step) for step in steps)
        slopes = (near - at) / steps[1], (far - at) / steps[2]
    if abs(slopes[0] - slopes[1]) > 1e-3 * max(abs(slopes[1]), 1e-9):
        raise ValueError(f"log_density rounds its argument to float64. {_HOW}")


def _shape(log_density: LogDensity) -> tuple[Callable[[np.ndarray], np.ndarray], float]:
    """Return log(γ/γ(0)) as a function of s, and the last s at which floats hold it."""
    top = evaluate(log_density, mp.zero)
    known: dict[float, float] = {}

    def at(s: float) -> float:
        if s not in known:
            known[s] = float(_symmetric(log_density, mp.expm1(s)) - top)
        return known[s]

    # Outwards in steps that double: a tail like exp(−eˣ) cannot be evaluated at 1e300.
    reach = 1.0
    while reach < LAST and abs(at(reach)) < -_LOWEST:
        reach = min(2 * reach, LAST)
    grid = np.linspace(0, reach, 1025)
    end = grid[bisect_left(grid, True, key=lambda s: not abs(at(s)) < -_LOWEST) - 1]
    return lambda s: np.array([at(point) for point in s.tolist()]), float(end)


def _log_mass(curve: Curve) -> float:
    beyond = log_beyond(curve)
    total = float(log_tails(curve, np.zeros(1))[0])
    if not beyond < total + math.log(_LOST_MASS):
        raise ValueError(
            "the density is not integrable, or has mass past x = 1e308: its tails must fall "
            "faster than 1/|x|^1.04. Is log_density the logarithm, with its minus sign?"
        )
    return total + math.log(2)


def _require_resolved(log_gamma: Curve) -> None:
    s = np.geomspace(1e-12, 4, 2000)
    x = np.expm1(s)
    # Only the orders of magnitude matter here.
    mass = 2 * np.exp(log_gamma(s) + s)
    kept, lost = (np.trapezoid(mass * f, s) for f in (np.exp(-x * x / 2), -np.expm1(-x * x / 2)))
    if (lost < _NARROW / 4 and not kept < 0.5) or log_gamma(0.0) > -math.log(_NARROW) * 2:
        raise ValueError("the slab is over a hundred times narrower than the noise: rescale it")
    if not kept > _WIDE:
        raise ValueError(f"the slab has under {_WIDE:g} of its mass within the noise: rescale it")


@exclusive
def tabulate(log_density: LogDensity) -> Curve:
    """Return log γ for a log density that is known up to a constant."""
    if not callable(log_density):
        raise ValueError(f"log_density must be a function; got {shown(log_density)}. {_HOW}")
    with mp.workprec(80):
        _require_all_digits(log_density)
        shape, end = _shape(log_density)
        log_mass = _log_mass(fit_curve(shape, end))
        log_gamma = fit_curve(lambda s: shape(s) - log_mass, end)
    _require_resolved(log_gamma)
    return log_gamma
