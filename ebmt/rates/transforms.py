"""E e^(zU) for each group, where U = Y − E Y.

With n = 1e100 it is 1 to a hundred digits. So all is kept as the remainder e^(zU) − 1 − zU, whose
mean is the transform less 1. The remainder at z + h follows from those at z and h by products.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from ebmt.fast.jit import compiler, inlined, kernel
from ebmt.rates.terms import Law, Score, beyond

_SERIES_UP_TO, _SERIES_TERMS = 0.1, 10  # the first term left out is 5e-17 of the sum
_NEGLIGIBLE = 1e-13  # a node that moves the log of T's transform by less is left out


class Transforms(NamedTuple):
    """By frequency and group."""

    rise: np.ndarray  # E e^(zU) − 1
    rejected: np.ndarray  # E e^(zU)·1{|X| ≥ cut}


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
            rise[i, k] = math.log1p(rise[i, k])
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
def along_line(
    score: Score, law: Law, cut: float, tilt: float, step: float, count: int
) -> Transforms:
    """Return the transforms at z = tilt + i·j·step, for j < count."""
    rise = np.zeros((count, len(score.counts)), np.complex128)
    rejected = np.zeros((count, len(score.counts)), np.complex128)
    nodes, part = np.empty((6, len(law.y))), np.empty(count, np.complex128)
    largest = abs(tilt) + step * count
    for k in range(len(score.counts)):
        first_moment = 0.0
        for start, stop in ((0, law.spared), (law.spared, len(law.y))):
            kept, first_moment = 0, 0.0
            for i in range(start, stop):
                u = law.y[i] - score.centres[k]
                first_moment += law.mass[k, i] * u
                size = score.counts[k] * law.mass[k, i] * (largest * u) ** 2
                if size > _NEGLIGIBLE or (tilt * u > 1 and size * math.exp(tilt * u) > _NEGLIGIBLE):
                    now, stride = _remainder(complex(tilt * u)), _remainder(1j * step * u)
                    nodes[0, kept], nodes[1, kept] = law.mass[k, i], u
                    nodes[2, kept], nodes[3, kept] = now.real, 0.0
                    nodes[4, kept], nodes[5, kept] = stride.real, stride.imag
                    kept += 1
            _sweep(nodes, kept, tilt, step, part)
            for j in range(count):
                rise[j, k] += part[j]
        # `part` and `first_moment` are now those of the nodes beyond the cut.
        share = beyond(cut, score.means[k])
        for j in range(count):
            rejected[j, k] = share + complex(tilt, j * step) * first_moment + part[j]
    return Transforms(rise, rejected)
