"""The symbolic back end of the claims: `Model` on expressions, with nothing unfolded."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NoReturn

import sympy as sp

from ebmt.slabs import Slab
from ebmt.symbolic import Exact

LAMBDA = sp.Symbol("Lambda", positive=True)
# The paper's functions, each under the name that it has in `Model`.
NAMES = (
    *("phi", "Phi_bar", "Phi_bar_inv", "gamma", "g", "G_bar", "g_minus", "log_g_slope"),
    *("beta", "beta_w", "l_value", "q_value", "m_value"),
    *("r", "xi", "zeta", "chi", "zeta_minus_xi"),
    *("m_tilde", "m1", "m2", "f_n", "w0", "w1", "w2", "w_star", "u_star"),
)
FUNCTIONS = {name: sp.Function(name, real=True) for name in NAMES}
_LONGEST = 400  # a power of ten beyond this stays a symbol, so that no huge integer is formed


def exact(value: Any) -> sp.Expr:
    """Return a term, a decimal string or a plain number as an expression, with no rounding."""
    if isinstance(value, Term):
        return value.expression
    if isinstance(value, str):
        number = Decimal(value)
        if not number.is_finite():
            return sp.oo if number > 0 else -sp.oo
        if abs(number.adjusted()) > _LONGEST:
            size = sp.Symbol(f"{number.copy_abs():e}", positive=True)
            return size if number > 0 else -size
        return sp.Rational(*number.as_integer_ratio())
    return sp.Rational(value)


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    # SymPy would write out 2 to the power of a billion, so such an exponent stays a symbol.
    if exponent.is_Rational and abs(exponent.p) > _LONGEST:
        exponent = sp.sign(exponent) * sp.Symbol(str(abs(exponent)), positive=True)
    return base**exponent


def _forward(operation: Callable[[Any, Any], Any]) -> Callable[[Term, Term | float], Term]:
    return lambda self, other: Term(operation(self.expression, exact(other)))


def _backward(operation: Callable[[Any, Any], Any]) -> Callable[[Term, float], Term]:
    return lambda self, other: Term(operation(exact(other), self.expression))


class Term:
    """A number of the symbolic model. A bare expression would round a plain operand."""

    def __init__(self, expression: sp.Expr) -> None:
        self.expression = expression

    __add__, __radd__ = _forward(operator.add), _backward(operator.add)
    __sub__, __rsub__ = _forward(operator.sub), _backward(operator.sub)
    __mul__, __rmul__ = _forward(operator.mul), _backward(operator.mul)
    __truediv__, __rtruediv__ = _forward(operator.truediv), _backward(operator.truediv)
    __pow__, __rpow__ = _forward(_power), _backward(_power)

    def __neg__(self) -> Term:
        return Term(-self.expression)

    def __abs__(self) -> Term:
        return Term(sp.Abs(self.expression))

    def _branch(self, *other: object) -> NoReturn:
        raise TypeError("a claim may not compare or branch on its variables")

    __bool__ = __eq__ = __ne__ = _branch

    def __repr__(self) -> str:
        return str(self.expression)


def _lift(function: Callable[..., sp.Expr]) -> Callable[..., Term]:
    return lambda *arguments: Term(function(*map(exact, arguments)))


def _weight(name: str) -> Callable[..., Term]:
    def root(n: Term, signals: Sequence[tuple[Term, Term]], nu: Term) -> Term:
        return _lift(FUNCTIONS[name])(n, *(x for pair in signals for x in pair), nu)

    return root


class SymbolicModel(Exact):
    """See `ebmt.model.Model`. Each of the paper's functions stays a named symbol.

    Examples
    --------
    >>> import ebmt
    >>> m = SymbolicModel(ebmt.QuasiCauchy())
    >>> w = m.symbol("w")
    >>> 0.25 * m.beta(m.zeta(w)) / w
    beta(zeta(w))/(4*w)
    """

    def __init__(self, slab: Slab) -> None:
        self.slab = slab
        self.pi, self.Lambda, self.infinity = Term(sp.pi), Term(LAMBDA), Term(sp.oo)
        self.exp, self.log, self.sqrt = _lift(sp.exp), _lift(sp.log), _lift(sp.sqrt)
        self.expm1, self.log1p = _lift(lambda x: sp.exp(x) - 1), _lift(lambda x: sp.log(1 + x))
        # SymPy would spend long on trying to order the two arguments.
        self.minimum = _lift(lambda x, y: -Larger(-x, -y))
        self.maximum = _lift(Larger)
        vars(self).update({name: _lift(function) for name, function in FUNCTIONS.items()})
        self.w1, self.w2 = _weight("w1"), _weight("w2")

    def num(self, value: str | float | Term) -> Term:
        return Term(exact(value))

    def symbol(self, name: str) -> Term:
        """Return a real variable."""
        return Term(sp.Symbol(name, real=True))

    def integral(self, f: Callable[[Term], Term], *knots: Term) -> Term:
        u = sp.Dummy("u", real=True)
        return Term(sp.Integral(exact(f(Term(u))), (u, exact(knots[0]), exact(knots[-1]))))


class Larger(sp.Function):
    """The larger of two real numbers."""

    is_real = True

    def _eval_is_nonnegative(self) -> bool | None:
        return any(x.is_nonnegative for x in self.args) or None
