"""The book's sources against the declarations."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from ebmt import lemmas

BOOK = Path(__file__).parents[1] / "book"
PAGES = {
    path.relative_to(BOOK).with_suffix("").as_posix(): path.read_text("utf-8")
    for path in [*BOOK.glob("*.md"), *BOOK.glob("[a-z]*/*.md")]
}
RESULTS = lemmas.results()
ID = r"(?:S-|[PTHRAG])\d+"


def cells(text):
    return re.findall(r"^```\{code-cell\}.*?^```$", text, re.M | re.S)


def test_every_result_of_the_paper_is_declared():
    series = {"S-": range(1, 45), "P": (1, 2, 3), "T": range(1, 6), "H": [1], "R": [1]}
    series |= {"A": range(44, 52), "G": [1]}
    assert set(RESULTS) == {f"{letter}{i}" for letter, numbers in series.items() for i in numbers}


def test_uses_are_declared_and_have_no_circle():
    assert set(TopologicalSorter({r.id: r.uses for r in RESULTS.values()}).static_order()) == set(
        RESULTS
    )


@pytest.mark.parametrize("result", RESULTS.values(), ids=RESULTS)
def test_a_result_is_shown_and_checked_on_its_page(result):
    text = PAGES[result.page]
    assert f"({result.id})=" in text
    assert any(f'verify("{result.id}"' in cell for cell in cells(text))
    assert any("alt:" in cell for cell in cells(text))
    false = result.printed == "false"
    assert (f"(erratum-{result.id})=" in text) == false
    assert (f"](erratum-{result.id})" in PAGES["start/errata"]) == false


@pytest.mark.parametrize("page", PAGES)
def test_a_page_shows_only_declared_results(page):
    for name in re.findall(rf"^\(({ID})\)=$", PAGES[page], re.M):
        assert RESULTS[name].page == page


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if cells(text)])
def test_a_notebook_can_be_downloaded(page):
    assert f"<{Path(page).name}.ipynb>" in PAGES[page]
