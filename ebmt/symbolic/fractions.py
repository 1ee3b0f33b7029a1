"""SymPy's normal forms of a fraction, refused where they would take minutes or fill the memory."""

import math
from collections import defaultdict
from functools import reduce

import sympy as sp
from sympy import Expr

_MOST_TERMS = 20_000
_HIGHEST_DEGREE = 64  # SymPy lists a coefficient for each power of x, and reads exp(kx) as one


class Unwieldy(ValueError):
    """The expression is too large, or is not a finite real number."""


def _terms(expression: Expr) -> float:
    """Return about how many terms an expression has once it is multiplied out."""
    counts = [_terms(part) for part in expression.args]
    count = sum(counts) if expression.is_Add else math.prod(counts) if expression.is_Mul else 1
    if expression.is_Pow or isinstance(expression, sp.exp):
        base, power = expression.as_base_exp()
        parts = sp.Add.make_args(sp.expand(power))
        degree = max(abs(part.as_coeff_Mul(rational=True)[0].p) for part in parts)
        if degree > _HIGHEST_DEGREE:
            raise Unwieldy("a power is too high")
        count = math.comb(int(counts[0]) + degree - 1, degree) if base is not sp.E else 1
    if count > _MOST_TERMS:
        raise Unwieldy("it has too many terms")
    return count


def checked(expression: Expr) -> Expr:
    if expression.has(sp.nan, sp.zoo, sp.I):
        raise Unwieldy("it is not a real number everywhere")
    _terms(expression)
    return expression


def numerator(expression: Expr) -> Expr:
    """Return the numerator over a common denominator, multiplied out."""
    return sp.expand(checked(sp.together(checked(expression)).as_numer_denom()[0]))


def _related(expression: Expr) -> tuple[dict[Expr, Expr], dict[Expr, Expr]]:
    """Return symbols for parts that SymPy takes to be unrelated, and the way back.

    It does not see that exp(x) is the square of exp(x/2), nor that 2π is that of √2·√π.
    """
    root = sp.Dummy(positive=True)
    there, back = {sp.pi: root**2 / 2}, {root: sp.sqrt(2 * sp.pi)}
    rates: dict[Expr, list[Expr]] = defaultdict(list)
    for power in expression.atoms(sp.exp):
        rate, rest = power.exp.as_coeff_Mul(rational=True)
        rates[rest].append(rate)
    for rest, found in rates.items():
        unit, symbol = reduce(sp.gcd, found, 0), sp.Dummy(positive=True)
        there |= {sp.exp(rate * rest): symbol ** (rate / unit) for rate in found}
        back[symbol] = sp.exp(unit * rest)
    # Within the argument of a function nothing is replaced.
    return {part: part for part in expression.atoms(sp.Function)} | there, back


def cancel(expression: Expr) -> Expr:
    there, back = _related(checked(expression))
    plain = expression.xreplace(there)
    checked(sp.together(plain))
    return sp.cancel(plain).xreplace(back)


def factor(expression: Expr) -> Expr:
    return sp.factor(checked(sp.together(checked(expression))))
