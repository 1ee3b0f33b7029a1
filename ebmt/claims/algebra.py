"""Proofs by computer algebra, from the definitions: identities, gaps, and signs that are plain.

A proof speaks of the points where both sides are defined. It never refutes.
"""

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

import sympy as sp
from sympy import Expr

from ebmt.claims.boxes import as_written
from ebmt.claims.declare import Claim
from ebmt.claims.ranges import Among, End, Formula, Range, Scope, Span, resolve
from ebmt.claims.relations import Eq, Increasing, Le, Relation
from ebmt.slabs import Slab
from ebmt.symbolic import deciding, fractions
from ebmt.symbolic.definitions import Definitions, for_slab
from ebmt.symbolic.model import FUNCTIONS, SymbolicModel, exact

_DEFINED = "where both sides are defined"
_REMEMBERED = 1024  # a search makes a new claim for every value that it tries


@dataclass(frozen=True)
class Proof:
    """Whether algebra settled a claim. The note says how, or why not."""

    proved: bool
    note: str

    def __bool__(self) -> bool:
        return self.proved


_INTEGRALS = (sp.Integral, *(FUNCTIONS[name] for name in ("m_tilde", "m1", "m2", "f_n")))
_NO_PLAIN_SIGN = Proof(False, "an integral has no plain sign")


@dataclass(frozen=True)
class Statement:
    """A claim with a symbol for each variable, and the paper's functions by name."""

    claim: Claim
    slab: Slab
    scope: Scope
    relation: Relation

    @staticmethod
    def of(claim: Claim, slab: Slab) -> "Statement":
        model = SymbolicModel(slab)
        scope = claim.scope(model) | {name: model.symbol(name) for name in claim.variables}
        return Statement(claim, slab, scope, claim.relation(scope))

    def _number(self, end: End) -> Decimal | None:
        if isinstance(end, Formula):
            return None
        values = self.claim.witness_values(self.slab)
        return Decimal(str(as_written(end, values)))

    def _forms(self, range_: Range) -> list[Expr]:
        """Return expressions that cover a range between them, and whose signs are plain."""
        if isinstance(range_, Among):
            typed = [str(as_written(value, {})) for value in range_.values]
            listed, inside = list(map(exact, typed)), [0 < Decimal(value) < 1 for value in typed]
            if sum(inside) < 3:
                return listed
            others = [value for value, within in zip(listed, inside, strict=True) if not within]
            return [*others, 1 / (1 + sp.Dummy(positive=True))]
        low, high, p = self._number(range_.low), self._number(range_.high), sp.Dummy(positive=True)
        if range_.open_high:
            high = Decimal("inf")
        if range_.open_low:
            low = Decimal("-inf" if isinstance(range_, Span) else "1e-9")  # or any number in (0, 1)
        if low is None or low < 0:
            return [p, sp.S.Zero, -p]
        if low >= 1:
            return [1 + p, *[sp.S.One] * (low == 1)]
        ends = [sp.S.Zero] * (low == 0)
        if high is not None and high > 1:
            return [p, *ends]
        top = exact(resolve(range_.high, self.scope)) if high is None else sp.S.One
        return [top / (1 + p), *ends, *[top] * (high is None or high == 1)]

    def cases(self, expression: Expr, definitions: Definitions) -> Iterator[Expr]:
        """Yield the expression, unfolded, on each part of the domain."""
        symbols = [exact(self.scope[name]) for name in self.claim.variables]
        for forms in itertools.product(*map(self._forms, self.claim.variables.values())):
            case = expression
            # A range may depend on the variables before it.
            for symbol, form in reversed(list(zip(symbols, forms, strict=True))):
                case = case.subs(symbol, form)
            yield definitions.unfold(case)

    def prove(self, what: str, holds: Callable[[Definitions], bool]) -> Proof:
        for definitions in for_slab(self.slab):
            with suppress(fractions.Unwieldy):
                if holds(definitions):
                    return Proof(True, f"{what} by algebra, {definitions.reach}, {_DEFINED}")
        return Proof(False, f"algebra does not show {what}")

    def prove_all(self, what: str, test: Callable[[Expr], bool], expression: Expr) -> Proof:
        return self.prove(what, lambda known: all(map(test, self.cases(expression, known))))


def _difference(relation: Le | Eq) -> Expr:
    return exact(relation.right) - exact(relation.left)


def _identity(statement: Statement) -> Proof:
    if not isinstance(statement.relation, Eq):
        return Proof(False, "it is not an identity")
    return statement.prove_all("left = right", deciding.is_zero, _difference(statement.relation))


def _gap(statement: Statement) -> Proof:
    relation = statement.relation
    if not isinstance(relation, Le) or relation.gap is None:
        return Proof(False, "it states no gap")
    mismatch = _difference(relation) - exact(relation.gap)
    return statement.prove_all("gap = right − left", deciding.is_zero, mismatch)


def _rises(statement: Statement, relation: Increasing, known: Definitions) -> bool:
    along, value = exact(statement.scope[relation.along]), known.unfold(exact(relation.value))
    # Only a fraction in the variable is surely smooth away from the zeros of its denominator.
    if not value.is_rational_function(along):
        return False
    value = fractions.cancel(value)
    slopes, values = (statement.cases(x, known) for x in (value.diff(along), value))
    return all(map(deciding.is_nonnegative, slopes)) and all(map(deciding.is_finite, values))


def _sign(statement: Statement) -> Proof:
    relation, variables = statement.relation, statement.claim.variables
    if isinstance(relation, Increasing):
        ranges = list(variables.values())[list(variables).index(relation.along) :]
        moving = any(isinstance(end, Formula) for r in ranges[1:] for end in (r.low, r.high))
        if moving or isinstance(ranges[0], Among):
            return Proof(False, f"the domain may have a hole along {relation.along}")
        if exact(relation.value).has(*_INTEGRALS):
            return _NO_PLAIN_SIGN
        return statement.prove("a slope ≥ 0", lambda known: _rises(statement, relation, known))
    if not isinstance(relation, Le):
        return Proof(False, "it is neither an inequality nor a monotonicity")
    stated = relation.gap is not None and _gap(statement)
    excess = exact(relation.gap) if stated else _difference(relation)
    if excess.has(*_INTEGRALS):
        return _NO_PLAIN_SIGN
    weak = statement.prove_all("right − left ≥ 0", deciding.is_nonnegative, excess)
    return (weak and statement.prove_all("right − left > 0", deciding.is_positive, excess)) or weak


def _attempt(method: Callable[[Statement], Proof], claim: Claim, slab: Slab) -> Proof:
    try:
        return method(Statement.of(claim, slab))
    except (TypeError, ValueError, AttributeError, sp.BasePolynomialError) as error:
        return Proof(False, f"algebra cannot read the claim: {error}")


_remembered = lru_cache(_REMEMBERED)(_attempt)


def _prove(method: Callable[[Statement], Proof], claim: Claim, slab: Slab) -> Proof:
    # A user's claim may read globals that change.
    return (_remembered if claim.in_book else _attempt)(method, claim, slab)


def prove_identity(claim: Claim, slab: Slab) -> Proof:
    """Prove an `Eq` on its whole domain."""
    return _prove(_identity, claim, slab)


def prove_gap(claim: Claim, slab: Slab) -> Proof:
    """Prove that the stated gap of an `Le` is right − left on its whole domain."""
    return _prove(_gap, claim, slab)


def prove_sign(claim: Claim, slab: Slab) -> Proof:
    """Prove an `Le` or an `Increasing` whose difference or slope is made of parts of known sign."""
    return _prove(_sign, claim, slab)
