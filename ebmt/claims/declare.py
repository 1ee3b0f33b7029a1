"""The two types of claim, as data: one over ranges, and one that lists its cases."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from ebmt.claims.boxes import Box
from ebmt.claims.ranges import Cut, End, Formula, Range, Scope, call, scope_key
from ebmt.claims.relations import Eq, Le, Relation, Tends
from ebmt.claims.witnesses import Witness
from ebmt.slabs import PAPER_SLABS, Slab

T = TypeVar("T")

CaseEvidence = Literal["sampled", "simulated", "computed"]
Evidence = Literal["sampled", "simulated", "computed", "certified", "proved"]
Status = Literal["holds", "fails", "undecided"]

# What the function of a claim with listed cases yields: a description, and a relation.
Cases = Iterator[tuple[dict[str, Any], Le | Eq | Tends]]

_SYMBOLS = {"mu": "μ", "nu": "ν", "eps": "ε", "rho": "ρ", "upsilon": "υ", "alpha": "α"}


def symbol(name: str) -> str:
    """Return a variable's name as the paper prints it."""
    return _SYMBOLS.get(name, name).replace("_per_", "/")


class Reduction:
    """A step by hand, proved on the result's page: these premises imply the claim.

    Parameters
    ----------
    text : str
        The step in a few words, such as "μ = 0 is the worst case". The verdict names it.
    *premises : claims
        Declared claims. Those that are not about the slab in hand are passed over.
    """

    def __init__(self, text: str, *premises: AnyClaim) -> None:
        if not premises or not all(
            isinstance(premise, BaseClaim) and premise.expected == "holds" for premise in premises
        ):
            raise ValueError("a Reduction takes a text, then one or more claims that should hold")
        self.text, self.premises = text, premises


@dataclass(frozen=True, eq=False)
class BaseClaim:
    """What the two types of claim have in common."""

    name: str
    function: Callable[..., Any]
    constants: Mapping[str, Witness] = field(default_factory=dict)
    slabs: tuple[Slab, ...] = PAPER_SLABS  # those that it is checked under, unless one is asked for
    general: bool = True  # it is about every slab
    in_book: bool = False
    counter_example: Mapping[str, End] | None = None
    by: Reduction | None = None
    # The points or the simulation that a verdict uses, and the others that a search uses.
    seed: int = 0
    search_seeds: tuple[int, ...] = (1,)
    wary: bool = False  # the search counts a point that is too close for floats as a failure
    # Replace witnesses by symbol, or alter the relation: the search and the tests use these.
    overrides: Mapping[str, str] = field(default_factory=dict)
    twist: Callable[[Relation], Relation] = lambda relation: relation

    @property
    def expected(self) -> Status:
        return "holds" if self.counter_example is None else "fails"

    @property
    def witnesses(self) -> list[Witness]:
        return list(dict.fromkeys(self.constants.values()))

    def witness_values(self, slab: Slab) -> dict[str, str]:
        return {w.symbol: self.overrides.get(w.symbol) or w.value(slab) for w in self.witnesses}

    def is_about(self, slab: Slab) -> bool:
        """A claim about one of the paper's slabs is about its whole family, such as every rate."""
        families = {type(own) for own in self.slabs if own in PAPER_SLABS}
        return self.general or slab in self.slabs or type(slab) in families


@dataclass(frozen=True, eq=False)
class Claim(BaseClaim):
    """A relation on a domain of ranges. `Result.claim` makes one."""

    variables: Mapping[str, Range] = field(default_factory=dict)
    given: Formula | None = None
    ties: str | Formula = ""
    points: int = 0
    certify: Box | None = None
    step: bool = False  # it is only a premise of another claim
    drops_gap: bool = False  # its gap is not proved, so the sides alone are judged

    @property
    def evidence(self) -> Evidence:
        """The evidence that needs no prover."""
        return "sampled"

    @property
    def witnesses(self) -> list[Witness]:
        """The constants, then the witnesses that are ends of ranges."""
        ends = [end for r in self.variables.values() for end in (r.low, r.high)]
        found = [*self.constants.values(), *(end for end in ends if isinstance(end, Witness))]
        return list(dict.fromkeys(found))

    def is_about(self, slab: Slab) -> bool:
        """A step serves a proof under the slabs that it lists, and no other."""
        return slab in self.slabs if self.step else super().is_about(slab)

    @property
    def is_written_downwards(self) -> bool:
        """Whether its name states it as a ≥ b, before any condition."""
        statement = re.split(r"\b(?:for|if|once|where|at)\b", self.name)[0]
        return re.match(r"[^≤<]*[≥>≳]", statement) is not None

    def as_written(self, smaller: T, larger: T) -> tuple[T, T]:
        """Return the two sides in the order of its name."""
        return (larger, smaller) if self.is_written_downwards else (smaller, larger)

    @property
    def is_cut(self) -> bool:
        """Whether the domain goes on beyond what can be sampled."""
        return any(r.open_low or r.open_high for r in self.variables.values())

    def scope(self, model: Any) -> dict[str, Any]:
        """Return the model and the witnesses, under their symbols and their argument names."""
        scope = {s: model.num(value) for s, value in self.witness_values(model.slab).items()}
        keyed = {scope_key(w): scope[w.symbol] for w in self.witnesses}
        named = {name: scope[w.symbol] for name, w in self.constants.items()}
        return scope | keyed | named | {"m": model}

    def relation(self, scope: Scope) -> Relation:
        relation = self.twist(call(self.function, scope))
        return (
            replace(relation, gap=None) if self.drops_gap and isinstance(relation, Le) else relation
        )

    def _in_words(self, describe: Callable[[Range], str]) -> str:
        parts = [f"{symbol(name)} in {describe(r)}" for name, r in self.variables.items()]
        return ", ".join(parts + ([self.given.text] if self.given else [])) or "a single point"

    def domain(self, slab: Slab) -> str:
        """Return the range of every variable in words, as a closed box that ends at the cuts."""
        return self._in_words(lambda r: r.describe(self.witness_values(slab)))

    def whole_domain(self, slab: Slab) -> str:
        """Return the same with the open ends that are meant, for a proof to the limit."""
        return self._in_words(lambda r: r.describe_whole(self.witness_values(slab)))

    def examined(self, slab: Slab) -> str:
        """Return what the sampler covers: the whole domain, its cuts, and any region of ties."""

        def describe(range_: Range) -> str:
            cuts = " and ".join(end for end in (range_.low, range_.high) if isinstance(end, Cut))
            whole = range_.describe_whole(self.witness_values(slab))
            return f"{whole} cut at {cuts}" if cuts else whole

        ties = f", but for ties where {self.ties.text}" if isinstance(self.ties, Formula) else ""
        return self._in_words(describe) + ties


@dataclass(frozen=True, eq=False)
class CaseClaim(BaseClaim):
    """A relation in listed cases: a simulation, a quadrature or a sum. `Result.cases` makes one."""

    settings: str = ""
    evidence: CaseEvidence = "simulated"
    ties: str = ""

    def is_about(self, slab: Slab) -> bool:
        """Cases are worked out for the slabs that are listed, and a simulation for no others."""
        return slab in self.slabs or (self.general and self.evidence != "simulated")

    def examined(self, slab: Slab) -> str:
        return self.settings


AnyClaim = Claim | CaseClaim
