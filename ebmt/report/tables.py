"""A table that prints in a terminal and renders in a notebook."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from html import escape

from ebmt.claims.declare import symbol
from ebmt.report import markup


@dataclass(frozen=True)
class Cell:
    """Text with an optional second line, link and CSS class."""

    text: str
    detail: str = ""
    link: str = ""
    tone: str = ""
    formulas: bool = False  # ^ and _ in it raise and lower

    def __str__(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text

    def html(self) -> str:
        shown = markup.scripts if self.formulas else markup.text
        text = shown(self.text)
        text = f'<a href="{escape(self.link)}">{text}</a>' if self.link else text
        text = f'<span class="ebmt-{escape(self.tone)}">{text}</span>' if self.tone else text
        return text + (f"<br><small>{shown(self.detail)}</small>" if self.detail else "")


class Table:
    """Rows under a header; a row of one entry spans the table.

    An entry is a string, a number (shown to `digits`) or a `Cell`.
    """

    def __init__(
        self, header: Sequence[str], rows: Sequence[Sequence[object]], digits: int = 4
    ) -> None:
        def cell(entry: object) -> Cell:
            if isinstance(entry, Cell):
                return entry
            return Cell(entry if isinstance(entry, str) else number(entry, digits))

        self.header = list(header)
        self.rows = [[cell(entry) for entry in row] for row in rows]

    def __repr__(self) -> str:
        lines = [self.header, *(list(map(str, row)) for row in self.rows)]
        full = [line for line in lines if len(line) == len(self.header)]
        widths = [max(map(len, column)) for column in zip(*full, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)

    def _repr_html_(self) -> str:
        left = ' style="text-align: left"'
        head = "".join(f"<th{left}>{escape(name)}</th>" for name in self.header)
        body = ""
        for row in self.rows:
            span = f' colspan="{len(self.header)}"' if len(row) == 1 else ""
            body += "<tr>" + "".join(f"<td{span}{left}>{c.html()}</td>" for c in row) + "</tr>"
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        return f'<div class="ebmt-table tex2jax_ignore">{table}</div>'


def number(value: object, digits: int = 3) -> str:
    """Round a number of any size for display. A whole number below a million is kept whole."""
    exact = Decimal(str(value))
    if not exact.is_finite() or not exact:
        return f"{float(exact):g}"
    if abs(exact.adjusted()) < 300:
        whole = exact == exact.to_integral_value() and abs(exact) < 10**6
        text = f"{float(exact):.{6 if whole else digits}g}"
        if float(text) == 1 != exact:
            if abs(exact - 1) >= Decimal("1e-4"):
                return f"{exact:.{1 - abs(exact - 1).adjusted()}f}".rstrip("0")
            return f"1 {'-' if exact < 1 else '+'} {number(abs(exact - 1), 2)}"
    else:
        text = f"{exact:.{digits - 1}e}"
    mantissa, _, exponent = text.partition("e")
    if not exponent:
        return text
    return f"{mantissa.rstrip('0').rstrip('.') if '.' in mantissa else mantissa}e{int(exponent)}"


def margin_text(margin: float) -> str:
    if math.isnan(margin):
        return "–"
    return "< 1e-300" if 0 < margin < 1e-300 else number(margin, 2)


def point_text(point: Mapping[str, float | str]) -> str:
    """Return "w = 1e-300, μ = 3". A string that is not a number stays as it is."""

    def shown(value: float | str) -> str:
        return number(value) if re.fullmatch(r"-?[\d.]+(e[+-]?\d+)?", str(value)) else str(value)

    return ", ".join(f"{symbol(name)} = {shown(value)}" for name, value in point.items())
