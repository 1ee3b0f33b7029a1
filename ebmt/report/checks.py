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
from ebmt.arguments import choice
from ebmt.claims import Claim, Result, Verdict, counter_examples
from ebmt.claims.engine import BACKENDS, PROOFS, asks_for_proof, far_tail
from ebmt.claims.sampler import sides
from ebmt.claims.search import Best
from ebmt.claims.witnesses import Onset
from ebmt.fast.model import FastModel
from ebmt.fast.wide import Wide
from ebmt.report.runs import SEARCH, jobs, run
from ebmt.report.tables import Cell, Table, margin_text, number, point_text
from ebmt.slabs import PAPER_SLABS, Slab, require_slab

_HEADER = ("Verdict", "Evidence", "Least margin")
_FOLD_PAST = 10  # rows
_UNITS = {"sampled": "point", "simulated": "case", "computed": "case"} | dict.fromkeys(
    PROOFS, "piece"
)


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
    if verdict.evidence not in PROOFS or verdict.status == "holds":
        return verdict.evidence
    if verdict.status == "undecided":
        return f"not {verdict.evidence}"
    return verdict.evidence + (" false somewhere" if verdict.kind != counter_examples.KIND else "")


def _where(verdict: Verdict) -> str:
    return "; ".join(filter(None, [verdict.domain, point_text(verdict.witnesses)]))


def _row(v: Verdict) -> list[Cell]:
    count = f"{v.points:,} {_UNITS[v.evidence]}{'s' * (v.points != 1)}" if v.points else ""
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
    text = number(f"{value:.{3 if abs(value.adjusted()) < 30 else 1}g}")
    if best.growing:
        way = "growing" if best.witness.bolder < 0 else "falling"
        return f"{text} and still {way} at the cut, so none may exist"
    return text


def constants_table(found: Sequence[Best]) -> Table:
    """Return a row per claim and witness, with a column per slab."""
    entries: dict[tuple[str, str], dict[str, Cell]] = {}
    for best in found:
        cell = Cell(
            _best_text(best), f"committed {number(best.committed)}" if best.committed else ""
        )
        entries.setdefault((best.claim, best.witness.symbol), {})[best.slab] = cell
    seen = dict.fromkeys(best.slab for best in found)
    slabs = [str(slab) for slab in PAPER_SLABS if str(slab) in seen or not seen]
    slabs += [name for name in seen if name not in slabs]
    rows = [
        [Cell(symbol, claim), *(cells.get(slab, "–") for slab in slabs)]
        for (claim, symbol), cells in entries.items()
    ]
    return Table(["Witness", *(f"Best, {slab}" for slab in slabs)], rows)


@dataclass(frozen=True)
class Report:
    """A result and the verdicts on its claims. It shows as a table, and is true if it is `ok`."""

    result: Result
    verdicts: list[Verdict]
    slab: Slab | None = None  # the one that was asked for

    def __bool__(self) -> bool:
        return self.ok

    @property
    def ok(self) -> bool:
        """Whether there are claims and each ended as expected."""
        return bool(self.verdicts) and all(verdict.as_expected for verdict in self.verdicts)

    @property
    def caution(self) -> str:
        """Which assumptions the slab breaks, if any: the paper then promises nothing."""
        broken = list(self.slab.broken_assumptions) if self.slab else []
        return f"The {self.slab} slab breaks the assumptions {', '.join(broken)}." if broken else ""

    def to_json(self) -> dict[str, Any]:
        claims = [
            asdict(v) | {"margin": None if math.isnan(v.margin) else v.margin}
            for v in self.verdicts
        ]
        found = {"id": self.result.id, "printed": self.result.printed, "claims": claims}
        return found | ({"broken_assumptions": self.slab.broken_assumptions} if self.slab else {})

    def constants(self) -> Table:
        """Search for the best value of each witness, and show it beside the committed one."""
        return constants_table(best_constants([self.result], slab=self.slab)[0])

    @np.errstate(all="ignore")
    def sides(self, name: str, slab: Slab, **values: Any) -> tuple[Wide, Wide]:
        """Return the two sides of the one claim whose name contains `name`, for a figure."""
        matches = [c for c in self.result.claims if isinstance(c, Claim) and name in c.name]
        matches = [claim for claim in matches if claim.name == name] or matches
        if len(matches) != 1:
            names = [claim.name for claim in self.result.claims]
            raise ValueError(f"{name!r} must pick out one of the claims {names}")
        claim = matches[0]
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
        name = None
        for v in _merged(self.verdicts):
            if v.name != name:
                lines.append(f"  {(name := v.name)}")
            at = f" at {point_text(v.worst)}" if v.worst else ""
            lines.append(f"    {v.slab}: {_status(v)}, {_evidence(v)} on {_where(v)}")
            lines.append(f"      margin {margin_text(v.margin)}{at}{'; ' * bool(v.note)}{v.note}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return (f"<p>{Cell(self.caution).html()}</p>" if self.caution else "") + self._claims_html()

    def _claims_html(self) -> str:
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
    return [
        Report(result, [*(far_tail(result.id, slab) if slab else []), *verdicts], slab)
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


def verify(result: Result | str) -> Report:
    """Gather all the evidence on a result, and raise unless every claim ends as expected.

    A claim's proofs, if it has any, follow its sampled verdicts.
    The book's pages call this, so a claim that stops holding stops the build.
    """
    (found,) = _results([result])
    first = jobs(found, "fast")
    second = [j for j in jobs(found, "certified") if asks_for_proof(found.claims[j.claim])]
    sampled, strongest = run([first, second])
    proofs = [v for v in strongest if v.evidence in PROOFS or not v.as_expected]
    order = [claim.name for claim in found.claims]
    report = Report(found, sorted(sampled + proofs, key=lambda v: order.index(v.name)))
    if not report:
        raise AssertionError(f"a claim did not end as expected\n{report!r}")
    return report


def best_constants(
    chosen: Sequence[Result | str] = (), workers: int = 1, *, slab: Slab | None = None
) -> list[list[Best]]:
    """Search for the best value of every witness, and return a list per result."""
    outcomes = run([jobs(result, SEARCH, slab) for result in _results(chosen, slab)], workers)
    return [[best for found in group for best in found] for group in outcomes]
