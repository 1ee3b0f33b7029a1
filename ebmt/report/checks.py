"""Checking results, and the report on each."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ebmt import lemmas
from ebmt.arguments import choice
from ebmt.claims import Claim, Result, Verdict
from ebmt.claims.declare import AnyClaim
from ebmt.claims.engine import BACKENDS, PROOFS, asks_for_proof, far_tail
from ebmt.claims.sampler import sides
from ebmt.claims.search import Best
from ebmt.fast.model import FastModel
from ebmt.fast.wide import Wide
from ebmt.report import markup
from ebmt.report.constants import constants_table
from ebmt.report.explicit import Explicit
from ebmt.report.runs import SEARCH, jobs, run
from ebmt.report.tables import Table
from ebmt.report.verdicts import as_html, as_text
from ebmt.slabs import PAPER_SLABS, Slab, require_slab


@dataclass(frozen=True)
class Report:
    """A result and the verdicts on its claims. It shows as a table, and is true if it is `ok`."""

    result: Result
    verdicts: list[Verdict]
    slabs: tuple[Slab, ...] = ()  # those that were asked for; without any, each claim's own

    def __bool__(self) -> bool:
        return self.ok

    @property
    def ok(self) -> bool:
        """Whether there are claims and each ended as expected."""
        return bool(self.verdicts) and all(verdict.as_expected for verdict in self.verdicts)

    @property
    def caution(self) -> str:
        """Which assumptions a slab breaks, if any. The paper then promises nothing."""
        return " ".join(
            f"The {slab} slab breaks the assumptions {', '.join(slab.broken_assumptions)}."
            for slab in self.slabs
            if slab.broken_assumptions
        )

    def to_json(self) -> dict[str, Any]:
        claims = [
            asdict(v) | {"margin": None if math.isnan(v.margin) else v.margin}
            for v in self.verdicts
        ]
        found = {"id": self.result.id, "printed": self.result.printed, "claims": claims}
        broken = {key: how for slab in self.slabs for key, how in slab.broken_assumptions.items()}
        return found | ({"broken_assumptions": broken} if self.slabs else {})

    def explicit(self) -> Explicit:
        """Return the claims that hold, with their constants and evidence. It has a `latex()`."""
        return Explicit.of(self.result, self.verdicts, self.slabs)

    def constants(self) -> Table:
        """Show each claim's witnesses, and search for how far each could move alone."""
        found = [best_constants([self.result], slab=slab)[0] for slab in self.slabs or [None]]
        return constants_table([best for group in found for best in group])

    def _claim(self, name: str, kind: Any = AnyClaim) -> Any:
        matches = [c for c in self.result.claims if isinstance(c, kind) and name in c.name]
        matches = [claim for claim in matches if claim.name == name] or matches
        if len(matches) != 1:
            names = [claim.name for claim in self.result.claims]
            raise ValueError(f"{name!r} must pick out one of the claims {names}")
        return matches[0]

    def witnesses(self, name: str, slab: Slab) -> dict[str, str]:
        """Return the constants and onsets with which the claim of `sides` was judged, by symbol."""
        claim = self._claim(name)
        for verdict in self.verdicts:
            if (verdict.name, verdict.slab) == (claim.name, str(slab)):
                return dict(verdict.witnesses)
        raise ValueError(f"{claim.name!r} was not judged under the {slab} slab")

    @np.errstate(all="ignore")
    def sides(self, name: str, slab: Slab, **values: Any) -> tuple[Wide, Wide]:
        """Return the two sides of the one claim whose name contains `name`, for a figure."""
        claim = self._claim(name, Claim)
        for verdict in self.verdicts:
            if (verdict.name, verdict.slab) == (claim.name, str(slab)):
                claim = replace(claim, overrides=verdict.witnesses)
        scope = claim.scope(FastModel(slab)) | {k: Wide.of(v) for k, v in values.items()}
        both = sides(claim, scope)
        return Wide.of(both.left), Wide.of(both.right)

    def __repr__(self) -> str:
        false = " [false as printed]" if self.result.printed == "false" else ""
        lines = [f"{self.result.label}: {self.result.title}{false}"]
        lines += [f"  {self.caution}"] if self.caution else []
        return "\n".join(lines + as_text(self.verdicts))

    def _repr_html_(self) -> str:
        caution = f"<p>{markup.text(self.caution)}</p>" if self.caution else ""
        return caution + as_html(self.result, self.verdicts, self.slabs)


