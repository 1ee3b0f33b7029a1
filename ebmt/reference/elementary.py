"""The functions of `ebmt.model.Model` that need no slab, in mpmath."""

from mpmath import mp

from ebmt.reference import densities
from ebmt.reference.numerics import Real, within


class Elementary:
    def __init__(self) -> None:
        self.num, self.exp, self.expm1 = mp.mpf, mp.exp, mp.expm1
        self.minimum, self.maximum = min, max
        self.phi, self.Phi_bar = densities.phi, densities.Phi_bar

    @property
    def pi(self) -> Real:
        return +mp.pi

    # mpmath would go on into the complex plane.
    def log(self, x: Real) -> Real:
        return mp.log(within("x", x, "[0, inf]"))

    def log1p(self, x: Real) -> Real:
        return mp.log1p(within("x", x, "[-1, inf]"))

    def sqrt(self, x: Real) -> Real:
        return mp.sqrt(within("x", x, "[0, inf]"))
