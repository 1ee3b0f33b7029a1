"""Adjusted values beside SciPy's, and a simulation that shares no work between decisions."""

from functools import partial

from scipy import stats

import ebmt
from ebmt.slabs import CAUCHY
from tests.benchmarks import baselines
from tests.benchmarks.fitting import DENSE, SPARSE, sample
from tests.benchmarks.harness import Case
from tests.benchmarks.simulation import FIGURE_1, _each
from tests.simulation import plain

ONE_DECISION = FIGURE_1 | {"level": [0.05], "method": ["EBayesq"], "slab": [CAUCHY]}


def _adjusted(kind, n, method):
    x, _ = sample(kind, n)
    p = baselines.p_values(x)
    return partial(stats.false_discovery_control, p), lambda: ebmt.fit(x).adjusted(method)


def _one_decision():
    return (
        partial(_each, partial(plain.grid, **ONE_DECISION, shared=False), 3),
        partial(_each, partial(ebmt.simulate, **ONE_DECISION, seed=0), 520),
    )


def cases(quick):
    for kind in (SPARSE, DENSE):
        for method, work in (("guarded", "fit + all q-values"), ("BH", "fit + adjusted BH")):
            prepare = partial(_adjusted, kind, 10**6, method)
            yield Case(work, f"n = 1e6, {kind}", CAUCHY, "SciPy's BH", prepare, target=3)
    yield Case(
        "simulate, per replication",
        "one level and method, n = 1e4, 3 s by 12 μ",
        CAUCHY,
        "NumPy loop over cells",
        _one_decision,
        target=100,
        unit="ms",
    )
