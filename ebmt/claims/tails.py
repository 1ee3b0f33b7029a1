"""Proving a claim from some point to an open end, for every value of its other variables."""

import itertools
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from flint import arb, fmpq

from ebmt.asymptotic.coefficients import Coefficient, forget
from ebmt.asymptotic.expansions import Expansion, Tail
from ebmt.asymptotic.formulas import NoExpansion
from ebmt.asymptotic.intervals import JUST_ONE, Interval
from ebmt.asymptotic.model import TailModel
from ebmt.asymptotic.signs import Signs, signs
from ebmt.asymptotic.slopes import Sloped, SlopeModel
from ebmt.certified.jets import ZERO, Unsure
from ebmt.claims import boxes, progress
from ebmt.claims.charts import Chart
from ebmt.claims.declare import Claim
from ebmt.claims.pieces import Piece, halves, sections
from ebmt.claims.ranges import Among, Formula, Level, Range, Span, call, parameters, resolve
from ebmt.claims.relations import Eq, Increasing, Tends
from ebmt.slabs import Slab

FIRST_START = 5  # ζ is 5 near w = 1e-4, and the expansions are seldom of use before
JOINABLE = 2**24  # no box reaches further
_LAST_START = 2**400  # an expansion that begins this late can still refute a claim
_DEPTHS = (2, 4, 6, 8)
_NEAR = 1.5  # a piece is done if it holds from this multiple of the start
_FAR = 3  # beyond this multiple, depth or halving is likelier to help than waiting
_STALLS = 3  # after this many starts without an expansion, a deeper one is tried
_NARROWEST = arb(2) ** -20  # as a fraction of a range


class Step(Enum):
    """What a piece shows: the first three settle it, and the others say what may help."""

    HOLDS, FAILS, OUTSIDE = auto(), auto(), auto()
    LATER = auto()  # the leading term has a sign, but does not yet outweigh the rest
    DEEPER = auto()  # the exact terms have cancelled
    UNSURE = auto()


class Room(Enum):
    """A proof may cover more than the domain, but a failure counts only inside it."""

    INSIDE, OUTSIDE, UNSURE = auto(), auto(), auto()
    EARLY = auto()  # the tail may start before the range of its variable does


class Finding(NamedTuple):
    step: Step
    note: str = ""
    signs: Signs = Signs()
    scope: Mapping[str, Any] | None = None


_UNTRIED = Finding(Step.UNSURE, "it was not tried")


def _later(start: int, hurried: bool = False) -> int:
    """Return the next start to try. The steps are short where a shorter box is worth most."""
    if start >= JOINABLE:
        return start * start
    if hurried or start >= 2**12:
        return min(start * (16 if hurried else 4), JOINABLE)
    return (3 * start + 1) // 2 if start < 48 else 2 * start


def _named(
    name: str, range_: Range, low: Interval, high: Interval, fraction: Interval
) -> Coefficient:
    """Return a parameter between two fixed ends, halved on the scale of its range."""

    def along(first: Interval, last: Interval) -> Interval:
        return first + fraction * (last + -first)

    def inverse(x: Interval) -> Interval:
        return x ** fmpq(-1)

    if isinstance(range_, Span):
        found = along(low, high)
    elif isinstance(range_, Level):
        against = along(*((inverse(t) + -JUST_ONE).log() for t in (low, high))).exp()
        found = inverse(JUST_ONE + against)
    else:
        found = along(low.log(), high.log()).exp()
    least, most = min(low.low, high.low), max(low.high, high.high)
    return Coefficient.within(name, Interval(max(found.low, least), min(found.high, most)))


def _parameter(
    name: str, range_: Range, low: Expansion, high: Expansion, fraction: Interval
) -> Expansion:
    tail = low.tail
    if not any(isinstance(end, Formula) for end in (range_.low, range_.high)):
        return tail.constant(_named(name, range_, low.range, high.range, fraction))
    position = tail.constant(Coefficient.within(f"the fraction of {name}", fraction))
    if isinstance(range_, Span):
        return low + position * (high - low)
    return low * (high / low) ** position


