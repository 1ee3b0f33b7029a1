"""`ebmt.error_rates` beside the simulation that would reach the error that it promises."""

from functools import partial

import ebmt
from ebmt.rates import least_favourable, weight_law
from ebmt.rates.integral import TOLERANCE
from ebmt.slabs import CAUCHY, LAPLACE
from tests.benchmarks.harness import Case, seconds

PILOT = 200  # replications; they all cost the same, so a longer run is priced from these
RULE = {"level": 0.05, "method": "EBayesq"}


def _to_reach(n, s, mu, slab):
    """Return the seconds that `simulate` needs for a standard error of TOLERANCE."""
    run = partial(ebmt.simulate, n, s, mu, replications=PILOT, slab=slab, seed=0, **RULE)
    pilot = run()
    return seconds(run) * (max(pilot.fdr_se[0], pilot.fnr_se[0]) / TOLERANCE) ** 2


def _rates(n, s, mu, slab):
    return partial(ebmt.error_rates, n, [(s, mu)], slab=slab, **RULE)


def cases(quick):
    for setting in [
        (100, 10, 3, CAUCHY),
        (1e4, 100, 4, CAUCHY),
        (1e7, 46415, 1.75, LAPLACE),
        (1e100, 5, 22, CAUCHY),
    ]:
        n, s, mu, slab = setting
        yield Case(
            "error_rates",
            f"n = {n:g}, {s} signals at {mu}",
            slab,
            "simulate, to a standard error of 1e-4",
            lambda setting=setting: (
                partial(_to_reach, *setting),
                partial(seconds, _rates(*setting)),
            ),
            target=100,
            unit="s",
        )
    one_row = _rates(1e4, 100, 4, CAUCHY)
    others = {
        "weight_law, one weight": (partial(weight_law, 1e4, [(100, 4)], 0.05), 1),
        "least_favourable": (partial(least_favourable, 1e4, 100), 300),
    }
    for name, (call, limit) in others.items():
        pair = one_row, call
        yield Case(
            name, "n = 1e4, s = 100", CAUCHY, "error_rates", lambda pair=pair: pair, limit=limit
        )
