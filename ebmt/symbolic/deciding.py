"""Whether an unfolded expression is 0, or visibly has a sign. A "no" only means "not shown"."""

import itertools
from collections.abc import Iterator

import sympy as sp
from sympy import Expr

from ebmt.symbolic import fractions
from ebmt.symbolic.integrals import eliminate
from ebmt.symbolic.model import Larger

_MOST_SIGNS = 4  # each factor of unknown sign doubles the cases


def _switch(corner: Expr) -> Expr:
    """Return what is at least 0 where |x| is x, or where the larger of x and y is x."""
    return corner.args[0] - corner.args[1] if isinstance(corner, Larger) else corner.args[0]


def _branch(corner: Expr, sign: int) -> Expr:
    return corner.args[sign < 0] if isinstance(corner, Larger) else sign * corner.args[0]


def _factors(expression: Expr) -> list[Expr]:
    """Return factors whose product has the sign of the expression, wherever that is not 0."""
    powers = [factor.as_base_exp() for factor in sp.Mul.make_args(fractions.factor(expression))]
    return [base if power.is_odd else base**power for base, power in powers if not power.is_even]


def _branches(expression: Expr, assumed: dict[Expr, int]) -> Iterator[Expr]:
    """Yield the expression without its corners, for each choice of signs that is not ruled out.

    Where a factor is 0 both branches agree, so two signs are enough.
    """
    # A corner in an integrand may turn within the range, so it stays.
    corners = [
        corner
        for corner in sp.ordered(expression.atoms(sp.Abs, Larger))
        if corner.free_symbols <= expression.free_symbols
    ]
    if not corners:
        yield expression
        return
    corner, sign, unknown = corners[0], 1, []
    for factor in _factors(_switch(corner)):
        if factor.is_nonnegative or factor.is_nonpositive:
            sign *= 1 if factor.is_nonnegative else -1
        elif factor in assumed:
            sign *= assumed[factor]
        else:
            unknown.append(factor)
    if len(assumed) + len(unknown) > _MOST_SIGNS:
        raise fractions.Unwieldy("it has too many cases")
    for signs in itertools.product((1, -1), repeat=len(unknown)):
        chosen = _branch(corner, sign * sp.prod(signs))
        more = assumed | dict(zip(unknown, signs, strict=True))
        yield from _branches(expression.xreplace({corner: chosen}), more)


def is_zero(expression: Expr) -> bool:
    """Return whether the expression is shown to be 0 wherever it is defined."""
    branches = _branches(fractions.checked(expression), {})
    return all(fractions.numerator(eliminate(branch)) == 0 for branch in branches)


def _factored(expression: Expr) -> Expr:
    """Factor with each positive part held as one symbol, which `factor` would take apart."""
    parts = [part for part in expression.atoms(sp.Function) if part.is_positive]
    return fractions.factor(expression.xreplace({part: sp.Dummy(positive=True) for part in parts}))


def is_positive(expression: Expr) -> bool:
    """Return whether the expression is a product of factors that are plainly above 0."""
    return bool(_factored(fractions.checked(expression)).is_positive)


def is_nonnegative(expression: Expr) -> bool:
    """Return whether the expression, or else each of its terms, has factors of known sign."""
    if _factored(fractions.checked(expression)).is_nonnegative:
        return True
    return expression.is_Add and all(map(is_nonnegative, expression.args))


def is_finite(expression: Expr) -> bool:
    """Return whether the expression is a fraction whose denominator is plainly never 0."""
    _, bottom = _factored(fractions.checked(expression)).as_numer_denom()
    return bool(bottom.is_nonzero)
