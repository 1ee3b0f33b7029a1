"""A result with its constants filled in and its evidence named, to read and to cite."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import NamedTuple

from ebmt.claims import Claim, Result, Verdict, boxes
from ebmt.claims.declare import AnyClaim
from ebmt.claims.engine import PROOFS
from ebmt.report import plain_text
from ebmt.report.markup import display, inline, scripts
from ebmt.report.statements import Typeset, displays, values_text
from ebmt.slabs import Slab

_FOLD_PAST = 3  # claims
_COPY = "navigator.clipboard.writeText(this.dataset.latex).then(() => this.innerText = 'Copied')"
_LATEX_SIGNS = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"}
_LATEX_SIGNS |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}


def _latex_text(text: str) -> str:
    ascii_ = plain_text.spelled(text)
    return re.sub(r"[\\^~<>|#$%&_{}]", lambda m: _LATEX_SIGNS.get(m[0], f"\\{m[0]}"), ascii_)


class Line(NamedTuple):
    """What is known under some slabs. `slabs` and `settings` are plain text."""

    slabs: str
    sentence: str
    settings: str = ""


class Entry(NamedTuple):
    """One claim. One with listed cases has no formula."""

    name: str
    formula: list[str]
    lines: list[Line]


def _proved(claim: AnyClaim, verdict: Verdict) -> str:
    """The machine takes a reduction on trust, so whoever cites the result is told of it."""
    by_hand = claim.by is not None and claim.by.text in verdict.note
    return "Proved, with a step by hand." if by_hand else "Proved."


def _evidence(claim: Claim, slab: Slab, verdict: Verdict) -> str:
    """Say no more than the verdict does: its domain may be a part of the claim's."""
    if verdict.evidence not in PROOFS:
        return "Sampled, not proved."
    if verdict.evidence == "proved":
        return _proved(claim, verdict)
    for box in ({}, claim.certify or {}):
        boxed = replace(claim, variables=boxes.ranges(claim.variables, box, verdict.witnesses))
        if boxed.domain(slab) == verdict.domain:
            if not (box or claim.is_cut):
                return "Certified."
            closed = {key: range_.closed() for key, range_ in boxed.variables.items()}
            where = Typeset.of(replace(boxed, variables=closed), slab).quantifiers()
            return f"Certified {where}, and sampled beyond."
    return "Certified on a part of that range, and sampled beyond."


def _line(claim: AnyClaim, slab: Slab, verdict: Verdict) -> Line:
    named = {witness.symbol for witness in claim.constants.values()}
    values = values_text({key: value for key, value in verdict.witnesses.items() if key in named})
    constants = f"with {values}" if values else ""
    if isinstance(claim, Claim):
        claim = replace(claim, overrides=verdict.witnesses)
        where = Typeset.of(claim, slab, verdict.witnesses).quantifiers()
        evidence, settings = _evidence(claim, slab, verdict), ""
    elif verdict.evidence == "proved":
        where, evidence, settings = "", _proved(claim, verdict), ""
    else:
        where, evidence, settings = "", f"{verdict.evidence.title()} in:", verdict.domain
    said = ", ".join(filter(None, [where, constants]))
    return Line(str(slab), f"{said}. {evidence}" if said else evidence, settings)


def _entries(claim: AnyClaim, slabs: Sequence[Slab], verdicts: Sequence[Verdict]) -> list[Entry]:
    """Return one entry, or one per slab if the formula differs between them."""
    found: dict[tuple[str, ...], list[Line]] = {}
    for slab in slabs:
        own = [v for v in verdicts if (v.name, v.slab) == (claim.name, str(slab))]
        if not own or any(v.status != "holds" or v.expected != "holds" for v in own):
            continue
        line = _line(
            claim, slab, max(own, key=lambda v: (v.evidence == "proved", v.evidence in PROOFS))
        )
        formula = Typeset.of(claim, slab).formula() if isinstance(claim, Claim) else []
        lines = found.setdefault(tuple(formula), [])
        if lines and lines[-1][1:] == line[1:]:
            line = line._replace(slabs=f"{lines.pop().slabs} and {line.slabs}")
        lines.append(line)
    return [Entry(claim.name, list(formula), lines) for formula, lines in found.items()]


@dataclass(frozen=True)
class Explicit:
    """The claims of a result that hold, each with its ranges, constants and strongest evidence."""

    label: str
    entries: list[Entry]

    @staticmethod
    def of(result: Result, verdicts: Sequence[Verdict], slabs: Sequence[Slab] = ()) -> "Explicit":
        claims = [c for c in result.claims if not (isinstance(c, Claim) and c.step)]
        entries = [e for c in claims for e in _entries(c, slabs or c.slabs, verdicts)]
        return Explicit(result.label, entries)

    def latex(self) -> str:
        """Return it for a paper. It needs only amsmath."""
        text = [rf"\paragraph{{{_latex_text(self.label)}, explicitly.}}", r"\begin{enumerate}"]
        for name, formula, lines in self.entries:
            if formula:
                text += [r"\item", *(rf"\[ {line} \]" for line in displays(formula))]
            else:
                text += [rf"\item {{{_latex_text(name)}.}}"]
            for slabs, sentence, settings in lines:
                listed = f" {_latex_text(settings)}." if settings else ""
                text += [f"{_latex_text(slabs)}: {sentence}{listed}"]
        return "\n".join([*text, r"\end{enumerate}"])

    def __repr__(self) -> str:
        return self.latex() if self.entries else f"No claim of {self.label} holds."

    def _repr_html_(self) -> str:
        if not self.entries:
            return f"<p>{escape(repr(self))}</p>"
        items = ""
        for name, formula, lines in self.entries:
            items += f"<li>{scripts(name)}" + "".join(map(display, displays(formula)))
            for slabs, sentence, settings in lines:
                listed = f" {scripts(settings)}." if settings else ""
                items += f"<p>{escape(slabs)}: {inline(sentence)}{listed}</p>"
            items += "</li>"
        count = len(self.entries)
        latex = escape(self.latex())
        return (
            f'<details class="ebmt-explicit tex2jax_ignore"{" open" * (count <= _FOLD_PAST)}>'
            f"<summary>{escape(self.label)} with its constants"
            f"{f': {count} claims' * (count > _FOLD_PAST)}</summary><ol>{items}</ol>"
            f'<button type="button" class="ebmt-copy" data-latex="{latex}" onclick="{_COPY}">'
            f"Copy as LaTeX</button>"
            f'<details class="ebmt-source"><summary>The LaTeX</summary><pre>{latex}</pre></details>'
            "</details>"
        )
