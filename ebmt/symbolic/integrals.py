"""Integrals of g, of its logarithmic slope, of φ·γ, and of polynomials times normal factors."""

from dataclasses import dataclass

import sympy as sp
from sympy import Expr

from ebmt.symbolic.fractions import cancel, factor
from ebmt.symbolic.primitives import NormalTail, SlabDensity, SlabTail, UpperHalf, g


class NoFormula(ValueError):
    """The integral is of no kind that this module knows."""


@dataclass(frozen=True)
class Monomial:
    """scale · u^power · exp(slope·u − curvature·u²/2) · rest, where only `rest` has more of u."""

    scale: Expr
    power: int
    slope: Expr
    curvature: Expr
    rest: Expr

    @staticmethod
    def of(term: Expr, u: sp.Symbol) -> "Monomial":
        scale, varying = term.as_independent(u, as_Add=False)
        power, exponent, rest = 0, sp.S.Zero, sp.S.One
        for part in sp.Mul.make_args(varying):
            base, times = part.as_base_exp()
            if base is sp.E and times.is_polynomial(u) and sp.degree(times, u) <= 2:
                exponent += sp.expand(times)
            elif base == u and times.is_Integer and (times > 0 or u.is_positive):
                power += int(times)
            else:
                rest *= part
        constant, slope, square = (exponent.coeff(u, k) for k in range(3))
        return Monomial(scale * sp.exp(constant), power, slope, -2 * square, rest)

    @property
    def is_constant(self) -> bool:
        """Whether all but `rest` is."""
        return self.power == self.slope == self.curvature == 0


def _monomials(expression: Expr, u: sp.Symbol) -> list[Monomial]:
    top, bottom = cancel(expression).as_numer_denom()
    terms = sp.Add.make_args(sp.expand(top))
    return [Monomial.of(term / factor(bottom), u) for term in terms if term != 0]


def _plain(power: int, slope: Expr, curvature: Expr, u: sp.Symbol) -> Expr:
    """Return an antiderivative of u^power · exp(slope·u − curvature·u²/2), by parts."""
    bell = sp.exp(slope * u - curvature * u**2 / 2)

    def lower(by: int) -> Expr:
        return _plain(power - by, slope, curvature, u) if power >= by else sp.S.Zero

    if power < 0:
        if curvature != 0 or not slope.is_nonzero:
            raise NoFormula
        if power == -1:
            return sp.Ei(slope * u)
        return (u ** (power + 1) * bell - slope * _plain(power + 1, slope, curvature, u)) / (
            power + 1
        )
    if curvature.is_positive and power:
        return (slope * lower(1) + (power - 1) * lower(2) - u ** (power - 1) * bell) / curvature
    if curvature.is_positive:
        height = sp.sqrt(2 * sp.pi / curvature) * sp.exp(slope**2 / (2 * curvature))
        return -height * NormalTail(sp.sqrt(curvature) * (u - slope / curvature))
    if curvature == 0 and slope.is_nonzero:
        return (u**power * bell - power * lower(1)) / slope
    if curvature == slope == 0:
        return u ** (power + 1) / (power + 1)
    raise NoFormula


def _tail_slope(tail: Expr, u: sp.Symbol) -> Expr:
    """Return s, for a factor Φ̄(su + c) or Ḡ(su + c)."""
    if not isinstance(tail, NormalTail | SlabTail) or tail.args[0].diff(u).has(u):
        raise NoFormula
    return tail.args[0].diff(u)


def _antiderivative(term: Monomial, u: sp.Symbol) -> Expr:
    plain = term.scale * _plain(term.power, term.slope, term.curvature, u)
    if term.rest == 1:
        return plain
    if not isinstance(term.rest, NormalTail) or term.curvature != 0:
        raise NoFormula
    remainder = _monomials(plain * term.rest.diff(u), u)
    return plain * term.rest - sum(_antiderivative(part, u) for part in remainder)


def _at_infinity(term: Monomial, u: sp.Symbol) -> Expr:
    if not term.curvature.is_nonnegative:
        raise NoFormula
    heading = sp.S.NegativeOne if term.rest == 1 else _tail_slope(term.rest, u)
    normal_tail = isinstance(term.rest, NormalTail) and heading.is_positive
    if normal_tail or term.curvature.is_positive or term.slope.is_negative:
        return sp.S.Zero
    if not (term.is_constant and heading.is_nonzero and heading.is_number):
        raise NoFormula
    return term.scale if heading < 0 else sp.S.Zero


def evaluate(integral: sp.Integral) -> Expr:
    """Return an integral in closed form, or raise `NoFormula`."""
    if len(integral.limits) > 1 or integral.function.has(sp.Integral):
        raise NoFormula
    ((u, low, high),) = integral.limits
    integrand = integral.function
    if low.is_nonnegative and (high is sp.oo or high.is_nonnegative):
        u, old = sp.Dummy("u", positive=True), u
        integrand = integrand.subs(old, u)
    if integrand.has(UpperHalf) and not (times := cancel(integrand * g(u) / g(u).diff(u))).has(u):
        if high is sp.oo:
            raise NoFormula
        return times * sp.log(g(high) / g(low))
    # Write g₊(−u) as g(u) − g₊(u), so that a multiple of g is one term.
    whole = sp.Function("whole", positive=True)(u)
    convolved, primitive = sp.S.Zero, sp.S.Zero
    for term in _monomials(integrand.subs(UpperHalf(-u), whole - UpperHalf(u)), u):
        if term.rest == whole and term.is_constant:
            primitive -= term.scale * SlabTail(u)
        elif (term.rest, term.power, term.curvature, low, high) == (SlabDensity(u), 0, 1, 0, sp.oo):
            height = sp.sqrt(2 * sp.pi) * sp.exp(term.slope**2 / 2)
            convolved += term.scale * height * UpperHalf(term.slope)
        else:
            primitive += _antiderivative(term, u)
    if high is sp.oo:
        top = sum(_at_infinity(term, u) for term in _monomials(primitive, u))
    else:
        top = primitive.subs(u, high)
    return convolved + top - primitive.subs(u, low)


def _where_known(integral: sp.Integral) -> Expr:
    try:
        return evaluate(integral)
    except NoFormula:
        return integral


def eliminate(expression: Expr) -> Expr:
    """Evaluate each integral that has a formula. Then try the rest as one, if they only add up."""
    expression = expression.replace(lambda part: isinstance(part, sp.Integral), _where_known)
    integrals = list(expression.atoms(sp.Integral))
    if len({integral.limits[0][1:] for integral in integrals}) != 1:
        return expression
    marks, u = [sp.Dummy(real=True) for _ in integrals], sp.Dummy("u", real=True)
    marked = expression.xreplace(dict(zip(integrals, marks, strict=True)))
    top, bottom = sp.together(marked).as_numer_denom()
    weights = [top.diff(mark) for mark in marks]
    if any(x.has(*marks) for x in (bottom, *weights)) or any(len(i.limits) > 1 for i in integrals):
        return expression
    joint = sum(
        weight * integral.function.subs(integral.variables[0], u)
        for weight, integral in zip(weights, integrals, strict=True)
    )
    joined = _where_known(sp.Integral(joint, (u, *integrals[0].limits[0][1:])))
    return (top.subs(dict.fromkeys(marks, 0)) + joined) / bottom
