"""Every page, on a narrow phone in dark mode and on a wider one in light mode."""

from functools import cache
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit

import pytest

from tests.site.built import PAGES, SITE, visit

pytestmark = pytest.mark.browser

LAYOUT = Path(__file__).with_name("survey.js").read_text("utf-8")

CONTENT = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const prose = document.querySelector("article").cloneNode(true);
  prose.querySelectorAll("pre, code, style, script, .math").forEach((e) => e.remove());
  return {
    unrendered: all(".math:not(:has(mjx-container))").map((e) => e.textContent),
    mathErrors: all("mjx-merror, mjx-mtext[style*='color: red']").map((e) => e.textContent),
    strayTex: prose.textContent.match(/.{0,20}(\\$|\\\\[a-z]{2,}).{0,20}/g) ?? [],
    missingImages: all("img").filter((e) => !e.naturalWidth).map((e) => e.src),
    withoutAlt: all("article img:is(:not([alt]), [alt=''], [alt$='.png'])").map((e) => e.src),
    links: all("a[href]").map((e) => new URL(e.getAttribute("href"), location).href),
  };
}"""

DRAWERS = """async () => {
  const find = (selector) => document.querySelector(selector);
  find(".primary-toggle").click();
  await new Promise(requestAnimationFrame);
  const current = find("dialog[open] a.current")?.getBoundingClientRect();
  const menu = find("dialog[open]");
  await new Promise((closed) => { menu.onclose = closed; menu.close(); });
  find(".secondary-toggle")?.click();
  find("dialog[open] .toc-entry:last-child a")?.click();
  return {
    currentPageHidden: current && (current.top < 0 || current.bottom > innerHeight),
    contentsStayOpen: find("dialog[open] .toc-entry") !== null,
  };
}"""


@cache
def source(path):
    return path.read_text("utf-8")


def resolves(link):
    address, fragment = urldefrag(link)
    target = SITE / unquote(urlsplit(address).path).lstrip("/")
    return target.is_file() and (not fragment or f'id="{unquote(fragment)}"' in source(target))


def faults(found):
    return {fault: where for fault, where in found.items() if where}


@pytest.mark.parametrize("name", PAGES)
def test_page(name, phone, origin):
    phone.emulate_media(color_scheme="dark")
    visit(phone, name)
    found = phone.evaluate(CONTENT)
    links = {link for link in found.pop("links") if link.startswith(origin)}
    found["brokenLinks"] = [link for link in links if not resolves(link)]
    for width, theme in (360, "dark"), (390, "light"):
        phone.set_viewport_size({"width": width, "height": 800})
        phone.emulate_media(color_scheme=theme)
        phone.wait_for_selector(f"html[data-theme={theme}]")
        found[f"{width} px, {theme}"] = faults(phone.evaluate(LAYOUT))
    assert not faults(found | phone.evaluate(DRAWERS))


def test_the_survey_sees_faults_that_are_planted(phone):
    visit(phone, "book/thresholds/s11.html")
    phone.evaluate("""document.querySelector("article").insertAdjacentHTML("beforeend", `
      <div style="overflow-x: auto"><table style="width: 900px"><tr><td>wide</table></div>
      <p style="width: 2em">1e-300</p><a href="" style="color: #ccc">faint</a>
      <table class="dataframe"><tr><td style="padding: 0">1<td style="padding: 0">2</table>
      <img alt="small">`)""")
    expected = {"cutInSilence", "brokenNumbers", "lowContrast", "runTogether", "smallFigures"}
    assert set(faults(phone.evaluate(LAYOUT))) >= expected


@pytest.mark.parametrize(
    "name", ["experiments/e5_assumptions", "manual/performance", "start/model"]
)
def test_a_phone_shows_every_column(name, phone):
    visit(phone, f"book/{name}.html")
    edges = phone.locator("article td").evaluate_all(
        "cells => cells.map((cell) => cell.getBoundingClientRect().right)"
    )
    assert max(edges) <= 360
