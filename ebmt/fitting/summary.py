"""A fit at a glance, as text and as HTML. The text is ASCII, which any console can print."""

import math
import textwrap
from dataclasses import dataclass
from html import escape

from ebmt.fitting import diagnostics
from ebmt.fitting.null import FEWEST, STANDARD, Null
from ebmt.fitting.procedures import DEFAULT, PROCEDURES
from ebmt.slabs import Slab

_CELL = "padding:0.2em 0.6em;text-align:"


def describe_weight(w: float, w_min: float | None) -> str:
    """Give the weight, and say if it was fixed or is at an end of its range."""
    if w_min is None:
        return f"w = {w:.4g} (fixed)"
    end = ", at its upper end" if w == 1 else ", at its lower end" if w == w_min else ""
    return f"w = {w:.4g} (estimated{end})"


@dataclass(frozen=True, repr=False)
class Summary:
    """What :meth:`Fit.summary` returns.

    Attributes
    ----------
    n : int
        How many values were fitted.
    left_out : int
        How many were missing or masked.
    slab : Slab
    prior_on : str
        "z" or "x".
    w : float
        The prior weight.
    w_min : float or None
        The lower end of the search for ŵ; None if the weight was fixed.
    level : float
    discoveries : dict
        The number of rejections, by method.
    thresholds : dict
        The cut-off on ``|z|``, by method. It is NaN where it varies with ``se``.
    alternative : str
        "two-sided", "greater" or "less".
    null : tuple
        The ``centre`` and ``spread`` of the null that the fit used.
    estimated_null : tuple or None
        The null of ``null="empirical"``; None if the values are too few, or too many are equal.
    discoveries_under_estimated_null : int or None
        The number of rejections of the default method under that null.
    warning : str or None
        The text of the fit's :class:`DataWarning`.
    """

    n: int
    left_out: int
    slab: Slab
    prior_on: str
    w: float
    w_min: float | None
    level: float
    discoveries: dict[str, int]
    thresholds: dict[str, float]
    alternative: str
    null: Null
    estimated_null: Null | None
    discoveries_under_estimated_null: int | None
    warning: str | None

    def _heading(self) -> list[str]:
        left_out = f" ({self.left_out:,} left out)" if self.left_out else ""
        side = "" if self.alternative == "two-sided" else f", one-sided ({self.alternative})"
        on_x = " on x" if self.prior_on == "x" else ""
        return [
            f"Spike and slab fit to {self.n:,} value{'s' * (self.n > 1)}{left_out}{side}",
            f"{self.slab} slab{on_x}, prior weight {describe_weight(self.w, self.w_min)}",
            "Null: N(0, 1)" if self.null == STANDARD else f"Null: estimated, with {self.null}",
        ]

    def _about_null(self) -> str:
        count = self.discoveries_under_estimated_null
        if count is None:
            cause = f"it takes {FEWEST} values" if self.n < FEWEST else "too many values are equal"
            return f"Estimated null: none, since {cause}."
        return (
            f'Estimated null: {self.estimated_null}. Under it (null="empirical") the default '
            f"makes {count:,} discover{'y' if count == 1 else 'ies'}."
        )

    def _cut(self, cut: float) -> str:
        if math.isnan(cut) and self.prior_on == "x":
            return "varies with se"
        return "none" if not math.isfinite(cut) else f"{cut:.3f}" if cut < 1e4 else f"{cut:.3g}"

    def _rows(self) -> list[tuple[str, str, str]]:
        rows = [("Method", f"Discoveries at {self.level:g}", "Threshold on |z|")]
        for name, count in self.discoveries.items():
            cut = self._cut(self.thresholds[name])
            rows.append((name + " (default)" * (name == DEFAULT.name), f"{count:,}", cut))
        return rows

    def _notes(self) -> list[str]:
        notes = [self._about_null()] if self.null == STANDARD else []
        if self.warning:
            notes.append(f"Warning: {self.warning}")
        if self.w == 1:
            notes.append("A weight of 1 makes every l-value 0, whatever the observation.")
        elif self.w == self.w_min:
            notes.append("The likelihood would take w lower still: few or no signals stand out.")
        if diagnostics.is_dense(self.w, self.w_min):
            safe = ", ".join(row.name for row in PROCEDURES if not row.needs_sparsity)
            notes.append(
                "The data are too dense for the paper's procedures, whose FDR can be well above "
                f"the level. These hold at any density: {safe}."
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

        title, *about = map(escape, self._heading())
        head, *body = self._rows()
        return (
            f"<div><p><strong>{title}</strong><br>{'<br>'.join(about)}</p>"
            f'<table class="dataframe"><thead>{row(head, "th")}</thead>'
            f"<tbody>{''.join(row(cells, 'td') for cells in body)}</tbody></table>"
            f"{''.join(f'<p>{escape(note)}</p>' for note in self._notes())}</div>"
        )
