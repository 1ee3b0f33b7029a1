"""A fit at a glance, as text and as HTML."""

import math
import textwrap
from dataclasses import dataclass
from html import escape

from ebmt.fitting import diagnostics
from ebmt.slabs import Slab

_CELL = "padding:0.2em 0.6em;text-align:"


def describe_weight(w: float, w_min: float | None) -> str:
    """Give the weight, and say if it was fixed or is at an end of its range."""
    if w_min is None:
        return f"w = {w:.4g} (fixed)"
    end = " (at its upper end)" if w == 1 else " (at its lower end)" if w == w_min else ""
    return f"ŵ = {w:.4g}{end}"


@dataclass(frozen=True, repr=False)
class Summary:
    """What :meth:`Fit.summary` returns.

    Attributes
    ----------
    n : int
        How many values were fitted.
    left_out : int
        How many were missing or masked.
    slab : QuasiCauchy or Laplace
    w : float
        The prior weight.
    w_min : float or None
        The lower end of the search for ŵ; None if the weight was fixed.
    level : float
    discoveries : dict
        The number of rejections, by method.
    thresholds : dict
        The cut-off on ``|z|``, by method.
    warning : str or None
        The text of the fit's :class:`DataWarning`.
    """

    n: int
    left_out: int
    slab: Slab
    w: float
    w_min: float | None
    level: float
    discoveries: dict[str, int]
    thresholds: dict[str, float]
    warning: str | None

    def _heading(self) -> list[str]:
        left_out = f" ({self.left_out:,} left out)" if self.left_out else ""
        return [
            f"Spike and slab fit to {self.n:,} value{'s' * (self.n > 1)}{left_out}",
            f"{self.slab} slab, prior weight {describe_weight(self.w, self.w_min)}",
        ]

    def _rows(self) -> list[tuple[str, str, str]]:
        rows = [("Method", f"Discoveries at {self.level:g}", "Threshold on |z|")]
        for name, count in self.discoveries.items():
            cut = self.thresholds[name]
            shown = (
                "none" if not math.isfinite(cut) else f"{cut:.3f}" if cut < 1e4 else f"{cut:.3g}"
            )
            rows.append((name + " (default)" * (name == "guarded"), f"{count:,}", shown))
        return rows

    def _notes(self) -> list[str]:
        notes = [f"Warning: {self.warning}"] if self.warning else []
        if self.w == 1:
            notes.append("A weight of 1 makes every ℓ- and q-value 0, whatever the observation.")
        elif self.w == self.w_min:
            notes.append("The likelihood would take ŵ lower still: few or no signals stand out.")
        if diagnostics.is_dense(self.w, self.w_min):
            notes.append(
                "The data are too dense for the paper's procedures, whose FDR can be well above "
                'the level. "guarded" and BH hold at any density.'
            )
        return notes

    def __repr__(self) -> str:
        rows = self._rows()
        a, b, c = (max(map(len, column)) for column in zip(*rows, strict=True))
        table = [f"{name:<{a}}  {count:>{b}}  {cut:>{c}}" for name, count, cut in rows]
        notes = [textwrap.fill(note, 79) for note in self._notes()]
        return "\n\n".join(["\n".join(self._heading()), "\n".join(table), *notes])

    def _repr_html_(self) -> str:
        def row(cells: tuple[str, ...], tag: str) -> str:
            sides = zip(cells, ("left", "right", "right"), strict=True)
            inner = (f'<{tag} style="{_CELL}{s}">{escape(c)}</{tag}>' for c, s in sides)
            return f"<tr>{''.join(inner)}</tr>"

        title, prior = map(escape, self._heading())
        head, *body = self._rows()
        return (
            f"<div><p><strong>{title}</strong><br>{prior}</p>"
            f'<table class="dataframe"><thead>{row(head, "th")}</thead>'
            f"<tbody>{''.join(row(cells, 'td') for cells in body)}</tbody></table>"
            f"{''.join(f'<p>{escape(note)}</p>' for note in self._notes())}</div>"
        )
