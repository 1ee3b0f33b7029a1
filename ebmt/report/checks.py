"""A result with its verdicts, as a table, as text and as JSON."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np

from ebmt import lemmas
from ebmt.claims import Result, Verdict
from ebmt.claims.sampler import sides
from ebmt.claims.search import Best
from ebmt.claims.witnesses import Onset
from ebmt.fast.model import FastModel
from ebmt.fast.wide import Wide
from ebmt.report.runs import BACKENDS, SEARCH, has_certificate, jobs, run
from ebmt.report.tables import Cell, Table, margin_text, number, point_text
from ebmt.slabs import PAPER_SLABS, Slab

_HEADER = ("Verdict", "Evidence", "Least margin")
_FOLD_PAST = 10  # rows


def _merged(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Show once a claim that does not depend on the slab."""
    rows: list[Verdict] = []
    for verdict in verdicts:
        if rows and repr(replace(rows[-1], slab=verdict.slab)) == repr(verdict):
            rows[-1] = replace(verdict, slab="both")
        else:
            rows.append(verdict)
    return rows


def _status(verdict: Verdict) -> str:
    if not verdict.as_expected:
        return f"{verdict.status.upper()} (expected: {verdict.expected})"
    return "holds" if verdict.status == "holds" else "fails, as expected"


def _evidence(verdict: Verdict) -> str:
    """Never say "certified" beside a range on which the claim was not proved."""
    if verdict.evidence != "certified" or verdict.status == "holds":
        return verdict.evidence
    if verdict.status == "undecided":
        return "not certified"
    return "certified" if verdict.kind == "counter-example" else "certified false somewhere"


def _where(verdict: Verdict) -> str:
    return "; ".join(filter(None, [verdict.domain, point_text(verdict.witnesses)]))


def _row(v: Verdict) -> list[Cell]:
    unit = {"sampled": "point", "simulated": "case", "certified": "piece"}[v.evidence]
    count = f"{v.points:,} {unit}{'s' * (v.points != 1)}"
    return [
        Cell(_status(v), v.slab, tone=v.status),
        Cell(f"{_evidence(v)}: {_where(v)}", "; ".join(filter(None, [count, v.note]))),
        Cell(margin_text(v.margin), point_text(v.worst)),
    ]


def _best_text(best: Best) -> str:
    if not best.best:
        return "none found"
    if best.at_limit:
        return (
            "holds throughout"
            if isinstance(best.witness, Onset)
            else f"{number(best.best)} (limit)"
        )
    value = Decimal(best.best)  # the search gives three digits, and of a deep onset fewer
    return number(f"{value:.{3 if abs(value.adjusted()) < 30 else 1}g}")


def constants_table(found: Sequence[Best]) -> Table:
    """Return a row per claim and witness, with a column per slab."""
    entries: dict[tuple[str, str], dict[str, Cell]] = {}
    for best in found:
        cell = Cell(_best_text(best), f"committed {number(best.committed)}")
        entries.setdefault((best.claim, best.witness.symbol), {})[best.slab] = cell
    slabs = list(dict.fromkeys([*map(str, PAPER_SLABS), *(best.slab for best in found)]))
    rows = [
        [Cell(symbol, claim), *(cells.get(slab, "–") for slab in slabs)]
        for (claim, symbol), cells in entries.items()
    ]
    return Table(["Witness", *(f"Best, {slab}" for slab in slabs)], rows)


