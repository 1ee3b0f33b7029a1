"""Results and their claims, as data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ebmt.claims.boxes import Box, require_box
from ebmt.claims.ranges import End, Formula, Range, Scope, call
from ebmt.claims.relations import Relation
from ebmt.claims.witnesses import Witness
from ebmt.slabs import PAPER_SLABS, Slab

Evidence = Literal["sampled", "simulated", "certified"]
Status = Literal["holds", "fails", "undecided"]

_SYMBOLS = {"mu": "μ", "nu": "ν", "eps": "ε", "rho": "ρ", "upsilon": "υ", "alpha": "α"}


def symbol(name: str) -> str:
    """Return a variable's name as the paper prints it."""
    return _SYMBOLS.get(name, name)


@dataclass(frozen=True, eq=False)
class Claim:
    """One relation, with its domain and witnesses. `Result.claim` and `Result.cases` make them."""

    name: str
    function: Callable[..., Any]
    variables: Mapping[str, Range] = field(default_factory=dict)
    constants: Mapping[str, Witness] = field(default_factory=dict)
    slabs: tuple[Slab, ...] = PAPER_SLABS
    given: Formula | None = None
    counter_example: Mapping[str, End] | None = None
    ties: str = ""
    points: int = 0
    certify: Box | None = None
    settings: str = ""  # only for a claim that lists its own cases
    evidence: Evidence = "sampled"
    # Replace witnesses by symbol, or alter the relation: the search and the tests use these.
    overrides: Mapping[str, str] = field(default_factory=dict)
    twist: Callable[[Relation], Relation] = lambda relation: relation

    @property
    def expected(self) -> Status:
        return "holds" if self.counter_example is None else "fails"

    @property
    def witnesses(self) -> list[Witness]:
        """The constants, then the witnesses that are ends of ranges."""
        ends = [end for r in self.variables.values() for end in (r.low, r.high)]
        found = [*self.constants.values(), *(end for end in ends if isinstance(end, Witness))]
        return list(dict.fromkeys(found))

    def witness_values(self, slab: Slab) -> dict[str, str]:
        return {w.symbol: self.overrides.get(w.symbol, w.value(slab)) for w in self.witnesses}

    def scope(self, model: Any) -> dict[str, Any]:
        """Return the model and the witnesses, under their symbols and their argument names."""
        scope = {s: model.num(value) for s, value in self.witness_values(model.slab).items()}
        return scope | {name: scope[w.symbol] for name, w in self.constants.items()} | {"m": model}

    def relation(self, scope: Scope) -> Relation:
        return self.twist(call(self.function, scope))

    def domain(self, slab: Slab) -> str:
        """Return the range of every variable, in words."""
        values = self.witness_values(slab)
        parts = [f"{symbol(name)} in {r.describe(values)}" for name, r in self.variables.items()]
        parts += [self.given.text] if self.given else []
        return self.settings or ", ".join(parts) or "a single point"


@dataclass(eq=False)
class Result:
    """A numbered result, which owns claims.

    Parameters
    ----------
    id : str
        Such as "S-11".
    title : str
        What it says, in a few words.
    label : str
        Its name in print. The default is "Lemma" and the id.
    uses : tuple of str
        The ids of the results that its proof uses.
    page : str
        Its page in the book, without folder "book" or suffix.

    Examples
    --------
    >>> from ebmt.claims import Le, Result, Weight
    >>> from ebmt.report import check
    >>> mine = Result("mine", "ζ stays above 2")
    >>> @mine.claim("2 ≤ ζ(w)", w=Weight())
    ... def above_two(m, w):
    ...     return Le(2, m.zeta(w))
    >>> [verdict.status for verdict in check(mine).verdicts]
    ['holds', 'holds']
    """

    id: str
    title: str
    label: str = ""
    uses: tuple[str, ...] = ()
    page: str = ""
    claims: list[Claim] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.label = self.label or f"Lemma {self.id}"

    @property
    def printed(self) -> Literal["holds", "false"]:
        """Whether the statement is true as printed."""
        return "false" if any(claim.expected == "fails" for claim in self.claims) else "holds"

    def _add(self, name: str, **fields: Any) -> Callable[[Callable[..., Any]], Claim]:
        def declare(function: Callable[..., Any]) -> Claim:
            claim = Claim(name, function, **fields)
            # Running a notebook cell again replaces its claim.
            self.claims = [*(other for other in self.claims if other.name != name), claim]
            return claim

        return declare

    def claim(
        self,
        name: str,
        *,
        slabs: tuple[Slab, ...] = PAPER_SLABS,
        given: Formula | None = None,
        counter_example: Mapping[str, End] | None = None,
        ties: str = "",
        points: int = 0,
        certify: Box | None = None,
        **arguments: Range | Witness,
    ) -> Callable[[Callable[..., Relation]], Claim]:
        """Declare the decorated function as a claim over a domain.

        The function names what it needs, among the model `m` and the `arguments`, and returns a
        relation.

        Parameters
        ----------
        name : str
            The claim in plain Unicode.
        slabs : tuple
            The slabs that it is about.
        given : Formula, optional
            The domain keeps only the points where this is at least 0.
        counter_example : dict, optional
            A point of the domain where the claim must fail. This marks it as false. For a
            monotonicity, the key "next" gives the second, larger value of the variable.
        ties : str, optional
            Why the sides are equal, or closer than any working precision, on part of the domain.
            Without a reason such a point leaves the claim undecided.
        points : int, optional
            The size of the first grid, for a costly claim.
        certify : dict, optional
            The box that the certified back end proves, as changes to the domain: for a variable,
            a pair of ends (None keeps the declared one), `FAR`, or another range. With ``{}`` it
            is the whole domain. The paper's claims are certified only if they have a box.
        **arguments : Range or Witness
            The variables and the constants. A range may depend on those before it.
        """
        for key, argument in arguments.items():
            if not isinstance(argument, Range | Witness):
                raise ValueError(f"{key} must be a range or a witness; got {argument!r}")
        variables = {key: a for key, a in arguments.items() if isinstance(a, Range)}
        if certify is not None:
            require_box(certify, variables)
        return self._add(
            name,
            variables=variables,
            constants={key: a for key, a in arguments.items() if isinstance(a, Witness)},
            slabs=slabs,
            given=given,
            counter_example=counter_example,
            ties=ties,
            points=points,
            certify=certify,
        )

    def cases(
        self,
        name: str,
        settings: str,
        *,
        evidence: Evidence = "simulated",
        slabs: tuple[Slab, ...] = PAPER_SLABS,
        counter_example: Mapping[str, End] | None = None,
        ties: str = "",
        **constants: Witness,
    ) -> Callable[[Callable[..., Any]], Claim]:
        """Declare a claim that lists its own cases: a simulation, or an exact finite sum.

        The function names what it needs among `slab`, `seed` and the `constants` (as floats), and
        yields pairs: a dict that describes the case, and a relation between floats or `Estimate`
        objects. It should cache its costly part, which a search calls with many constants.

        Parameters
        ----------
        settings : str
            The cases, in words.
        evidence : {"simulated", "sampled"}
            "sampled" if nothing is random.
        counter_example : dict, optional
            The claim must fail in a case whose description has these entries.
        """
        return self._add(
            name,
            settings=settings,
            evidence=evidence,
            constants=constants,
            slabs=slabs,
            counter_example=counter_example,
            ties=ties,
        )
