"""Turns the MyST in downloadable notebooks into Markdown that plain Jupyter can show."""

import re
from pathlib import Path
from typing import Any

import nbformat

_REWRITES = [
    (r"^\([\w-]+\)=\n", ""),  # labels
    (r"\{nb-download\}`[^`]*`", ""),
    (r"^:::\{(?:prf:)?(\w+)\} *(.*)\n(?::\w+:.*\n)*", lambda m: f"**{m[2] or m[1].title()}.**\n\n"),
    (r"^:::$", ""),
    (r"\{[\w:]+\}`~?([^`<]*?) *(?:<[^`]*>)?`", r"\1"),  # roles
    (r"\[([^\]\[\n]+)\]\([\w.-]+\)", r"\1"),  # links within the book
]


def plain(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.M)  # type: ignore[call-overload]
    return text.strip()


def rewrite(app: Any, error: Exception | None) -> None:
    for path in Path(app.outdir).glob("_downloads/*/*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = plain(cell.source)
        nbformat.write(notebook, path)


def setup(app: Any) -> dict[str, bool]:
    app.connect("build-finished", rewrite)
    return {"parallel_read_safe": True}
