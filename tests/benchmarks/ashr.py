"""The squared error of the posterior mean, beside that of R's ashr, if that is installed.

Effects are on a common scale, and their standard errors vary tenfold.
"""

import shutil
import tempfile
import warnings
from functools import partial

import numpy as np

import ebmt
from tests.benchmarks.ebayesthresh import in_r
from tests.benchmarks.harness import Case

N = 10_000
SCRIPT = """
both <- matrix(readBin("{path}", "double", 2 * {n}), ncol = 2)
writeBin(ashr::get_pm(ashr::ash(both[, 1], both[, 2])), "{path}")
"""

# In units of the least standard error.
EFFECTS = {
    "Laplace": lambda rng: rng.laplace(0, 3, N),
    "normal": lambda rng: rng.normal(0, 4, N),
    "small normal": lambda rng: rng.normal(0, 1, N),
    "t with 3 df": lambda rng: 3 * rng.standard_t(3, N),
    "uniform": lambda rng: rng.uniform(-8, 8, N),
    "two scales": lambda rng: rng.normal(0, rng.choice([1, 10], N, p=[0.8, 0.2])),
    "Cauchy": lambda rng: 2 * rng.standard_cauchy(N),
}


def prepare(draw, share):
    rng = np.random.default_rng(0)
    theta, se = (rng.random(N) < share) * draw(rng), 10 ** rng.random(N)
    x = theta + se * rng.standard_normal(N)
    with tempfile.NamedTemporaryFile() as file:
        np.r_[x, se].tofile(file.name)
        in_r(SCRIPT.format(path=file.name, n=N).strip()).check_returncode()
        theirs = np.fromfile(file.name)
    with warnings.catch_warnings(action="ignore", category=ebmt.DataWarning):  # of dense effects
        means = theirs, ebmt.fit(x, se, prior_on="x").posterior_mean
    return [partial(np.mean, (mean - theta) ** 2) for mean in means]


def cases(quick):
    if not shutil.which("Rscript") or in_r("library(ashr)").returncode:
        return
    for name, draw in EFFECTS.items():
        for share in (0.1,) if quick else (0.1, 0.5, 1):
            yield Case(
                'squared error, prior_on="x"',
                f"{share:.0%} {name} effects, n = 1e4",
                ebmt.Laplace("estimate"),
                "R's ashr",
                partial(prepare, draw, share),
                limit=1.1,
                unit="se²",
            )
