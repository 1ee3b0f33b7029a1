"""Collects each result's statement and each symbol's definition, for previews.js to show."""

import json
import re
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, SoupStrainer, Tag
from sphinx.util.logging import getLogger

from ebmt import lemmas

_GLOSSARY = "book/start/symbols"


def _article(app: Any, page: str) -> BeautifulSoup:
    html = Path(app.outdir, f"{page}.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser", parse_only=SoupStrainer("article"))


def _html(elements: Iterable[Any]) -> str:
    """Return the elements without their ids, which would clash on another page."""
    return re.sub(r' id="[^"]*"', "", "".join(map(str, elements))).strip()


def _sets_notation(element: Tag) -> bool:
    is_prose = element.name == "p" or "math" in element.get_attribute_list("class")
    return is_prose and not element.select(".download")


def _statement(article: BeautifulSoup, result_id: str) -> str:
    """Return the box labelled with a result's ID, or else the first box after its anchor.

    The paragraphs that lead up to the box come with it, since they define its symbols.
    """
    labelled = article.find(class_="proof", id=re.compile(rf"^[a-z]+-{result_id}$"))
    anchor = article.find(id=result_id.lower())
    box = labelled or (anchor and anchor.find_next(class_="admonition"))
    if not box:
        return ""
    lead = [*takewhile(_sets_notation, box.find_previous_siblings(True))]
    return _html([*reversed(lead), *box.select(":scope > :not(.admonition-title)")])


def statements(app: Any) -> dict[str, dict[str, str]]:
    """Return the previews of results, by their address from the site's root."""
    found = {}
    for result in lemmas.results().values():
        page = f"book/{result.page}"
        html = page in app.env.all_docs and _statement(_article(app, page), result.id)
        if not html:
            getLogger(__name__).warning(f"{page} does not state {result.label}")
            continue
        address = f"{page}.html#{result.id.lower()}"
        title = f"{result.label}: {result.title}"
        found[address] = {"title": title, "address": address, "html": html}
    return found


def symbols(app: Any) -> dict[str, dict[str, str]]:
    """Return the previews of symbols. An entry's first term is the symbol, and the rest names."""
    found = {}
    for term in _article(app, _GLOSSARY).select(".glossary > dt:first-child, .glossary > dd + dt"):
        symbol = next(term.stripped_strings)
        found[symbol] = {
            "title": f"The symbol {symbol}",
            "address": f"{_GLOSSARY}.html#{term['id']}",
            "html": _html(term.find_next_siblings("dd")[0].children),
        }
    return found


def write(app: Any, error: Exception | None) -> None:
    if not error:
        # A script, since a page that is opened as a file may not fetch.
        data = json.dumps({"results": statements(app), "symbols": symbols(app)})
        Path(app.outdir, "_static/statements.js").write_text(f"const STATEMENTS = {data};\n")


def setup(app: Any) -> dict[str, bool]:
    app.set_html_assets_policy("always")  # a preview needs MathJax on a page with no formula too
    app.connect("build-finished", write)
    return {"parallel_read_safe": True}
