"""A wheel and a git URL each install into a clean environment, and work away from the checkout."""

import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[1]
USE = """
import importlib.resources, sys, ebmt
assert ebmt.__file__.startswith(sys.prefix)
assert importlib.resources.files("ebmt").joinpath("py.typed").is_file()
print(ebmt.fit([-0.3, 0.1, 0.8, -1.2, 0.5, 6]).w)
print(ebmt.simulate(n=200, s=5, mu=9, level=0.1, method="BH", replications=20, seed=1).fnr[0])
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, folder / "clone")
    return next(folder.glob("ebmt-*.whl"))


def git_url(_):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_install(source, tmp_path):
    prefix = tmp_path / "environment"
    venv.create(prefix)
    python = prefix / "bin/python"
    run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", source(tmp_path)
    )
    # Permissions do not bind root, so a plain file takes the place of each cache folder.
    package = next(prefix.glob("lib/*/site-packages/ebmt"))
    for folder in [path.parent for path in package.rglob("__init__.py")]:
        (folder / "__pycache__").touch()
    outside = {"cwd": tmp_path, "env": {"PATH": os.defpath, "HOME": str(tmp_path)}}
    w, fnr = map(float, run(python, "-c", USE, **outside).split())
    assert (w, fnr) == (pytest.approx(0.387711693097), 0)
    (tmp_path / "no home").touch()
    homeless = {"cwd": tmp_path, "env": {"HOME": str(tmp_path / "no home")}}
    assert float(run(python, "-c", "import ebmt; print(ebmt.beta(0))", **homeless)) == -0.5
    assert "holds, proved" in run(
        prefix / "bin/ebmt", "check", "S-11", "--backend", "certified", **outside
    )
