"""Makes the downloadable notebooks stand alone: outputs, plain Markdown, how to install."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from jupyter_cache import get_cache
from sitewheel import wheel

_REWRITES = [
    (r"^\([\w-]+\)=\n", ""),  # labels
    (r"\{nb-download\}`[^`]*`", ""),
    (r"^:::\{(?:prf:)?(\w+)\} *(.*)\n(?::\w+:.*\n)*", lambda m: f"**{m[2] or m[1].title()}.**\n\n"),
    (r"^:::$", ""),
    (r"\{[\w:]+\}`~?([^`<]*?) *(?:<[^`]*>)?`", r"\1"),  # roles
    (r"\[([^\]\[\n]+)\]\([\w.-]+\)", r"\1"),  # links within the book
]

_INSTALL = """\
> This is a page of *{title}*, with its outputs. To run it you need Python 3.11 or later, and \
`ebmt`. Download `{wheel}` from the page *Install* of the same site, put it beside this notebook, \
and run `%pip install "./{wheel}[plot]"` in a cell."""


def plain(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.M)  # type: ignore[call-overload]
    return text.strip()


def rewrite(app: Any, error: Exception | None) -> None:
    if error:
        return
    install = _INSTALL.format(title=app.config.html_title, wheel=wheel(app).name)
    cache = get_cache(app.config.nb_execution_cache_path)
    for path in Path(app.outdir).glob("_downloads/*/*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        # MyST-NB saves the notebook as it read it. A page that PAGES left out has no outputs.
        with suppress(KeyError):
            _, notebook = cache.merge_match_into_notebook(notebook)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = plain(cell.source)
        # An earlier build may have left its own note.
        others = [cell for cell in notebook.cells if cell.get("id") != "install"]
        notebook.cells = [nbformat.v4.new_markdown_cell(install, id="install"), *others]
        nbformat.write(notebook, path)


def setup(app: Any) -> dict[str, bool]:
    app.connect("build-finished", rewrite)
    return {"parallel_read_safe": True}
