"""Lets the site's search find a result by its number. Sphinx drops digits from a query's words."""

from typing import Any

from sphinx import addnodes

from ebmt import lemmas


def index_results(app: Any, doctree: Any) -> None:
    here = [r for r in lemmas.results().values() if f"book/{r.page}" == app.env.docname]
    entries = [
        ("single", text, r.id.lower(), "main", None) for r in here for text in (r.id, r.label)
    ]
    doctree.append(addnodes.index(entries=entries))


def setup(app: Any) -> dict[str, bool]:
    app.connect("doctree-read", index_results)
    return {"parallel_read_safe": True}
