"""A numbered result, and the two decorators that declare its claims."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args

from ebmt.arguments import choice
from ebmt.claims.boxes import Box, require_box
from ebmt.claims.declare import AnyClaim, CaseClaim, CaseEvidence, Claim, Reduction
from ebmt.claims.ranges import End, Formula, Range
from ebmt.claims.relations import Relation
from ebmt.claims.witnesses import Witness
from ebmt.slabs import PAPER_SLABS, Slab, require_slab

C = TypeVar("C", Claim, CaseClaim)


def _require_distinct_symbols(claim: AnyClaim) -> None:
    """A symbol is one number: the search, the verdict and formulas all know a witness by it."""
    ends = [w for w in claim.witnesses if w not in claim.constants.values()]
    symbols = [witness.symbol for witness in (*claim.constants.values(), *ends)]
    for symbol in symbols:
        if symbols.count(symbol) > 1:
            raise ValueError(
                f"{claim.name}: two witnesses have the symbol {symbol}; "
                f"give each its own, such as {symbol}₁ and {symbol}₂"
            )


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
    claims: list[AnyClaim] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.label = self.label or f"Lemma {self.id}"

    @property
    def printed(self) -> Literal["holds", "false"]:
        """Whether the statement is true as printed."""
        return "false" if any(claim.expected == "fails" for claim in self.claims) else "holds"

    def is_about(self, slab: Slab) -> bool:
        """Whether any of its claims can be checked under this slab."""
        return any(claim.is_about(slab) for claim in self.claims)

    def _require_room(self, claim: AnyClaim) -> None:
        """Let a claim replace its namesake only as a notebook cell that is run again does."""
        for old in self.claims:
            if old.name != claim.name:
                continue
            message = f"{self.id} already has a claim named {claim.name!r}"
            if self.page:
                raise ValueError(f"{message}; give this one another name")
            if old.function is claim.function or old.function.__name__ != claim.function.__name__:
                warnings.warn(f"{message}, which this one replaces", stacklevel=3)

    def _add(
        self, kind: type[C], name: str, slabs: tuple[Slab, ...] | None, **fields: Any
    ) -> Callable[[Callable[..., Any]], C]:
        if slabs is not None and not (isinstance(slabs, tuple | list) and slabs):
            raise ValueError(f"slabs must be a tuple such as (ebmt.Laplace(),); got {slabs!r}")
        fields["slabs"] = tuple(map(require_slab, slabs or PAPER_SLABS))

        def declare(function: Callable[..., Any]) -> C:
            claim = kind(name, function, general=slabs is None, in_book=bool(self.page), **fields)
            _require_distinct_symbols(claim)
            self._require_room(claim)
            self.claims = [*(other for other in self.claims if other.name != name), claim]
            return claim

        return declare

    def claim(
        self,
        name: str,
        *,
        slabs: tuple[Slab, ...] | None = None,
        given: Formula | None = None,
        counter_example: Mapping[str, End] | None = None,
        ties: str | Formula = "",
        points: int = 0,
        certify: Box | None = None,
        by: Reduction | None = None,
        step: bool = False,
        **arguments: Range | Witness,
    ) -> Callable[[Callable[..., Relation]], Claim]:
        """Declare the decorated function as a claim over a domain.

        The function names what it needs, among the model `m` and the `arguments`, and returns a
        relation.

        Parameters
        ----------
        name : str
            The claim in plain Unicode.
        slabs : tuple, optional
            The slabs that it is about; ``Laplace(0.5)`` stands for every rate. By default it is
            about every slab, and is checked under the paper's two.
        given : Formula, optional
            The domain keeps only the points where this is at least 0.
        counter_example : dict, optional
            A point of the domain where the claim must fail. This marks it as false. For a
            monotonicity, the key "next" gives the second, larger value of the variable.
        ties : str or Formula, optional
            A string says why the sides meet at some points or on a face, such as z = 1. A formula
            is at least 0 on a region where they are too close to tell apart, and the sampled
            verdict then excepts that region. Any other tie leaves the claim undecided.
        points : int, optional
            The size of the first grid, for a costly claim.
        certify : dict, optional
            The box that the certified back end proves, as changes to the domain: for a variable,
            a pair of ends (None keeps the declared one), `FAR`, or another range. With ``{}`` it
            is the whole domain. The paper's claims go to the prover only if they have a box.
        by : Reduction, optional
            Claims from which this one follows by hand. The certified back end proves those.
        step : bool
            It is a premise of a reduction, and no part of the statement. So its witnesses are not
            searched for, and it is not carried to other slabs.
        **arguments : Range or Witness
            The variables and the constants. A range may depend on those before it.
        """
        for key, argument in arguments.items():
            if not isinstance(argument, Range | Witness):
                raise ValueError(
                    f"{key} must be a range, such as Span(0, 1) or Among(2), "
                    f'or a witness, such as Upper("C", every="2"); got {argument!r}'
                )
        variables = {key: a for key, a in arguments.items() if isinstance(a, Range)}
        if certify is not None:
            require_box(certify, variables)
        return self._add(
            Claim,
            name,
            slabs,
            variables=variables,
            constants={key: a for key, a in arguments.items() if isinstance(a, Witness)},
            by=by,
            given=given,
            counter_example=counter_example,
            ties=ties,
            points=points,
            certify=certify,
            step=step,
        )

    def cases(
        self,
        name: str,
        settings: str,
        *,
        evidence: CaseEvidence = "simulated",
        slabs: tuple[Slab, ...] | None = None,
        counter_example: Mapping[str, End] | None = None,
        ties: str = "",
        by: Reduction | None = None,
        **constants: Witness,
    ) -> Callable[[Callable[..., Any]], CaseClaim]:
        """Declare a claim that lists its own cases: a simulation, a quadrature or a finite sum.

        The function names what it needs among `slab`, `seed` and the `constants` (as floats), and
        yields pairs: a dict that describes the case, and a relation between floats or `Estimate`
        objects. It should cache its costly part, which a search calls with many constants.

        Parameters
        ----------
        settings : str
            The cases, in words.
        evidence : {"simulated", "computed", "sampled"}
            "computed" for a quadrature with its error, given as `Estimate.within`, and "sampled"
            for plain floats.
        slabs : tuple, optional
            The only slabs that it has cases for. By default, any slab if nothing is simulated.
        counter_example : dict, optional
            The claim must fail in a case whose description has these entries.
        """
        choice("evidence", evidence, get_args(CaseEvidence))
        for key, constant in constants.items():
            if not isinstance(constant, Witness):
                raise ValueError(f"{key} must be a witness; for a range, use Result.claim")
        return self._add(
            CaseClaim,
            name,
            slabs,
            settings=settings,
            evidence=evidence,
            constants=constants,
            by=by,
            counter_example=counter_example,
            ties=ties,
        )
