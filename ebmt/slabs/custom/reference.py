"""A custom slab in mpmath: each function is an integral of the density that the user wrote."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any

from mpmath import mp

from ebmt.reference.formulas import Formulas, bare_phi, bare_Phi_bar
from ebmt.reference.numerics import Real, integrate
from ebmt.slabs.custom import CustomSlab
from ebmt.slabs.custom.density import evaluate

_CELL = 4  # knots lie on multiples of this, so that integrals at nearby x share their nodes


def _plus(x: Real, y: Real) -> Real:
    return mp.fadd(x, y, exact=True)


def _minus(x: Real, y: Real) -> Real:
    return mp.fsub(x, y, exact=True)


def _depth() -> Real:
    """Return how far below its peak the log of an integrand stops counting."""
    return (mp.prec + 10) * mp.ln2


class Reference(Formulas):
    def __init__(self, slab: CustomSlab) -> None:
        super().__init__(slab)
        self._log_height = lru_cache(2**16)(lambda u: evaluate(slab.log_density, u))
        self._heights = lru_cache(2**16)(lambda u, _: self._fresh_height(u))
        self._tails = lru_cache(256)(lambda start, _: self._beyond(start, lambda u: 1))

    def guard(self, x: Real) -> AbstractContextManager[Any]:
        return mp.extraprec(10)  # no integrand cancels, and each bit costs nodes

    def Lambda(self) -> Real:
        return mp.mpf(self.slab.Lambda)

    def bend(self) -> Real:
        return self.Lambda() if mp.isfinite(self.Lambda()) else mp.zero

    def _fresh_height(self, u: Real) -> Real:
        return mp.exp(evaluate(self.slab.log_density, u))

    def _height(self, u: Real) -> Real:
        """Return γ(u) before it is normalised."""
        return self._heights(mp.convert(u), mp.prec)

    def _tail(self, start: int) -> Real:
        return self._tails(start, mp.prec)

    def _beyond(self, start: int, weight: Callable[[Real], Real]) -> Real:
        """Integrate the weighted height from `start` up, over u = start + sinh t."""

        def f(t: Real) -> Real:
            u = _plus(start, mp.sinh(t))
            return weight(u) * self._fresh_height(u) * mp.cosh(t)

        knots, top = [mp.zero, mp.mpf(0.5)], f(mp.zero)
        while (last := f(knots[-1])) > top * mp.eps / 1024 or knots[-1] < 4:
            knots, top = [*knots, knots[-1] * 2], max(top, last)
        return integrate(f, knots)

    def _log_joint(self, x: Real, cell: int) -> Real:
        u = mp.convert(_CELL * cell)
        return _minus(self._log_height(u), mp.ldexp(mp.fmul(*[_minus(x, u)] * 2, exact=True), -1))

    def _peak(self, x: Real) -> int:
        """Return the cell at which φ(x − u)γ(u) stops rising, sought downwards from x."""
        high, stride = max(int(x) // _CELL, 0) + 1, 1

        def rises(cell: int) -> bool:
            return cell < 0 or self._log_joint(x, cell + 1) > self._log_joint(x, cell)

        while not rises(low := max(high - stride, -1)):
            high, stride = low, 2 * stride
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if rises(middle) else (low, middle)
        return high

    def mode(self, x: Real) -> Real:
        return mp.convert(_CELL * self._peak(x))

    def _around_peak(self, x: Real, kernel: Callable[[Real], Real], end: int = 0) -> Real:
        """Integrate kernel(u)·height(u) where φ(x − u)γ(u) counts, and on up to `end`."""
        peak = self._peak(x)
        floor = _minus(self._log_joint(x, peak), _depth())
        first, last = max(peak - 1, 0), peak + 1
        while first > 0 and self._log_joint(x, first) > floor:
            first -= 1
        while self._log_joint(x, last) > floor:
            last += 1
        base = _CELL * peak
        knots = [mp.convert(_CELL * cell - base) for cell in range(first, last + 1)]
        if x < -_CELL:  # the integrand falls like exp(xu)
            width = mp.ldexp(1, -mp.mag(x))
            knots = [mp.zero, *(width * 4**k for k in range(1, 2 + mp.mag(_depth()) // 2 + 1))]
        while end and knots[-1] < end - base:
            knots.append(min(2 * knots[-1], mp.convert(end - base)))
        if end:
            knots = [knot for knot in knots if knot <= end - base]
        return integrate(lambda v: kernel(u := _plus(base, v)) * self._height(u), knots)

    def gamma(self, x: Real) -> Real:
        return self._height(mp.fneg(x, exact=True) if x < 0 else x) / (2 * self._tail(0))

    def g_minus(self, x: Real) -> Real:
        mirrored = mp.fneg(x, exact=True)
        total = self._around_peak(mirrored, lambda u: bare_phi(_minus(mirrored, u)))
        return total / (2 * self._tail(0))

    def g(self, x: Real) -> Real:
        x = mp.fneg(x, exact=True) if x < 0 else x
        total = self._around_peak(x, lambda u: bare_phi(_minus(x, u)) * (1 + mp.exp(-2 * x * u)))
        return total / (2 * self._tail(0))

    def G_bar(self, x: Real) -> Real:
        if x < 0:
            return 1 - self.G_bar(mp.fneg(x, exact=True))
        # From `end` on, the noise no longer brings θ back below x.
        end = _CELL * (int(x) // _CELL + 2 + int(mp.sqrt(2 * _depth())) // _CELL)

        def passes(u: Real) -> Real:
            mirror = bare_Phi_bar(_plus(x, u)) if 2 * x * u < _depth() else 0
            return bare_Phi_bar(_minus(x, u)) + mirror

        return (self._around_peak(x, passes, end) + self._tail(end)) / (2 * self._tail(0))

    def m1_at_0(self, mu: Real) -> Real:
        far = mp.mpf(10) ** 1000
        if mu * far + self._log_height(far) > -far * mp.eps:
            return mp.inf
        return self._beyond(0, lambda u: 2 * mp.sinh(mu * u / 2) ** 2) / self._tail(0)
