"""Verdicts as text for a terminal, and as HTML under the claims that they judge."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from html import escape
from itertools import groupby
from textwrap import dedent
from types import CodeType
from typing import Any

from ebmt.claims import Claim, Result, Verdict, counter_examples
from ebmt.claims.declare import AnyClaim
from ebmt.claims.engine import PROOFS
from ebmt.report.markup import display, inline, scripts
from ebmt.report.statements import Typeset, displays
from ebmt.report.tables import Cell, Table, margin_text, point_text
from ebmt.slabs import Slab

_HEADER = ("Verdict", "Evidence", "Least margin")
_FOLD_PAST = 3  # claims
_UNITS = {"sampled": "point", "simulated": "case", "computed": "case"}
_MEANINGS = {
    "sampled": "It held at the points tried.",
    "simulated": "A confidence limit held in the settings listed.",
    "computed": "A quadrature held, with its estimated error, in the settings listed.",
    "certified": "It is proved on a stated bounded box.",
    "proved": "It is proved with no cut.",
}


def _merged(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Show once a claim that does not depend on the slab."""
    rows: list[Verdict] = []
    is_pair = len({verdict.slab for verdict in verdicts}) == 2
    for verdict in verdicts:
        if rows and repr(replace(rows[-1], slab=verdict.slab)) == repr(verdict):
            rows[-1] = replace(
                verdict, slab="both" if is_pair else f"{rows[-1].slab}, {verdict.slab}"
            )
        else:
            rows.append(verdict)
    return rows


def _status(verdict: Verdict) -> str:
    if not verdict.as_expected:
        return f"{verdict.status.upper()} (expected: {verdict.expected})"
    return "holds" if verdict.status == "holds" else "fails, as expected"


def _evidence(verdict: Verdict) -> str:
    """Never say "certified" or "proved" beside a range on which the claim was not proved."""
    if verdict.evidence not in PROOFS or verdict.status == "holds":
        return verdict.evidence
    if verdict.status == "undecided":
        return f"not {verdict.evidence}"
    return verdict.evidence + (" false somewhere" if verdict.kind != counter_examples.KIND else "")


def _where(verdict: Verdict) -> str:
    return "; ".join(filter(None, [verdict.domain, point_text(verdict.witnesses)]))


def as_text(verdicts: Sequence[Verdict]) -> list[str]:
    """Return the lines for a terminal."""
    lines = []
    for name, group in groupby(_merged(verdicts), lambda verdict: verdict.name):
        lines.append(f"  {name}")
        for v in group:
            at = f" at {point_text(v.worst)}" if v.worst else ""
            lines.append(f"    {v.slab}: {_status(v)}, {_evidence(v)} on {_where(v)}")
            lines.append(f"      margin {margin_text(v.margin)}{at}{'; ' * bool(v.note)}{v.note}")
    return lines


def _row(v: Verdict) -> list[Cell]:
    unit = _UNITS.get(v.evidence, "piece")
    count = f"{v.points:,} {unit}{'s' * (v.points != 1)}" if v.points else ""
    detail = "; ".join(filter(None, [count, v.note]))
    return [
        Cell(_status(v), v.slab, tone=v.status),
        Cell(f"{_evidence(v)}: {_where(v)}", detail, formulas=True),
        Cell(margin_text(v.margin), point_text(v.worst)),
    ]


def _summary(verdicts: Sequence[Verdict], linked: bool) -> str:
    """Name each slab with its last evidence, which is the strongest, or with what went wrong."""
    last = {v.slab: v for v in sorted(verdicts, key=lambda verdict: not verdict.as_expected)}
    slabs: dict[str, list[str]] = {}
    for slab, v in last.items():
        link = f' href="../start/evidence.html#evidence-{v.evidence}"' * linked
        word = f'<a{link} title="{_MEANINGS[v.evidence]}">{_evidence(v)}</a>'
        slabs.setdefault(f"{Cell(_status(v), tone=v.status).html()}, {word}", []).append(slab)
    return "; ".join(f"{escape(' and '.join(names))}: {said}" for said, names in slabs.items())


def _statement(claim: Claim, slabs: Sequence[Slab]) -> str:
    """Typeset a claim once, or once per slab if it differs between them."""
    forms: dict[str, Slab] = {}
    for slab in slabs:
        typeset = Typeset.of(claim, slab)
        where = typeset.quantifiers()
        html = f'<p class="ebmt-for">F{inline(where[1:])}:</p>' if where else ""
        forms.setdefault(html + "".join(map(display, displays(typeset.formula()))), slab)
    if len(forms) == 1:
        return next(iter(forms))
    return "".join(f"<p>{escape(str(slab))}:</p>{html}" for html, slab in forms.items())


def _names(code: CodeType) -> list[str]:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for nested in inner for name in _names(nested))]


def _source(claim: AnyClaim) -> str:
    """Return a claim's function, then the helpers from its own package that a formula uses."""
    functions: list[Callable[..., Any]] = [claim.function]
    texts = []
    for function in functions:
        with suppress(OSError, TypeError, AttributeError):  # typed at a prompt, or not a function
            texts.append(dedent(inspect.getsource(function)))
            home = function.__module__.split(".")[:2]
            for name in _names(function.__code__) if isinstance(claim, Claim) else ():
                helper = function.__globals__.get(name)
                is_near = inspect.isfunction(helper) and helper.__module__.split(".")[:2] == home
                if is_near and helper not in functions:
                    functions.append(helper)  # type: ignore[arg-type]
    return "\n".join(texts)


def _block(
    claim: AnyClaim | None, verdicts: Sequence[Verdict], slabs: Sequence[Slab], unfolded: bool
) -> str:
    summary = _summary(verdicts, linked=claim is None or claim.in_book)
    html = f'<details class="ebmt-check"{" open" * unfolded}><summary>'
    html += f'<span class="ebmt-claim">{scripts(verdicts[0].name)}</span>'
    html += f"<br><small>{summary}</small></summary>"
    if isinstance(claim, Claim):
        html += _statement(claim, list(filter(claim.is_about, slabs)) or claim.slabs)
    html += Table(_HEADER, list(map(_row, _merged(verdicts))))._repr_html_()
    if claim and (source := escape(_source(claim))):
        html += (
            f'<details class="ebmt-source"><summary>Source</summary><pre>{source}</pre></details>'
        )
    return html + "</details>"


def as_html(result: Result, verdicts: Sequence[Verdict], slabs: Sequence[Slab]) -> str:
    """Return a block per claim. Many would bury the page, so they fold, and so do steps."""
    claims = {claim.name: claim for claim in result.claims}
    groups = {name: list(group) for name, group in groupby(verdicts, lambda verdict: verdict.name)}
    steps = [name for name in groups if isinstance(c := claims.get(name), Claim) and c.step]
    stated = [name for name in groups if name not in steps]
    unusual = {name for name in groups if any(v.status != "holds" for v in groups[name])}
    unfolded = unusual | set(stated if len(stated) <= _FOLD_PAST else stated[:1])

    def blocks(names: Sequence[str]) -> str:
        return "".join(_block(claims.get(n), groups[n], slabs, n in unfolded) for n in names)

    html = blocks(stated)
    if steps:
        html += f'<details class="ebmt-steps"{" open" * bool(unusual & set(steps))}>'
        html += (
            f"<summary>Steps towards the proofs: {len(steps)}</summary>{blocks(steps)}</details>"
        )
    return f'<div class="ebmt-claims tex2jax_ignore">{html}</div>'
