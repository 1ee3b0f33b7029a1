"""Where the built site is, and how to open one of its pages."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
SITE = Path(os.environ.get("OUT", ROOT)) / "_build/html"
PAGES = [
    path.relative_to(ROOT).with_suffix(".html").as_posix()
    for path in sorted([*ROOT.glob("book/*.md"), *ROOT.glob("book/[a-z]*/*.md")])
]


def settle(tab):
    """Wait until the formulas are typeset and the tables fitted."""
    tab.wait_for_selector("article[data-fitted]", state="attached")


def visit(tab, address):
    tab.goto(address)
    settle(tab)
