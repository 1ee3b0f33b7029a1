"""Keeps a number such as 1e-300 or S-11 on one line. A browser would break it at the hyphen."""

import re
from typing import Any

from bs4 import BeautifulSoup

_NUMBER = re.compile(r"((?<![\w.])(?:-?\d+(?:\.\d+)?e[-+]|S-)\d+)")
_TEX = re.compile(r"\\[(\[]|\$")  # MathJax finds no formula that a tag cuts in two
_VERBATIM = ["pre", "script", "style", "svg", "textarea", "option"]
_WHOLE = {"class": "ebmt-number"}


def keep_whole(html: str) -> str:
    soup = BeautifulSoup(html, "html.parser")
    for text in soup.find_all(string=_NUMBER):
        if text.find_parent(_VERBATIM) or text.find_parent(class_="math") or _TEX.search(text):
            continue
        parts: list[Any] = _NUMBER.split(text)
        parts[1::2] = [soup.new_tag("span", attrs=_WHOLE, string=n) for n in parts[1::2]]
        text.replace_with(*parts)
    return str(soup)


def rewrite(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if _NUMBER.search(context.get("body", "")):
        context["body"] = keep_whole(context["body"])


def setup(app: Any) -> dict[str, bool]:
    app.connect("html-page-context", rewrite)
    return {"parallel_read_safe": True}
