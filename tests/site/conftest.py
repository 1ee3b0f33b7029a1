"""The built site, served on loopback and opened in Chromium."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site.built import SITE

expect.set_options(timeout=30_000)  # ms, as for any other wait: the machine may be busy


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def origin():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def devices(origin):
    names = [os.environ.get("CHROMIUM", "chromium"), "google-chrome", "chromium-browser"]
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "install Chromium, or name it in the variable CHROMIUM"
    with sync_playwright() as playwright:
        # No other host resolves. Intercepting requests instead would turn the cache off.
        flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        device = partial(browser.new_context, base_url=origin, reduced_motion="reduce")
        yield {
            "phone": device(viewport={"width": 360, "height": 800}, has_touch=True),
            "desktop": device(
                viewport={"width": 1400, "height": 800},
                permissions=["clipboard-read", "clipboard-write"],
            ),
        }


def strict_tab(device, origin):
    """A tab that asks only the site's own server, gets what it asks for, and never throws."""
    page, problems = device.new_page(), []

    def asked(request):
        if not request.url.startswith(origin):
            problems.append(request.url)

    page.on("request", asked)
    page.on("response", lambda r: problems.append(r.url) if r.status >= 400 else None)
    page.on("pageerror", lambda error: problems.append(error.message))
    yield page
    page.close()
    assert not problems


@pytest.fixture
def phone(devices, origin):
    yield from strict_tab(devices["phone"], origin)


@pytest.fixture
def desktop(devices, origin):
    yield from strict_tab(devices["desktop"], origin)