@dataclass(frozen=True)
class Report:
    """A result and the verdicts on its claims. It shows as a table."""

    result: Result
    verdicts: list[Verdict]

    @property
    def ok(self) -> bool:
        """Whether there are claims and each ended as expected."""
        return bool(self.verdicts) and all(verdict.as_expected for verdict in self.verdicts)

    def to_json(self) -> dict[str, Any]:
        claims = [
            asdict(v) | {"margin": None if math.isnan(v.margin) else v.margin}
            for v in self.verdicts
        ]
        return {"id": self.result.id, "printed": self.result.printed, "claims": claims}

    def constants(self) -> Table:
        """Search for the best value of each witness, and show it beside the committed one."""
        return constants_table(best_constants([self.result])[0])

    @np.errstate(all="ignore")
    def sides(self, name: str, slab: Slab, **values: Any) -> tuple[Wide, Wide]:
        """Return the two sides of the one claim whose name contains `name`, for a figure."""
        matches = [claim for claim in self.result.claims if name in claim.name]
        matches = [claim for claim in matches if claim.name == name] or matches
        if len(matches) != 1:
            names = [claim.name for claim in self.result.claims]
            raise ValueError(f"{name!r} must pick out one of the claims {names}")
        scope = matches[0].scope(FastModel(slab)) | {k: Wide.of(v) for k, v in values.items()}
        both = sides(matches[0], scope)
        return Wide.of(both.left), Wide.of(both.right)

    def __repr__(self) -> str:
        false = " [false as printed]" if self.result.printed == "false" else ""
        lines = [f"{self.result.label}: {self.result.title}{false}"]
        name = None
        for v in _merged(self.verdicts):
            if v.name != name:
                lines.append(f"  {(name := v.name)}")
            at = f" at {point_text(v.worst)}" if v.worst else ""
            lines.append(f"    {v.slab}: {_status(v)}, {_evidence(v)} on {_where(v)}")
            lines.append(f"      margin {margin_text(v.margin)}{at}{'; ' * bool(v.note)}{v.note}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        verdicts = _merged(self.verdicts)
        claims = {name: list(group) for name, group in groupby(verdicts, attrgetter("name"))}
        if len(verdicts) <= _FOLD_PAST:
            rows = []
            for name, group in claims.items():
                rows += [[Cell(name, tone="claim")], *map(_row, group)]
            return Table(_HEADER, rows)._repr_html_()
        # A long table would bury the page, so each claim folds under its outcome.
        html = ""
        for name, group in claims.items():
            shown = next((v for v in group if not v.as_expected), group[0])
            unfolded = not html or shown.status != "holds"
            outcome, title = Cell(_status(shown), tone=shown.status).html(), Cell(name).html()
            html += f"<details{' open' * unfolded}><summary>{outcome}: {title}</summary>"
            html += f"{Table(_HEADER, list(map(_row, group)))._repr_html_()}</details>"
        return f'<div class="ebmt-claims tex2jax_ignore">{html}</div>'


def _results(chosen: Sequence[Result | str]) -> list[Result]:
    found = [lemmas.find(one) if isinstance(one, str) else one for one in chosen]
    return found or list(lemmas.results().values())


def check_all(
    chosen: Sequence[Result | str] = (), backend: str = "fast", workers: int = 1
) -> list[Report]:
    """Check several results, or all of the paper's, in this many processes."""
    if backend not in BACKENDS:
        raise ValueError(f"backend must be one of {', '.join(BACKENDS)}; got {backend!r}")
    results = _results(chosen)
    outcomes = run([jobs(result, backend) for result in results], workers)
    return [Report(*pair) for pair in zip(results, outcomes, strict=True)]


def check(result: Result | str, backend: str = "fast") -> Report:
    """Check one result.

    Parameters
    ----------
    result : str or Result
        An ID of the paper, such as "S-11", or a declaration of your own.
    backend : {"fast", "reference", "certified"}
        "certified" proves each claim on its `certify` box. Without one, a claim of your own is
        attempted on its whole domain, and a claim of the paper is sampled or simulated as usual.

    Returns
    -------
    Report
    """
    return check_all([result], backend)[0]


def verify(result: Result | str) -> Report:
    """Gather all the evidence on a result, and raise unless every claim ends as expected.

    A claim's certificates, if it has any, follow its sampled verdicts.
    The book's pages call this, so a claim that stops holding stops the build.
    """
    (found,) = _results([result])
    proofs = [j for j in jobs(found, "certified") if has_certificate(found, found.claims[j.claim])]
    report = Report(found, run([sorted(jobs(found, "fast") + proofs, key=lambda j: j.claim)])[0])
    if not report.ok:
        raise AssertionError(f"a claim did not end as expected\n{report!r}")
    return report


def best_constants(chosen: Sequence[Result | str] = (), workers: int = 1) -> list[list[Best]]:
    """Search for the best value of every witness, and return a list per result."""
    outcomes = run([jobs(result, SEARCH) for result in _results(chosen)], workers)
    return [[best for found in group for best in found] for group in outcomes]
