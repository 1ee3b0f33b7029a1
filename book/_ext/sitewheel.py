"""Ships the package that built the site as a wheel, and offers it with the directive `wheel`."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from docutils import nodes
from sphinx.util.docutils import SphinxDirective


def wheel(app: Any) -> Path:
    (path,) = Path(app.outdir).glob("*.whl")
    return path


def build(app: Any) -> None:
    for old in Path(app.outdir).glob("*.whl"):
        old.unlink()
    # From a copy: setuptools leaves a build folder, and would pack its stale files next time.
    with TemporaryDirectory() as folder:
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(Path(app.srcdir, "ebmt"), Path(folder, "ebmt"), ignore=caches)
        for name in "pyproject.toml", "README.md":
            shutil.copy(Path(app.srcdir, name), folder)
        offline = ["--no-deps", "--no-build-isolation", "--no-index"]
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "wheel", *offline, "--wheel-dir", app.outdir, folder], check=True)


class Wheel(SphinxDirective):
    """A link to the wheel, and the command that installs it."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()  # the version is in the file's name
        name = wheel(self.env.app).name
        address = "../" * self.env.docname.count("/") + name
        link = nodes.reference("", f"Download {name}", refuri=address, internal=True)
        command = f'$ pip install "./{name}[plot]"'
        return [
            nodes.paragraph("", "", link),
            nodes.literal_block(command, command, language="console"),
        ]


def setup(app: Any) -> dict[str, bool]:
    app.connect("builder-inited", build)
    app.add_directive("wheel", Wheel)
    return {"parallel_read_safe": True}
