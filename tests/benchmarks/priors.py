"""Benchmarks of a df per value, of an estimated rate, and of the posterior that follows."""

import shutil
import tempfile
from functools import partial

import numpy as np
from scipy import special

import ebmt
from ebmt.slabs import CAUCHY
from tests.benchmarks.ebayesthresh import in_r
from tests.benchmarks.harness import Case, seconds

OPEN = ebmt.Laplace("estimate")

# R times itself, so its start-up and the reading of the file do not count.
SCRIPT = """
both <- matrix(readBin("{path}", "double", 2 * {n}), ncol = 2)
took <- system.time(found <- EbayesThresh::wandafromx(both[, 1], {s}))
cat(found$w, found$a, took[["elapsed"]])
"""


def sample(n, widest=1.0, df=None):
    """Return x and se. One effect in twenty is Laplace, with a mean size of 4 typical errors."""
    rng = np.random.default_rng(n)
    se = widest ** rng.uniform(-0.5, 0.5, n)
    noise = rng.standard_normal(n) if df is None else rng.standard_t(df, n)
    return (rng.random(n) < 0.05) * rng.laplace(0, 4, n) + se * noise, se


def welch_df(n):
    """Return the df of Welch's test on two groups of ten, whose variances differ fourfold."""
    first, second = np.random.default_rng(0).chisquare(9, (2, n)) * [[1], [4]]
    return 9 * (first + second) ** 2 / (first**2 + second**2)


def welch(n):
    df = welch_df(n)
    t, _ = sample(n, df=df)
    return partial(special.stdtr, df, t), partial(ebmt.fit, t, df=df)


def estimated_rate(n, prior_on):
    x, se = sample(n, widest=10.0 if prior_on == "x" else 1.0)
    ours = partial(ebmt.fit, x, se if prior_on == "x" else None, slab=OPEN, prior_on=prior_on)

    def theirs():
        with tempfile.NamedTemporaryFile() as file:
            np.r_[x, se].tofile(file.name)
            code = SCRIPT.format(path=file.name, n=n, s="both[, 2]" if prior_on == "x" else 1)
            w, a, took = map(float, in_r(code.strip()).stdout.split())
        # R stops early, and with unequal errors it bounds w more tightly.
        assert ours(slab=ebmt.Laplace(a), w=w).log_likelihood <= ours().log_likelihood + 1e-6
        return 1e3 * took

    return theirs, lambda: 1e3 * seconds(ours, turn=0.1)


def posterior(n, prior, result):
    df = {"one df": 8, "Welch": welch_df(n)}.get(prior)
    x, se = sample(n, widest=10.0, df=df)
    fit = partial(ebmt.fit, x, se, df=df, prior_on="x" if prior == "on x" else "z")
    return partial(special.stdtr, 8, x), lambda: result(fit())


RESULTS = {
    "posterior_mean": lambda fit: fit.posterior_mean,
    "posterior_sd": lambda fit: fit.posterior_sd,
    "posterior_quantile": lambda fit: fit.posterior_quantile(0.975),
    "posterior_cdf": lambda fit: fit.posterior_cdf(1),
    "log_likelihood": lambda fit: fit.log_likelihood,
}


def cases(quick):
    sizes = {"n = 2e4": 20_000} | ({} if quick else {"n = 1e6": 10**6})
    for text, n in sizes.items():
        yield Case("fit, a df per value", text, CAUCHY, "stdtr", partial(welch, n), target=8)
        for prior in ("no df", "one df", "Welch", "on x"):
            for name, result in RESULTS.items():
                slab, pair = (
                    OPEN if prior == "on x" else CAUCHY,
                    partial(posterior, n, prior, result),
                )
                yield Case(f"fit + {name}", f"{prior}, {text}", slab, "stdtr", pair)
    if not shutil.which("Rscript") or in_r("EbayesThresh::wandafromx").returncode:
        return
    for text, n in sizes.items():
        for prior_on, target in (("z", 100), ("x", 20)):
            pair, work = partial(estimated_rate, n, prior_on), f'fit, prior_on="{prior_on}"'
            goal = target if n == 10**6 else None
            yield Case(work, text, OPEN, "R's wandafromx", pair, target=goal, unit="ms")
