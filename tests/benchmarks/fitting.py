"""Benchmarks of `ebmt.fit` and its results: time, memory and start-up."""

import subprocess
import sys
import warnings
from functools import lru_cache, partial

import numpy as np
import pandas as pd
from scipy import special

import ebmt
from ebmt.slabs import CAUCHY, PAPER_SLABS
from tests.benchmarks import baselines
from tests.benchmarks.harness import Case, peak_bytes, seconds

LEVEL = 0.05
FIT, NUMPY = "fit + reject", "NumPy + brentq"
SPARSE, DENSE = "1% signals", "50% signals"
OTHER_KINDS = ("null", "heavy-tailed", "sorted", "float32", "Series", "with se")


@lru_cache(maxsize=1)
def sample(kind, n, seed=0):
    """Return x and se. Signals are at ±4, in random places."""
    rng = np.random.default_rng([n, seed])
    x = rng.standard_normal(n)
    s = {"null": 0, DENSE: n // 2, "heavy-tailed": n // 20}.get(kind, n // 100)
    means = 3 * rng.standard_cauchy(s) if kind == "heavy-tailed" else rng.choice([-4, 4], s)
    x[rng.choice(n, s, replace=False)] += means
    if kind == "with se":
        se = rng.uniform(0.5, 2, n)
        return x * se, se
    convert = {"sorted": np.sort, "float32": np.float32, "Series": pd.Series}.get(kind, np.asarray)
    return convert(x), None


def ours(x, se, slab, method="guarded"):
    return ebmt.fit(x, se, slab=slab).reject(LEVEL, method)


def against_numpy(x, se, slab):
    def baseline():
        return baselines.guarded(x if se is None else x / se, LEVEL, slab)

    return baseline, partial(ours, x, se, slab)


def against_scipy(x, se, slab):
    return partial(baselines.benjamini_hochberg, x, LEVEL), partial(ours, x, se, slab)


def against_sum(x, se, slab):
    return x.sum, partial(ours, x, se, slab)


def sun_cai(x, se, slab):
    return partial(baselines.sun_cai, x, LEVEL, slab), partial(ours, x, se, slab, "SC")


def benjamini_hochberg(x, se, slab):
    return partial(baselines.benjamini_hochberg, x, LEVEL), partial(ours, x, se, slab, "BH")


def all_values(x, se, slab):
    """Ours pays for its fit too, since a fit keeps its values."""
    w = ebmt.fit(x, slab=slab).w

    def values():
        fit = ebmt.fit(x, slab=slab)
        return fit.l_values, fit.q_values

    return lambda: (baselines.l_values(x, w, slab), baselines.q_values(x, w, slab)), values


def t_statistics(x, se, slab):
    def baseline():
        return baselines.guarded(special.ndtri(special.stdtr(60, -abs(x))), LEVEL, slab)

    return baseline, lambda: ebmt.fit(x, df=60, slab=slab).reject(LEVEL)


def memory(x, se, slab):
    def every_method():
        with warnings.catch_warnings(action="ignore", category=ebmt.DenseWarning):
            fit = ebmt.fit(x, se, slab=slab)
            for method in ("guarded", "EBayesq", "SC", "BH"):
                fit.reject(LEVEL, method)

    size = x.nbytes + (0 if se is None else se.nbytes)
    return lambda: size / 1e6, lambda: peak_bytes(every_method) / 1e6


def scaling(x, se, slab):
    def per_value(x):
        return seconds(partial(ours, x, se, slab), turn=0.1) / len(x) * 1e9

    return partial(per_value, x[: len(x) // 10]), partial(per_value, x)


def start_up():
    def run(code):
        return partial(subprocess.run, [sys.executable, "-c", code], check=True)

    fit = "ebmt.fit(numpy.random.default_rng(0).normal(size=10_000)).reject(0.05)"
    return run("import numba, scipy.stats"), run(f"import ebmt, numpy; {fit}")


def _rows():
    """Yield the work, kind of input, power of ten, baseline, pair of calls, and goal."""
    for power, target in ((2, 3), (4, 8), (6, 25), (7, 25)):
        yield FIT, SPARSE, power, NUMPY, against_numpy, {"target": target}
        if power >= 6:
            yield FIT, SPARSE, power, "false_discovery_control", against_scipy, {"target": 50}
    yield FIT, SPARSE, 7, "np.sum", against_sum, {"limit": 5}
    yield "fit + SC", SPARSE, 7, "NumPy, sort, cumsum", sun_cai, {"target": 25}
    yield "fit + ℓ, q", SPARSE, 6, "NumPy + scipy.special", all_values, {"target": 5}
    yield "fit + BH", SPARSE, 6, "false_discovery_control", benjamini_hochberg, {}
    yield "fit(df=) + reject", SPARSE, 6, f"stdtr, {NUMPY}", t_statistics, {}
    yield FIT, DENSE, 6, NUMPY, against_numpy, {"target": 5}
    for kind in OTHER_KINDS:
        for power in (3, 6):
            yield FIT, kind, power, NUMPY, against_numpy, {}
    for kind in (SPARSE, DENSE, "float32", "with se"):
        yield "peak memory", kind, 7, "the input", memory, {"limit": 1.5, "unit": "MB"}
    yield "time per value", SPARSE, 8, "ebmt at 1e7", scaling, {"limit": 1.5, "unit": "ns"}


def _prepare(pair, kind, n, slab):
    return pair(*sample(kind, n), slab)


def _prepare_many(pair, kind, n, slab):
    """Average over samples: in a small one, it is luck whether ŵ needs a root to be found."""
    pairs = [pair(*sample(kind, n, seed), slab) for seed in range(20)]

    def mean_cost(side):
        return 1e6 * np.mean([seconds(calls[side], turn=0.001) for calls in pairs])

    return partial(mean_cost, 0), partial(mean_cost, 1)


def cases(quick):
    for work, kind, power, baseline, pair, goal in _rows():
        for slab in PAPER_SLABS if "unit" not in goal else [CAUCHY]:
            if power <= 6 or not quick:
                how = _prepare if power > 4 else _prepare_many
                prepare = partial(how, pair, kind, 10**power, slab)
                unit = {} if power > 4 else {"unit": "µs"}
                yield Case(work, f"{kind}, n = 1e{power}", slab, baseline, prepare, **goal, **unit)
    yield Case(
        "new process + fit", "n = 1e4", CAUCHY, "import numba, scipy.stats", start_up, limit=1.5
    )