def _results(chosen: Sequence[Result | str], slab: Slab | None = None) -> list[Result]:
    """Return the chosen results, or else all of the paper's that are about the slab."""
    if isinstance(chosen, Result | str):
        chosen = [chosen]
    for one in chosen:
        if not isinstance(one, Result | str):
            raise ValueError(f'expected a Result, or an ID such as "S-11"; got {one!r}')
    found = [lemmas.find(one) if isinstance(one, str) else one for one in chosen]
    if slab is not None:
        require_slab(slab)
    for result in found:
        if slab is not None and result.claims and not result.is_about(slab):
            own = " and ".join(dict.fromkeys(str(s) for c in result.claims for s in c.slabs))
            raise ValueError(
                f"{result.id} is declared or simulated for {own} alone, not for {slab}"
            )
    return found or lemmas.about(slab)


def check_all(
    chosen: Sequence[Result | str] = (),
    backend: str = "fast",
    workers: int = 1,
    *,
    slab: Slab | None = None,
) -> list[Report]:
    """Check several results, or all of the paper's, in this many processes. See `check`."""
    choice("backend", backend, BACKENDS)
    results = _results(chosen, slab)
    outcomes = run([jobs(result, backend, slab) for result in results], workers)
    asked = (slab,) if slab else ()
    return [
        Report(result, [*(far_tail(result.id, slab) if slab else []), *verdicts], asked)
        for result, verdicts in zip(results, outcomes, strict=True)
    ]


def check(result: Result | str, backend: str = "fast", *, slab: Slab | None = None) -> Report:
    """Check one result.

    Parameters
    ----------
    result : str or Result
        An ID of the paper, such as "S-11", or a declaration of your own.
    backend : {"fast", "reference", "certified"}
        "certified" gives the strongest evidence that it can reach: a proof to the limit, or one on
        a box. A claim of the paper that has neither is sampled, computed or simulated as usual.
    slab : optional
        Judge under this slab alone. Constants and onsets that are not declared for it are searched
        for, and then judged on fresh points. Simulations, and claims about another slab's own
        formulas, are left out.

    Returns
    -------
    Report
        It is true if every claim ended as expected, so ``assert check(mine)`` is a test.
    """
    return check_all([result], backend, slab=slab)[0]


def _verify_each(result: Result, slabs: Sequence[Slab]) -> Report:
    """Gather the verdicts under several slabs, claim by claim."""
    slabs = tuple(dict.fromkeys(map(require_slab, slabs)))
    if not slabs:
        raise ValueError("give at least one slab, such as [ebmt.Laplace(2)]")
    if slabs == PAPER_SLABS:
        return verify(result)
    # If it is about none of them, the first says so.
    slabs = tuple(filter(result.is_about, slabs)) or slabs[:1]
    verdicts = [verdict for slab in slabs for verdict in verify(result, slab).verdicts]
    places = {claim.name: place for place, claim in enumerate(result.claims)}
    verdicts.sort(key=lambda verdict: places.get(verdict.name, -1))
    return Report(result, verdicts, slabs)


def verify(result: Result | str, slab: Slab | Sequence[Slab] | None = None) -> Report:
    """Gather all the evidence on a result, and raise unless every claim ends as expected.

    A claim's proofs, if it has any, follow its sampled verdicts.
    The book's pages call this, so a claim that stops holding stops the build.
    With a `slab` it is `check` under that slab, and raises only if the slab is one of the paper's:
    elsewhere a failure is a finding. A list of slabs gives one report on those that the result is
    about.
    """
    if isinstance(slab, Sequence) and not isinstance(slab, str):
        return _verify_each(_results([result])[0], slab)
    slab = None if slab is None else require_slab(slab)
    (found,) = _results([result], slab)
    if slab is not None and slab not in PAPER_SLABS:
        return check(found, slab=slab)
    first = jobs(found, "fast", slab)
    second = [j for j in jobs(found, "certified", slab) if asks_for_proof(found.claims[j.claim])]
    sampled, strongest = run([first, second])
    proofs = [v for v in strongest if v.evidence in PROOFS or not v.as_expected]
    order = [claim.name for claim in found.claims]
    verdicts = sorted(sampled + proofs, key=lambda v: order.index(v.name))
    report = Report(found, verdicts, (slab,) if slab else ())
    if not report:
        raise AssertionError(f"a claim did not end as expected\n{report!r}")
    return report


def best_constants(
    chosen: Sequence[Result | str] = (), workers: int = 1, *, slab: Slab | None = None
) -> list[list[Best]]:
    """Search for the best value of every witness, and return a list per result."""
    outcomes = run([jobs(result, SEARCH, slab) for result in _results(chosen, slab)], workers)
    return [[best for found in group for best in found] for group in outcomes]