def _slope(claim: Claim, scope: dict[str, Any], along: str) -> Expansion:
    """Return the derivative of a monotonicity's value."""
    ends = [end for r in claim.variables.values() for end in (r.low, r.high)]
    formulas = [f for f in (*ends, claim.given) if isinstance(f, Formula)]
    # A slope compares two points only if the domain has no hole between them.
    if isinstance(claim.variables[along], Among) or any(
        along in parameters(formula.function) for formula in formulas
    ):
        raise NoExpansion(f"{along} must be an interval that the domain does not depend on")
    model = SlopeModel(scope["m"])
    sloped: dict[str, Any] = {name: model.num(x) for name, x in scope.items() if name != "m"}
    sloped |= {"m": model, along: Sloped(scope[along], scope["m"].num(1))}
    relation: Any = claim.relation(sloped)
    return model.num(relation.value).slope


def _unsettled(difference: Expansion, found: Signs) -> Finding:
    rest = difference.rest
    if rest and rest.order.size[:3] == difference.order.size[:3]:
        return Finding(Step.DEEPER, "the sides agree in every exact term", found)
    if difference.lead.sign:
        return Finding(Step.LATER, "the leading term does not outweigh the rest", found)
    return Finding(Step.UNSURE, "the sign of the leading term is not known", found)


