"""`ebmt.simulate` beside a NumPy loop, and its cost as n and the replications grow."""

from functools import partial

import ebmt
from ebmt.slabs import CAUCHY, PAPER_SLABS
from tests.benchmarks.harness import Case, peak_bytes, seconds
from tests.simulation import plain

FIGURE_1 = {
    "n": 10_000,
    "s": [10, 100, 1000],
    "mu": [0.01, 0.5, *range(1, 11)],
    "level": [0.05, 0.1, 0.2],
    "method": ["EBayesL", "EBayesq"],
    "slab": PAPER_SLABS,
}


def _each(run, replications):
    """Return the milliseconds that one replication takes."""
    return 1e3 * seconds(partial(run, replications=replications)) / replications


def _figure_1(shared, replications):
    # The loop would take minutes at full length, and its replications all cost the same.
    return (
        partial(_each, partial(plain.grid, **FIGURE_1, shared=shared), 3),
        partial(_each, partial(ebmt.simulate, **FIGURE_1, seed=0), replications),
    )


def _sc(n, replications, **options):
    return partial(ebmt.simulate, n, 1000, 30, 0.2, "SC", replications, seed=0, **options)


def cases(quick):
    figure = partial(Case, "simulate, per replication", "Figure 1's grid", "both", unit="ms")
    replications = 260 if quick else 2000
    yield figure("NumPy loop over cells", partial(_figure_1, False, replications), target=100)
    yield figure(
        "NumPy loop, one fit for all levels and methods", partial(_figure_1, True, replications)
    )
    yield Case(
        "simulate SC",
        f"n = {'1e6' if quick else '1e7'}, s = 1000",
        CAUCHY,
        "the direct sampler",
        lambda n=1e6 if quick else 1e7: (_sc(n, 32, sampler="direct"), _sc(n, 32)),
    )
    yield Case(
        "simulate SC",
        "n = 1e100, s = 1000",
        CAUCHY,
        "itself at n = 1e7",
        lambda: (_sc(1e7, 512), _sc(1e100, 512)),
        limit=1.5,
    )
    yield Case(
        "simulate, peak memory",
        "n = 1e4, 10,000 replications",
        CAUCHY,
        "itself with 1000",
        lambda: [lambda r=r: peak_bytes(_sc(1e4, r)) / 1e6 for r in (1000, 10_000)],
        limit=1.5,
        unit="MB",
    )
