"""The few functions that the definitions come down to, and all that algebra knows of them.

The rules are numbered as in book/start/algebra.md. Each holds wherever its arguments are defined.
"""

import sympy as sp

from ebmt.symbolic.fractions import cancel, checked

# Rule 3: g(0) < φ(0), so that the c₁ of Lemma S-20 is positive.
_C1 = sp.Dummy("c1", positive=True)


def phi(x: sp.Expr) -> sp.Expr:
    return sp.exp(-sp.expand(checked(x**2)) / 2) / sp.sqrt(2 * sp.pi)


class Primitive(sp.Function):
    """A real function of one argument, which is kept in a normal form so that equals meet."""

    is_real = True

    @classmethod
    def eval(cls, x: sp.Expr) -> sp.Expr | None:
        tidy = cancel(x)
        known = cls.known(tidy)
        return cls(tidy, evaluate=False) if known is None and tidy != x else known

    @classmethod
    def known(cls, x: sp.Expr) -> sp.Expr | None:
        """Return the value at x in simpler terms, if a rule gives it."""
        return None


class NormalQuantile(Primitive):
    """Φ̄⁻¹."""


class AtRatio(Primitive):
    """The x ≥ 0 at which g/φ has this value."""

    is_nonnegative = True


class AtTailRatio(Primitive):
    """The x ≥ 0 at which Ḡ/Φ̄ has this value."""

    is_nonnegative = True

    @classmethod
    def known(cls, x: sp.Expr) -> sp.Expr | None:
        return sp.S.Zero if x == 1 else None


class _Tail(Primitive):
    is_positive = True

    @classmethod
    def known(cls, x: sp.Expr) -> sp.Expr | None:
        # Rule 2: the tail of a symmetric density.
        if x == 0:
            return sp.S.Half
        return 1 - cls(-x) if x.could_extract_minus_sign() else None


class NormalTail(_Tail):
    """Φ̄."""

    @classmethod
    def known(cls, x: sp.Expr) -> sp.Expr | None:
        return x.args[0] if isinstance(x, NormalQuantile) else super().known(x)  # rule 4

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -phi(self.args[0])


class SlabTail(_Tail):
    """Ḡ."""

    @classmethod
    def known(cls, x: sp.Expr) -> sp.Expr | None:
        if isinstance(x, AtTailRatio):
            return x.args[0] * NormalTail(x)  # rule 4
        return super().known(x)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -g(self.args[0])


class SlabDensity(Primitive):
    """γ."""

    is_positive = True

    @classmethod
    def known(cls, x: sp.Expr) -> sp.Expr | None:
        return cls(-x) if x.could_extract_minus_sign() else None  # rule 1


class UpperHalf(Primitive):
    """g₊(x), the integral of φ(x − u)γ(u) over u > 0."""

    is_positive = True

    @classmethod
    def known(cls, x: sp.Expr) -> sp.Expr | None:
        if isinstance(x, AtRatio):
            return x.args[0] * phi(x) - cls(-x)  # rule 4
        return phi(x) * _C1 / (1 + _C1) / 2 if x == 0 else None

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return UpperHalfSlope(self.args[0])


class UpperHalfSlope(Primitive):
    """The derivative of g₊."""


def g(x: sp.Expr) -> sp.Expr:
    """Rule 1: as γ is even, the half over u < 0 is g₊(−x)."""
    return UpperHalf(x) + UpperHalf(-x)