@dataclass
class TailProof:
    """One attempt at the open end of the variable `name`.

    Only `examine`, and the fact that two halves cover a piece, matter to the result. What holds
    from one start holds from a later one, so the latest `start` serves every piece.
    """

    claim: Claim
    slab: Slab
    name: str
    chart: Chart
    budget: int
    tail: Tail = field(default_factory=lambda: Tail(FIRST_START, _DEPTHS[0]))
    start: int = FIRST_START  # from here on, every piece that is done is settled
    kind: str = ""
    tried: int = 0
    proved: int = 0
    stop: Finding | None = _UNTRIED  # None once the claim is proved
    _stalls: int = 0

    def place(self, piece: Piece, scope: dict[str, Any]) -> Room:
        """Put the variables in the scope, and say how the tail of this piece lies in the domain."""
        m, inside, reached = scope["m"], True, True
        written = boxes.ranges(self.claim.variables, {}, self.claim.witness_values(self.slab))
        for (name, range_), (first, last) in zip(written.items(), piece, strict=True):
            if isinstance(range_, Among):
                scope[name] = m.num(range_.values[int(first.fmpz())])
            elif name == self.name:
                scope[name] = value = self.chart.value(m)
                if not (range_.open_low and range_.open_high):
                    other = m.num(resolve(range_.high if self.chart.is_low else range_.low, scope))
                    reached = (other - value).sign == (1 if self.chart.is_low else -1)
            else:
                low, high = (m.num(resolve(end, scope)) for end in (range_.low, range_.high))
                if (room := (high - low).sign) < 0:
                    return Room.OUTSIDE
                inside &= room > 0
                scope[name] = _parameter(name, range_, low, high, Interval(first, last))
        if self.claim.given:
            condition = m.num(call(self.claim.given.function, scope))
            if condition.sign < 0:
                return Room.OUTSIDE
            inside &= condition.is_nonnegative
        return Room.EARLY if not reached else Room.INSIDE if inside else Room.UNSURE

    def difference(self, scope: dict[str, Any]) -> Expansion:
        relation, m = self.claim.relation(scope), scope["m"]
        self.kind = relation.kind
        if isinstance(relation, Eq):
            raise NoExpansion("expansions cannot prove an identity")
        if isinstance(relation, Increasing):
            return _slope(self.claim, scope, relation.along)
        both = relation.as_inequality() if isinstance(relation, Tends) else relation
        return m.num(both.right) - m.num(both.left) if both.gap is None else m.num(both.gap)

    def scope_on(self, tail: Tail) -> dict[str, Any]:
        return self.claim.scope(TailModel(self.slab, tail))

    def examine(self, piece: Piece) -> Finding:
        progress.tell(f"expansions from y = {min(self.tail.start, JOINABLE):,}")
        self.tried += 1
        scope = self.scope_on(self.tail)
        try:
            if (room := self.place(piece, scope)) is Room.OUTSIDE:
                return Finding(Step.OUTSIDE)
            difference = self.difference(scope)
            found = signs(difference)
        except Unsure as error:
            return Finding(Step.UNSURE, str(error))
        if found.fails_at is not None and room is Room.INSIDE:
            return Finding(Step.FAILS, signs=found, scope=scope)
        if self._holds_within(_NEAR, found):
            return Finding(Step.HOLDS, signs=found)
        if found.fails_at is not None:
            return Finding(Step.LATER, "it fails on a part that may be outside the domain")
        return _unsettled(difference, found)

    def _holds_within(self, multiple: float, found: Signs) -> bool:
        return found.holds_from is not None and found.holds_from <= arb(self.tail.start) * multiple

    def _enter_range(self, piece: Piece) -> None:
        """Move the start to just before the range, so that a deep onset leaves little for a box."""

        def is_early(start: int) -> bool:
            with suppress(Unsure):
                return self.place(piece, self.scope_on(Tail(start, _DEPTHS[0]))) is Room.EARLY
            return False

        low = high = self.tail.start
        while is_early(high) and high < JOINABLE:
            low, high = high, 2 * high
        while high - low > 1 + low // 128:
            middle = (low + high) // 2
            low, high = (middle, high) if is_early(middle) else (low, middle)
        self.tail = replace(self.tail, start=low)

    def _advance(self, finding: Finding) -> bool:
        """Move to a deeper expansion or a later start. Return whether there is one."""
        start, depth, step = self.tail.start, self.tail.depth, finding.step
        self._stalls += step is Step.UNSURE
        is_far = finding.signs.holds_from is not None and not self._holds_within(
            _FAR, finding.signs
        )
        is_shallow = depth == _DEPTHS[0] and (is_far or self._stalls > _STALLS)
        if is_shallow or (step is Step.DEEPER and depth < _DEPTHS[-1]):
            self.tail = replace(self.tail, depth=_DEPTHS[_DEPTHS.index(depth) + 1])
        else:
            self.tail = replace(self.tail, start=_later(start, hurried=step is Step.DEEPER))
        return self.tail.start <= _LAST_START

    def _search(self) -> Finding | None:
        """Return a piece that fails, or else one that is not settled; None if the claim holds."""
        ranges = self.claim.variables.items()
        axes = [[(ZERO, ZERO)] if name == self.name else sections(r) for name, r in ranges]
        stack: list[Piece] = list(itertools.product(*axes))
        self._enter_range(stack[-1])
        while stack:
            piece = stack.pop()
            if self.tried >= self.budget:
                return Finding(Step.UNSURE, f"the budget of {self.budget:,} pieces is spent")
            finding = self.examine(piece)
            if finding.step is Step.HOLDS and finding.signs.holds_from is not None:
                self.proved += 1
                self.start = max(self.start, int(finding.signs.holds_from.ceil().upper().fmpz()))
            if finding.step in (Step.HOLDS, Step.OUTSIDE):
                self.start = max(self.start, self.tail.start)
                continue
            widths = [last - first for first, last in piece]
            waits = finding.step is Step.FAILS or self._holds_within(_FAR, finding.signs)
            if not waits and max(widths) > _NARROWEST:
                # The centre tells whether it is the width of the piece that is in the way.
                finding = self.examine(tuple(((a + b) / 2,) * 2 for a, b in piece))
                if finding.step in (Step.HOLDS, Step.OUTSIDE):
                    stack += halves(piece, widths.index(max(widths)))
                    continue
            if finding.step is Step.FAILS or not self._advance(finding):
                return finding
            stack.append(piece)
        return None

    def run(self) -> None:
        forget()
        self.stop = self._search()

    @property
    def fails(self) -> bool:
        return self.stop is not None and self.stop.step is Step.FAILS

    @property
    def is_joinable(self) -> bool:
        """Whether the claim is proved from a start that a box can reach."""
        return self.stop is None and self.start <= JOINABLE
