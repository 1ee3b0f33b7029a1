"""A claim in words and TeX, drawn from its declaration. Here $...$ marks mathematics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ebmt.claims import Among, Claim, Eq, Formula, Increasing, Level, Span, Tends, Weight
from ebmt.claims.ranges import End, Range, call, resolve, scope_key
from ebmt.report import tex
from ebmt.report.tex import AnySlab, Node, Tex, TexModel
from ebmt.slabs import Slab


def listing(parts: Sequence[str]) -> str:
    """Return "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


@dataclass(frozen=True)
class Typeset:
    """A claim, with a letter for each variable and constant."""

    claim: Claim
    scope: Mapping[str, Any]

    @staticmethod
    def _under(claim: Claim, slab: Any, onsets: Mapping[str, str]) -> "Typeset":
        scope: dict[str, Any] = {}
        for witness in claim.witnesses:
            scope[witness.symbol] = scope[scope_key(witness)] = Tex(tex.name(witness.symbol))
            if witness.symbol in onsets and witness not in claim.constants.values():
                scope[scope_key(witness)] = Tex(tex.number(onsets[witness.symbol]))
        scope |= {key: scope[witness.symbol] for key, witness in claim.constants.items()}
        scope |= {key: Tex(tex.name("sigma" if key == "sign" else key)) for key in claim.variables}
        return Typeset(claim, scope | {"m": TexModel(slab, list(scope))})

    @staticmethod
    def of(claim: Claim, slab: Slab, values: Mapping[str, str] = {}) -> "Typeset":
        """Write κ as a letter if the claim allows. An end of a range that has a value shows it."""
        general = Typeset._under(claim, AnySlab(), values)
        try:
            general.formula(), general.quantifiers()
        except TypeError:
            return Typeset._under(claim, slab, values)
        return general

    def _relation(self) -> Node:
        relation = call(self.claim.function, self.scope)
        if isinstance(relation, Increasing):
            value, along = tex.node(relation.value), tex.node(self.scope[relation.along])
            way = "decreases" if tex.negated(value) else "increases"
            return tex.joined(rf"# \text{{ {way} with }} #", tex.negated(value) or value, along)
        if isinstance(relation, Tends):
            term, constant = Tex(tex.node(relation.value)), Tex(tex.node(relation.constant))
            sides = abs(term - relation.limit), constant * relation.rate
            return tex.joined(r"# \le #", *map(tex.node, sides))
        left, right = tex.node(relation.left), tex.node(relation.right)
        if isinstance(relation, Eq):
            return tex.joined("# = #", left, right)
        sign = r"\ge" if self.claim.is_written_downwards else r"\le"
        return tex.joined(f"# {sign} #", *self.claim.as_written(left, right))

    def formula(self) -> list[str]:
        """Return the relation, then the definition of any letter that shortens it."""
        return tex.with_names(self._relation(), list(self.scope))

    def _end(self, end: End) -> str:
        return tex.node(resolve(end, self.scope)).text(flat=True)

    def _range(self, key: str, range_: Range) -> str:
        x, low, high = (
            tex.node(self.scope[key]).text(),
            self._end(range_.low),
            self._end(range_.high),
        )
        if isinstance(range_, Among):
            values = ", ".join(map(self._end, range_.values))
            return rf"${x} \in \{{{values}\}}$" if range_.values[1:] else f"${x} = {values}$"
        if range_.open_low and range_.open_high and isinstance(range_, Span):
            return f"all ${x}$"
        if range_.open_low and isinstance(range_, Weight | Span):
            return rf"all ${x} \le {high}$"
        if range_.open_high and not (range_.open_low or isinstance(range_, Level)):
            return rf"all ${x} \ge {low}$"
        bottom, top = (self._end(end) for end in range_.bounds[1:-1].split(", "))
        low = f"({bottom}" if range_.open_low else f"[{low}"
        high = f"{top})" if range_.open_high else f"{high}]"
        return rf"all ${x} \in {low}, {high}$"

    def _condition(self, formula: Formula) -> str:
        excess = tex.node(call(formula.function, self.scope))
        sides = excess.parts if excess.template == "# - #" else (excess, Node("0"))
        relation, *letters = tex.with_names(tex.joined(r"# \ge #", *sides), list(self.scope))
        return f"${relation}$" + (f" (here {listing([f'${x}$' for x in letters])})" * bool(letters))

    def quantifiers(self) -> str:
        """Return "for all w ≤ ω₀ and all μ", or nothing if there is no variable."""
        ranges = [self._range(key, range_) for key, range_ in self.claim.variables.items()]
        given = f" such that {self._condition(self.claim.given)}" if self.claim.given else ""
        return f"for {listing(ranges)}{given}" if ranges else ""


def values_text(values: Mapping[str, str]) -> str:
    """Return "C = 5 and c = 1"."""
    pairs = [(tex.name(key).text(), tex.number(value).text()) for key, value in values.items()]
    return listing([f"${key} = {value}$" for key, value in pairs])


def displays(formula: Sequence[str]) -> list[str]:
    """Return a line of TeX for a relation, and one for each letter that it defines."""
    return [*formula[:1], *(rf"\text{{where }} {letter}" for letter in formula[1:])]
