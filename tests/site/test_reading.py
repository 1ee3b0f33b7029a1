"""What helps a reader along: the side bar, previews, the map, search, copying and printing."""

import re

import pytest
from playwright.sync_api import expect

import ebmt
from ebmt import lemmas
from tests.site.built import settle, visit

pytestmark = pytest.mark.browser

ZETA = "article mjx-c.mjx-c1D701"


def test_the_mathematics_comes_before_the_manual(desktop):
    visit(desktop, "book/index.html")
    parts = desktop.locator(".bd-docs-nav .caption-text").all_inner_texts()
    assert parts.index("The mathematics") < parts.index("Using ebmt")


def test_the_side_bar_follows_the_reader(desktop):
    visit(desktop, "book/start/model.html")  # the theme would keep this page's place
    visit(desktop, "book/mci/s37.html")
    expect(desktop.locator(".bd-docs-nav a.current")).to_be_in_viewport(ratio=1)
    desktop.locator("a.right-next").click()
    desktop.wait_for_url("**/s38.html")
    settle(desktop)
    expect(desktop.locator(".bd-docs-nav a.current")).to_be_in_viewport(ratio=1)


def test_pointing_shows_a_statement(desktop):
    visit(desktop, "book/thresholds/s11.html")
    preview = desktop.locator(".ebmt-preview")
    desktop.locator("article a", has_text="Lemma S-13").first.hover()
    expect(preview).to_contain_text("Lemma S-13")
    expect(preview.locator("mjx-container[display]").first).to_be_visible()
    expect(preview).to_be_in_viewport(ratio=1)
    desktop.keyboard.press("Escape")
    expect(preview).to_be_hidden()
    desktop.locator(ZETA).first.hover()
    expect(preview).to_contain_text("starts to count as a signal")
    desktop.locator("article a", has_text="Lemma S-13").first.click()
    desktop.wait_for_url("**/s13.html#s-13")


def test_a_first_tap_shows_a_statement_and_a_second_opens_it(phone):
    visit(phone, "book/thresholds/s11.html")
    preview, link = phone.locator(".ebmt-preview"), phone.get_by_role("link", name="Lemma S-13")
    phone.locator(ZETA).first.tap()
    expect(preview).to_contain_text("The symbol ζ")
    phone.locator("article h1").tap(position={"x": 5, "y": 5})
    expect(preview).to_be_hidden()
    link = phone.locator("article").locator(link).first
    link.tap()
    expect(preview).to_contain_text("Lemma S-13")
    expect(preview).to_be_in_viewport(ratio=1)
    link.tap()
    phone.wait_for_url("**/s13.html#s-13")


def test_symbols_are_told_apart(phone):
    cases = {r"\Lambda": "Λ", r"\bar G": "Ḡ", r"\bar\Phi": "Φ̄", r"\hat w": "ŵ", r"\tilde m": "m̃"}
    cases |= {"m_1": "m₁", "g_-": "g₋", "w^*": "w∗", r"\zeta^2": "ζ", r"\ell_0": "ℓ₀"}
    cases |= {r"\phi": "φ", "s_n": "sₙ", r"\mathrm{FDR}": "FDR"}
    cases |= dict.fromkeys(["G", "g_k", "n_s", "w^2", r"\log"])
    visit(phone, "book/tools/index.html")
    found = phone.evaluate(
        """async (formulas) => {
          const titles = [];
          for (const tex of formulas) {
            const formula = document.querySelector("article").appendChild(MathJax.tex2chtml(tex));
            formula.querySelector("mjx-c").click();
            await new Promise(setTimeout);
            titles.push(document.querySelector(".ebmt-preview:not([hidden]) a")?.textContent);
          }
          return titles;
        }""",
        list(cases),
    )
    assert found == [symbol and f"The symbol {symbol}" for symbol in cases.values()]


def test_the_map_lights_up_what_a_proof_uses(desktop):
    visit(desktop, "book/start/map.html")
    desktop.locator(".ebmt-graph a[href$='#s-26']").hover()
    lit = desktop.locator(".ebmt-graph a").evaluate_all(
        """nodes => nodes
          .filter((node) => getComputedStyle(node.querySelector("rect")).fill !== "none")
          .map((node) => node.querySelector("text").textContent)"""
    )
    results = lemmas.results()
    users = {name for name, result in results.items() if "S-26" in result.uses}
    assert users
    assert set(lit) == {*results["S-26"].uses, *users}
    expect(desktop.locator(".ebmt-letters")).to_contain_text("P1 is Proposition 1")


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("S-7", "lemma-s07.html#s-7"),
        ("S23", "s23.html#s-23"),
        ("Lemma S-28", "s27.html#s-28"),
        ("Theorem 3", "t3.html#t3"),
        ("(S-9)", "s12.html"),
        ("(53)", "symbols.html#term-53"),
        ("S-8.1", "e2_sc_table.html"),
        ("ζ", "symbols.html#term-"),
        ("zeta", "symbols.html#term-zeta"),
        ("p-values", "p_values.html"),
    ],
)
def test_search_finds_it_first(query, address, desktop):
    desktop.goto(f"search.html?q={query}")
    first = desktop.locator("#search-results li").first
    assert address in first.locator("a").get_attribute("href")
    expect(first.locator(".context")).to_contain_text(re.compile(r"\w"))
    desktop.locator("#search-results .search-summary", has_text="finished").wait_for()
    expect(desktop.locator("#search-results")).not_to_contain_text(re.compile(r"\\[a-zA-Z(\[]|\$"))


@pytest.mark.parametrize(("page", "prompt"), [("api", ">>>"), ("install", "$")])
def test_copying_leaves_out_prompts(page, prompt, desktop):
    visit(desktop, f"book/manual/{page}.html")
    block = desktop.locator("div.highlight", has_text=prompt).first
    lines = block.locator("pre").inner_text().splitlines()
    block.hover()
    block.locator("button.copybtn").click()
    typed = [line.partition(" ")[2] for line in lines if line.startswith((prompt, "..."))]
    assert desktop.evaluate("navigator.clipboard.readText()").splitlines() == typed


def test_printing_unfolds_the_verdicts(desktop):
    visit(desktop, "book/thresholds/s12.html")
    tables = desktop.locator(".ebmt-claims table")
    shown = "tables => tables.map((table) => table.checkVisibility())"
    assert not all(tables.evaluate_all(shown))
    desktop.emulate_media(media="print")
    assert all(tables.evaluate_all(shown))


def test_the_sliders_show_what_ebmt_computes(phone):
    visit(phone, "book/start/explore.html")
    widget = phone.locator("ebmt-explorer")
    drawn = widget.locator(".panels").inner_html()
    for name, position in {"n": 1, "s": 3, "mu": 2, "level": 2}.items():
        widget.locator(f"input[name={name}]").fill(str(position))
        before, drawn = drawn, widget.locator(".panels").inner_html()
        assert drawn != before
        assert "NaN" not in drawn
    expect(widget.locator("output")).to_have_text(["10⁴", "100", "3", "0.2"])
    (rates,) = ebmt.error_rates(1e4, [(100, 3)], level=0.2).itertuples()
    shown = widget.locator("tr", has_text="EBayesq").locator("td").all_inner_texts()
    assert [float(text) for text in shown[1:]] == pytest.approx([rates.fdr, rates.fnr], abs=6e-4)
