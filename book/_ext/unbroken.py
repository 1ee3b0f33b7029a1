"""Keeps on one line what a browser would break: 1e-300, S-11, and a formula with its comma."""

import re
from typing import Any

from bs4 import BeautifulSoup

_NUMBER = re.compile(r"((?<![\w.])(?:-?\d+(?:\.\d+)?e[-+]|S-)\d+)")
_TEX = re.compile(r"\\[(\[]|\$")  # MathJax finds no formula that a tag cuts in two
_VERBATIM = ["pre", "script", "style", "svg", "textarea", "option"]
_WHOLE = {"class": "ebmt-unbroken"}


def _join_numbers(soup: BeautifulSoup) -> None:
    for text in soup.find_all(string=_NUMBER):
        if text.find_parent(_VERBATIM) or text.find_parent(class_="math") or _TEX.search(text):
            continue
        parts: list[Any] = _NUMBER.split(text)
        parts[1::2] = [soup.new_tag("span", attrs=_WHOLE, string=n) for n in parts[1::2]]
        text.replace_with(*parts)


def _join_punctuation(soup: BeautifulSoup) -> None:
    for formula in soup.select("span.math"):
        text = formula.next_sibling
        if isinstance(text, str) and (marks := re.match(r"[.,;:)]+", text)):
            text.replace_with(text[marks.end() :])
            formula.wrap(soup.new_tag("span", attrs=_WHOLE)).append(marks[0])


def rewrite(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if doctree:
        soup = BeautifulSoup(context["body"], "html.parser")
        _join_numbers(soup)
        _join_punctuation(soup)
        context["body"] = str(soup)


def setup(app: Any) -> dict[str, bool]:
    app.connect("html-page-context", rewrite)
    return {"parallel_read_safe": True}
