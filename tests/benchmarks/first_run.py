"""The README's example in a new process with an empty numba cache, beside the released version."""

import os
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from ebmt.slabs import CAUCHY
from tests.benchmarks.harness import Case

ROOT = Path(__file__).parents[2]
RELEASED = "3b61507"


def run(root):
    example = re.search(r"```python(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    with tempfile.TemporaryDirectory() as cache:
        settings = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONPATH": str(root)}
        command = [sys.executable, "-c", example]
        subprocess.run(command, cwd=root, env=settings, check=True, capture_output=True)


def prepare():
    folder = tempfile.TemporaryDirectory()
    archive = subprocess.check_output(["git", "archive", RELEASED, "ebmt"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder.name], input=archive, check=True)
    return lambda: run(folder.name), partial(run, ROOT)


def cases(quick):
    if not quick:
        yield Case("first run", "the README's example", CAUCHY, RELEASED, prepare, target=2.5)
