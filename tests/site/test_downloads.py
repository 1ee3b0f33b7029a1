"""The notebooks that the built site offers. The build itself runs each in an empty folder."""

import re
import sys
from importlib.metadata import requires
from zipfile import ZipFile

import nbformat
import pytest

from tests.site.built import ROOT, SITE

pytestmark = pytest.mark.browser

STANDARD = set(sys.stdlib_module_names)
AT_HAND = {"ebmt", "matplotlib", "IPython"}  # IPython comes with any Python kernel


def notebooks():
    return [nbformat.read(path, 4) for path in SITE.glob("_downloads/*/*.ipynb")]


def sources(kind):
    return "\n".join(c.source for book in notebooks() for c in book.cells if c.cell_type == kind)


def test_every_page_with_code_has_its_notebook():
    pages = [p for p in ROOT.glob("book/**/*.md") if "{code-cell}" in p.read_text("utf-8")]
    assert len(notebooks()) == len(pages)


def test_they_import_only_what_ebmt_and_matplotlib_bring():
    needed = [re.match(r"[\w-]+", r)[0] for r in requires("ebmt") if "extra" not in r]
    installed = STANDARD | AT_HAND | {name.removeprefix("python-") for name in needed}
    assert set(re.findall(r"^\s*(?:import|from) (\w+)", sources("code"), re.M)) <= installed


def test_their_text_is_plain_markdown():
    assert not re.findall(r"^(?::::|```\{|\([\w-]+\)=).*|\{[\w:-]+\}`.*", sources("markdown"), re.M)


def test_they_carry_their_outputs():
    for book in notebooks():
        nbformat.validate(book)
        assert any(cell.get("outputs") for cell in book.cells), book.cells[1].source[:60]


def test_they_say_how_to_install_the_wheel_that_the_site_links():
    (wheel,) = SITE.glob("*.whl")
    assert f'href="../../{wheel.name}"' in (SITE / "book/manual/install.html").read_text("utf-8")
    for book in notebooks():
        assert f'pip install "./{wheel.name}[plot]"' in book.cells[0].source


def test_the_wheel_is_the_package_that_built_the_site():
    (wheel,) = SITE.glob("*.whl")
    files = [f for f in ROOT.glob("ebmt/**/*.*") if "__pycache__" not in f.parts]
    with ZipFile(wheel) as packed:
        inside = {name: packed.read(name) for name in packed.namelist() if name.startswith("ebmt/")}
    differing = inside.items() ^ {(f.relative_to(ROOT).as_posix(), f.read_bytes()) for f in files}
    assert not {name for name, _ in differing}
