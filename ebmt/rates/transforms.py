"""E e^(zU) for each group, where U = Y − E Y.

With n = 1e100 it is 1 to a hundred digits. So all is kept as the remainder e^(zU) − 1 − zU, whose
mean is the transform less 1. The remainder at z + h follows from those at z and h by products.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from ebmt.fast.jit import compiler, inlined, kernel
from ebmt.rates.terms import Law, Line, Score, beyond

_SERIES_UP_TO, _SERIES_TERMS = 0.1, 10  # the first term left out is 5e-17 of the sum
_NEGLIGIBLE = 1e-13  # a node that moves the log of T's transform by less is left out
_FAR = 2.0  # from this log of a group's transform on, no digits cancel in the plain sum
_HUGE = 1e100  # and from this size on, its remainders may have overflowed


class Transforms(NamedTuple):
    """By frequency and group."""

    rise: np.ndarray  # E e^(zU)/unit − 1
    rejected: np.ndarray  # E e^(zU)·1{|X| ≥ cut}/unit
    log_unit: np.ndarray  # by group alone: 0, unless the tilt takes the transform far above 1


@inlined
def _remainder(z: complex) -> complex:
    """Return e^z − 1 − z."""
    if abs(z.real) + abs(z.imag) > _SERIES_UP_TO:
        return cmath.exp(z) - 1 - z
    total = 1 + 0j
    for k in range(_SERIES_TERMS, 2, -1):
        total = 1 + total * z * (1 / k)
    return 0.5 * z * z * total


@inlined
def log1p(z: complex) -> complex:
    """Return log(1 + z), for small z too."""
    if abs(z.real) + abs(z.imag) > 0.5:
        return cmath.log(1 + z)
    squared = z.real * (2 + z.real) + z.imag * z.imag
    return complex(0.5 * math.log1p(squared), math.atan2(z.imag, 1 + z.real))


@kernel
def _log_size(score: Score, law: Law, k: int, c: float) -> float:
    """Return log E e^(cU) for group k as a plain sum, which does not overflow."""
    top, total = -math.inf, 0.0
    for j in range(len(law.y)):
        top = max(top, c * law.y[j]) if law.mass[k, j] > 0 else top
    for j in range(len(law.y)):
        total += law.mass[k, j] * math.exp(min(c * law.y[j] - top, 0.0))
    return top + math.log(total) - c * score.centres[k]


@kernel
def at_doublings(score: Score, law: Law, first: float, count: int) -> np.ndarray:
    """Return log E e^(cU) by c and group, for the real c = first, 2·first, 4·first and so on."""
    rise = np.zeros((count, len(score.counts)))
    for k in range(len(score.counts)):
        for j in range(len(law.y)):
            if law.mass[k, j] > 0:
                linear = first * (law.y[j] - score.centres[k])
                rest = _remainder(complex(linear)).real
                for i in range(count):
                    rise[i, k] += law.mass[k, j] * rest
                    linear, rest = 2 * linear, 2 * rest + (linear + rest) ** 2
        for i in range(count):
            is_finite = rise[i, k] < _HUGE
            rise[i, k] = (
                math.log1p(rise[i, k]) if is_finite else _log_size(score, law, k, first * 2.0**i)
            )
    return rise


@compiler(fastmath={"contract", "reassoc"})  # a sum is vectorised only if it may be reordered
def _sweep(nodes: np.ndarray, count: int, tilt: float, step: float, out: np.ndarray) -> None:
    """Write Σ mass·remainder at z = tilt + i·j·step, for `count` nodes in `along_line`'s rows."""
    mass, u, real, imag = nodes[0], nodes[1], nodes[2], nodes[3]
    step_real, step_imag = nodes[4], nodes[5]
    for j in range(len(out)):
        omega = j * step
        sum_real = sum_imag = 0.0
        for i in range(count):
            sum_real += mass[i] * real[i]
            sum_imag += mass[i] * imag[i]
            a, b = tilt * u[i] + real[i], omega * u[i] + imag[i]
            c, d = step_real[i], step * u[i] + step_imag[i]
            real[i] += step_real[i] + (a * c - b * d)
            imag[i] += step_imag[i] + (a * d + b * c)
        out[j] = complex(sum_real, sum_imag)


@kernel
def _set_node(
    nodes: np.ndarray, i: int, mass: float, u: float, now: float, stride: complex
) -> None:
    nodes[0, i], nodes[1, i], nodes[2, i], nodes[3, i] = mass, u, now, 0.0
    nodes[4, i], nodes[5, i] = stride.real, stride.imag


@kernel
def along_line(score: Score, law: Law, cut: float, line: Line, count: int) -> Transforms:
    """Return the transforms at `count` even steps from ω = 0 to the line's highest frequency."""
    shape, tilt, step = (count, len(score.counts)), line.tilt, line.frequency / (count - 1)
    rise, rejected = np.zeros(shape, np.complex128), np.zeros(shape, np.complex128)
    log_unit = np.zeros(len(score.counts))
    nodes, part = np.empty((6, len(law.y))), np.empty(count, np.complex128)
    for k in range(len(score.counts)):
        # A group that the tilt moves far is summed under its tilted law, with no linear term.
        is_far = line.log_sizes[k] > _FAR
        log_unit[k] = _log_size(score, law, k, tilt) if is_far else 0.0
        share = first_moment = 0.0
        for start, stop in ((0, law.spared), (law.spared, len(law.y))):
            kept, share, first_moment = 0, 0.0, 0.0
            for i in range(start, stop):
                mass, u = law.mass[k, i], law.y[i] - score.centres[k]
                if is_far:
                    mass = math.exp(math.log(mass) + tilt * u - log_unit[k])
                    share += mass
                    if mass > _NEGLIGIBLE:
                        _set_node(nodes, kept, mass, 0.0, 0.0, cmath.exp(1j * step * u) - 1)
                        kept += 1
                    continue
                first_moment += mass * u
                size = score.counts[k] * mass * ((abs(tilt) + line.frequency) * u) ** 2
                if size > _NEGLIGIBLE or (tilt * u > 1 and size * math.exp(tilt * u) > _NEGLIGIBLE):
                    now = _remainder(complex(tilt * u)).real
                    _set_node(nodes, kept, mass, u, now, _remainder(1j * step * u))
                    kept += 1
            _sweep(nodes, kept, tilt, step, part)
            for j in range(count):
                rise[j, k] += part[j]
        # `part`, `share` and `first_moment` are now those of the nodes beyond the cut.
        share = share if is_far else beyond(cut, score.means[k])
        for j in range(count):
            rejected[j, k] = share + complex(tilt, j * step) * first_moment + part[j]
    return Transforms(rise, rejected, log_unit)
