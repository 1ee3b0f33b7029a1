"""The built site, served on loopback and opened in Chromium."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit

import pytest
from playwright.sync_api import sync_playwright

pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[2]
SITE = Path(os.environ.get("OUT", ROOT)) / "_build/html"
PAGES = [
    path.relative_to(ROOT).with_suffix(".html").as_posix()
    for path in sorted([*ROOT.glob("book/*.md"), *ROOT.glob("book/[a-z]*/*.md")])
]

SURVEY = """async () => {
  await window.MathJax?.startup?.promise;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const prose = document.querySelector("article").cloneNode(true);
  prose.querySelectorAll("pre, code, style, .math").forEach((e) => e.remove());
  return {
    unrendered: all(".math:not(:has(mjx-container))").map((e) => e.textContent),
    mathErrors: all("mjx-merror, mjx-mtext[style*='color: red']").map((e) => e.textContent),
    strayTex: prose.textContent.match(/.{0,20}(\\$|\\\\[a-z]{2,}).{0,20}/g) ?? [],
    missingImages: all("img").filter((e) => !e.naturalWidth).map((e) => e.src),
    withoutAlt: all("article img:is(:not([alt]), [alt=''], [alt$='.png'])").map((e) => e.src),
    overflow: Math.max(0, document.documentElement.scrollWidth - innerWidth),
    links: all("a[href]").map((e) => new URL(e.getAttribute("href"), location).href),
  };
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def origin():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def phone():
    names = [os.environ.get("CHROMIUM", "chromium"), "google-chrome", "chromium-browser"]
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "install Chromium, or name it in the variable CHROMIUM"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser.new_context(viewport={"width": 375, "height": 800})


@pytest.fixture
def tab(phone, origin):
    """A tab that may ask only the site's own server, and must get whatever it asks for."""
    page, problems = phone.new_page(), []

    def refuse(route):
        problems.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(origin), refuse)
    page.on("response", lambda r: problems.append(r.url) if r.status >= 400 else None)
    yield page
    page.close()
    assert not problems


def resolves(link):
    address, fragment = urldefrag(link)
    target = SITE / unquote(urlsplit(address).path).lstrip("/")
    if not target.is_file():
        return False
    return not fragment or f'id="{unquote(fragment)}"' in target.read_text("utf-8")


@pytest.mark.parametrize("name", PAGES)
def test_page(name, tab, origin):
    tab.goto(origin + name)
    found = tab.evaluate(SURVEY)
    links = {link for link in found.pop("links") if link.startswith(origin)}
    found["brokenLinks"] = [link for link in links if not resolves(link)]
    assert not {fault: where for fault, where in found.items() if where}


@pytest.mark.parametrize("number", ["S-7", "S-23", "S-41"])
def test_search_finds_a_lemma_by_its_number(number, tab, origin):
    tab.goto(f"{origin}search.html?q={number}")
    first = tab.locator("#search-results li a").first
    first.wait_for()
    assert f"{number}" in first.inner_text().replace(":", " ").split()
