"""Puts each result's explicit version, drawn from its verdicts, under its statement."""

from typing import Any

from docutils import nodes

from ebmt import lemmas
from ebmt.report import verify


def _statement(doctree: Any, name: str) -> Any:
    """Return the first theorem-like block after a result's label, or else its first paragraph."""
    label = doctree.ids[doctree.nameids[name.lower()]]
    after = list(label.findall(nodes.Element, siblings=True, ascend=True))
    blocks = (node for node in after if node.get("realtype") not in (None, "proof"))
    return next(blocks, None) or next(node for node in after if isinstance(node, nodes.paragraph))


def add_explicit_versions(app: Any, doctree: Any) -> None:
    page = app.env.docname
    if str(app.env.doc2path(page)) in app.config.nb_execution_excludepatterns:
        return  # its verdicts are not in the cache
    for result in lemmas.results().values():
        if f"book/{result.page}" == page:
            block = _statement(doctree, result.id)
            html = nodes.raw("", verify(result).explicit()._repr_html_(), format="html")
            block.parent.insert(block.parent.index(block) + 1, html)


def setup(app: Any) -> dict[str, bool]:
    app.connect("doctree-read", add_explicit_versions)
    return {"parallel_read_safe": True}
