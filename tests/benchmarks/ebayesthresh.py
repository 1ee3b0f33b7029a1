"""A fit and rejection, beside the weight alone from R's EbayesThresh, if that is installed."""

import shutil
import subprocess
import tempfile
from functools import partial

import ebmt
from ebmt.slabs import PAPER_SLABS
from tests.benchmarks.fitting import FIT, SPARSE, ours, sample
from tests.benchmarks.harness import Case, seconds

# R times itself, so its start-up and the reading of the file do not count.
SCRIPT = """
x <- readBin("{path}", "double", {n}); repeats <- max(1, 1e6 / {n})
took <- system.time(for (i in 1:repeats) w <- EbayesThresh::wfromx(x, prior = "{prior}"))
cat(w, took[["elapsed"]] / repeats)
"""


def in_r(code):
    return subprocess.run(["Rscript", "-e", code], capture_output=True, text=True)


def prepare(n, slab):
    x, _ = sample(SPARSE, n)
    prior, w = "laplace" if isinstance(slab, ebmt.Laplace) else "cauchy", ebmt.fit(x, slab=slab).w

    def theirs():
        with tempfile.NamedTemporaryFile() as file:
            x.tofile(file.name)
            out = in_r(SCRIPT.format(path=file.name, n=n, prior=prior).strip()).stdout
        their_w, took = map(float, out.split())
        assert abs(their_w / w - 1) < 1e-6
        return 1e3 * took

    return theirs, lambda: 1e3 * seconds(partial(ours, x, None, slab), turn=0.1)


def cases(quick):
    if not shutil.which("Rscript") or in_r("library(EbayesThresh)").returncode:
        return
    for power in (4, 6) if quick else (4, 6, 7):
        for slab in PAPER_SLABS:
            pair, text = partial(prepare, 10**power, slab), f"{SPARSE}, n = 1e{power}"
            target = 150 if power > 4 else 40
            yield Case(FIT, text, slab, "R's wfromx", pair, target=target, unit="ms")
