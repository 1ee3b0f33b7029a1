"""Lets the site's search find things by their number. Sphinx drops digits from a query's words.

It does match a whole query against the entries of the index, so each spelling gets one.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from docutils import nodes
from sphinx import addnodes
from sphinx.util.logging import getLogger

from ebmt import lemmas


class Entry(NamedTuple):
    """What a reader may type, and the id on this page that it leads to."""

    query: str
    target: str
    main: bool = True  # listed before the hits in the text


def _results(page: str) -> Iterator[Entry]:
    for result in lemmas.results().values():
        if f"book/{result.page}" == page:
            names = {result.id, result.label}
            if result.id.startswith("S-"):  # few readers recall which of these are corollaries
                names |= {f"{kind} {result.id}" for kind in ("Lemma", "Corollary", "Theorem")}
            names |= {name.replace("S-", bare) for name in names for bare in ("S", "S ")}
            if number := re.search(r"\(\d+\)", result.label):
                names.add(number[0])
            yield from (Entry(name, result.id.lower()) for name in sorted(names))


def _section(node: Any) -> Any:
    return node if isinstance(node, nodes.section) else _section(node.parent)


def _equations(doctree: Any) -> Iterator[Entry]:
    for display in doctree.findall(nodes.math_block):
        for number in re.findall(r"\\tag\{(.+?)\}", display.astext()):
            yield Entry(f"({number})", _section(display)["ids"][0])


def _supplement_sections(doctree: Any) -> Iterator[Entry]:
    """A page is about a section of the supplement if it names it before its first subheading."""
    for paragraph in doctree.findall(nodes.paragraph):
        for number in re.findall(r"[Ss]ection (S-\d+\.\d+)", paragraph.astext()):
            section = _section(paragraph)
            for query in number, f"Section {number}":
                yield Entry(query, section["ids"][0], main=section.parent is doctree)


def _topics(app: Any, doctree: Any) -> Iterator[Entry]:
    for address, queries in app.config.search_topics.items():
        page, _, target = address.partition("#")
        if page == app.env.docname:
            if target and target not in doctree.ids:
                getLogger(__name__).warning(f"search_topics: {page} has no section {target}")
            yield from (Entry(query, target) for query in queries)


def index_page(app: Any, doctree: Any) -> None:
    found = [
        *_results(app.env.docname),
        *_equations(doctree),
        *_supplement_sections(doctree),
        *_topics(app, doctree),
    ]
    entries = [("single", e.query, e.target, "main" * e.main, None) for e in dict.fromkeys(found)]
    doctree.append(addnodes.index(entries=entries))


def setup(app: Any) -> dict[str, bool]:
    app.add_config_value("search_topics", {}, "env")
    app.connect("doctree-read", index_page)
    return {"parallel_read_safe": True}
