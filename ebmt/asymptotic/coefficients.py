"""Exact coefficients: rational combinations of products of powers of named numbers (fact 15).

A ball around log 2π does not cancel against itself, and would swamp every later term. A name does.
Two spellings of one number that go unrecognised cost a proof, but never make a false one.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, reduce
from typing import Any, TypeVar, cast

from flint import arb, fmpq, fmpz

from ebmt.asymptotic.intervals import JUST_ONE, JUST_ZERO, Interval
from ebmt.asymptotic.text import added, multiple, raised
from ebmt.certified.jets import Unsure

F = TypeVar("F", bound=Callable[..., Any])

_TABLES: list[Any] = []
_ages = itertools.count()
_TRIAL_BITS = 15  # prime factors up to this size are split off; a larger cofactor is one atom


def tabled(function: F) -> F:
    """Remember a function until `forget`. Equal things are then one object, and quick to hash."""
    _TABLES.append(table := lru_cache(maxsize=None)(function))
    return cast(F, table)


def forget() -> None:
    """Empty the tables, which hold the atoms of every piece that has been examined."""
    for table in _TABLES:
        table.cache_clear()


class Atom:
    """A named real number in a known range. It may depend on the parameters, and on y.

    `log` and `exp` are those functions of it, where they have a simpler form.
    """

    def __init__(
        self,
        name: str,
        range_: Interval,
        *,
        positive: bool = False,
        log: Coefficient | None = None,
        exp: Coefficient | None = None,
        integer: fmpz | None = None,
    ) -> None:
        self.name, self.range, self.age = name, range_, next(_ages)
        self.positive = positive or range_.sign > 0
        self.log, self.exp, self.integer = log, exp, integer


class Product:
    """A product of rational powers of atoms. Only a positive atom has a fractional power."""

    def __init__(self, powers: Mapping[Atom, fmpq]) -> None:
        self.powers, self.age = powers, next(_ages)
        self.positive = all(atom.positive for atom in powers)

    @cached_property
    def range(self) -> Interval:
        return reduce(Interval.__mul__, (a.range**p for a, p in self.powers.items()), JUST_ONE)

    def __repr__(self) -> str:
        return "·".join(raised(atom.name, str(p)) for atom, p in self.powers.items())


EMPTY = Product({})


@tabled
def _interned(powers: frozenset[tuple[Atom, int, int]]) -> Product:
    ordered = sorted(powers, key=lambda entry: entry[0].age)
    return Product({atom: fmpq(p, q) for atom, p, q in ordered}) if powers else EMPTY


def _product(powers: Mapping[Atom, fmpq]) -> Product:
    return _interned(frozenset((a, int(p.p), int(p.q)) for a, p in powers.items() if p))


def _reduced(powers: dict[Atom, fmpq]) -> tuple[fmpq, Product]:
    """Move whole powers of integers into a rational factor, so that √2·√2 is 2."""
    factor = fmpq(1)
    for atom, p in powers.items():
        if atom.integer is not None and (whole := int(p.floor())):
            factor *= fmpq(atom.integer) ** whole
            powers[atom] = p - whole
    return factor, _product(powers)


def _merged(a: Product, b: Product, sign: int) -> dict[Atom, fmpq]:
    return {**a.powers, **{x: a.powers.get(x, 0) + sign * p for x, p in b.powers.items()}}


@tabled
def _times(a: Product, b: Product) -> tuple[fmpq, Product]:
    return _reduced(_merged(a, b, 1))


@tabled
def joined(a: Product, b: Product, sign: int) -> Product:
    """Return a·b, or a/b for the sign −1."""
    return _product(_merged(a, b, sign))


@tabled
def common(a: Product, b: Product) -> Product:
    """Return the least power in a and b of each atom that stays away from 0."""
    atoms = [atom for atom in (*a.powers, *b.powers) if atom.range.sign > 0]
    return _product({x: fmpq(min(a.powers.get(x, 0), b.powers.get(x, 0))) for x in atoms})


class Coefficient:
    """A sum of products, each with a rational weight. Equality is that of the spelling."""

    def __init__(self, terms: dict[Product, fmpq]) -> None:
        self.terms = terms

    @staticmethod
    def of(value: Atom | fmpq | int) -> Coefficient:
        if isinstance(value, Atom):
            return Coefficient({_product({value: fmpq(1)}): fmpq(1)})
        return Coefficient({EMPTY: fmpq(value)} if value else {})

    @staticmethod
    def within(name: str, range_: Interval, positive: bool = False) -> Coefficient:
        """Return a new name for some number of this range."""
        return Coefficient.of(Atom(name, range_, positive=positive))

    @property
    def rational(self) -> fmpq | None:
        return self.terms.get(EMPTY, fmpq(0)) if self.terms.keys() <= {EMPTY} else None

    @cached_property
    def unit(self) -> Product:
        """A positive factor of every term. Bounds are multiples of it, so its width is harmless."""
        return reduce(common, self.terms, next(iter(self.terms), EMPTY))

    @cached_property
    def in_units(self) -> Interval:
        """The range of the coefficient divided by its unit."""
        total = JUST_ZERO
        for product, weight in self.terms.items():
            ball = arb(weight)
            total += Interval(ball, ball) * joined(product, self.unit, -1).range
        return total

    @property
    def range(self) -> Interval:
        return self.in_units * self.unit.range

    @cached_property
    def sign(self) -> int:
        """1 or −1 if that is certainly the strict sign, and otherwise 0."""
        signs = {(1 if q > 0 else -1) if p.positive else 0 for p, q in self.terms.items()}
        return signs.pop() if signs in ({1}, {-1}) else self.in_units.sign

    @cached_property
    def _spelling(self) -> frozenset[tuple[Product, int, int]]:
        return frozenset((product, int(q.p), int(q.q)) for product, q in self.terms.items())

    def __hash__(self) -> int:
        return hash(self._spelling)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Coefficient) and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Coefficient) -> Coefficient:
        terms = dict(self.terms)
        for product, weight in other.terms.items():
            if total := terms.pop(product, 0) + weight:
                terms[product] = total
        return Coefficient(terms)

    def __mul__(self, other: Coefficient) -> Coefficient:
        return sum_of_products([(self, other)])

    def scaled(self, by: fmpq | int) -> Coefficient:
        return Coefficient({product: q * by for product, q in self.terms.items()} if by else {})

    def _factored(self) -> tuple[Coefficient, Coefficient]:
        """Return a single term and a cofactor, which proportional coefficients share."""
        parts = {joined(product, self.unit, -1): q for product, q in self.terms.items()}
        weight = parts[min(parts, key=lambda product: product.age)]
        return Coefficient({self.unit: weight}), Coefficient(parts).scaled(1 / weight)

    def _positive_term(self) -> tuple[Product, fmpq]:
        """Write a positive coefficient as a weight times a product of positive atoms."""
        if not self.sign > 0:
            raise Unsure("the argument of a power or of log may not be positive")
        term, cofactor = self._factored()
        whole = self if len(self.terms) == 1 and next(iter(self.terms)).positive else None
        ((product, weight),) = (whole or term * _magnitude(cofactor, True)).terms.items()
        return product, abs(weight)

    def __abs__(self) -> Coefficient:
        if self.sign or not self:
            return self.scaled(self.sign)
        term, cofactor = self._factored()
        return abs(term) * _magnitude(cofactor, False)

    def __pow__(self, p: fmpq) -> Coefficient:
        if p.q == 1 and self.sign < 0:
            return (self.scaled(-1) ** p).scaled(-1 if p.p % 2 else 1)
        product, weight = self._positive_term()
        powers = {atom: power * p for atom, power in product.powers.items()}
        if p.q > 1:
            for atom, power in _factors(weight):
                powers[atom] = powers.get(atom, 0) + power * p
        factor, product = _reduced(powers)
        return Coefficient({product: factor * (weight ** int(p.p) if p.q == 1 else 1)})

    def log(self) -> Coefficient:
        product, weight = self._positive_term()
        powers = [*product.powers.items(), *_factors(weight)]
        return sum((_log(atom).scaled(power) for atom, power in powers), NOUGHT)

    def exp(self) -> Coefficient:
        parts = (_exp(product, weight) for product, weight in self.terms.items())
        return reduce(Coefficient.__mul__, parts, UNITY)

    def __repr__(self) -> str:
        return added([multiple(str(q), str(product)) for product, q in self.terms.items()])


NOUGHT, UNITY = Coefficient.of(0), Coefficient.of(1)
_LARGEST_POWER = 1000  # of an integer, that is multiplied out


def sum_of_products(pairs: list[tuple[Coefficient, Coefficient]]) -> Coefficient:
    if len(pairs) == 1 and pairs[0][1] is UNITY:
        return pairs[0][0]
    terms: dict[Product, fmpq] = {}
    for first, second in pairs:
        for a, p in first.terms.items():
            for b, q in second.terms.items():
                factor, product = _times(a, b)
                terms[product] = terms.get(product, 0) + factor * p * q
    return Coefficient({product: weight for product, weight in terms.items() if weight})


@tabled
def _magnitude(c: Coefficient, not_zero: bool) -> Coefficient:
    return Coefficient.within(f"|{c}|", abs(c.range), positive=not_zero)


@tabled
def _integer(n: fmpz) -> Atom:
    return Atom(str(n), Interval.of(arb(n)), integer=n)


def _factors(q: fmpq) -> list[tuple[Atom, fmpq]]:
    sides = (q.p, 1), (q.q, -1)
    return [(_integer(n), fmpq(s * k)) for x, s in sides for n, k in x.factor_smooth(_TRIAL_BITS)]


@tabled
def _log(atom: Atom) -> Coefficient:
    if atom.log is not None:
        return atom.log
    return Coefficient.of(Atom(f"log({atom.name})", atom.range.log(), exp=Coefficient.of(atom)))


@tabled
def _exp_atom(exponent: Coefficient) -> Coefficient:
    range_ = exponent.range.exp()
    name = "e" if exponent == UNITY else f"exp({exponent})"
    return Coefficient.of(Atom(name, range_, positive=True, log=exponent))


def _exp(product: Product, weight: fmpq) -> Coefficient:
    """Return exp(weight·product)."""
    if not 1 <= abs(weight) * _LARGEST_POWER <= _LARGEST_POWER**2:
        return _exp_atom(Coefficient({product: weight}))
    atom, power = next(iter(product.powers.items()), (None, 0))
    known = atom.exp if atom and power == 1 and len(product.powers) == 1 else None
    return (known or _exp_atom(Coefficient({product: fmpq(1)}))) ** weight


@tabled
def pi() -> Coefficient:
    return Coefficient.within("π", Interval.of(arb.pi()))
