"""`error_rates` against simulation, closed forms and an independent formula."""

import math

import numpy as np
import pytest
from scipy.stats import binom, ncx2, norm

import ebmt
from ebmt.fast.table import table
from ebmt.fitting import rules
from ebmt.fitting.procedures import procedure
from ebmt.rates import error_rates, integral
from ebmt.rates.groups import grouped
from ebmt.rates.problem import Problem
from ebmt.slabs import CAUCHY, LAPLACE
from tests.slabs.examples import custom

METHODS = ["EBayesL", "EBayesq", "EBayesq.0", "EBayesq.hybrid", "MCI"]


def one(n, signals, level, method, slab=CAUCHY):
    return error_rates(n, signals, level=level, method=method, slab=slab).iloc[0]


@pytest.mark.parametrize("seed", range(8))
def test_random_means_against_direct_simulation(seed):
    random, runs = np.random.default_rng(seed), 20_000
    n = [20, 30, 60, 200][seed % 4]
    most = n // 3 if seed < 4 else 3  # dense, then sparse
    signals = [(random.integers(1, most + 1), random.uniform(-5, 5)) for _ in range(1 + seed % 3)]
    slab = [CAUCHY, LAPLACE, ebmt.Laplace(0.05), ebmt.Laplace(3)][random.integers(4)]
    theta = np.concatenate([np.full(count, mean) for count, mean in signals])
    setting = {"level": [0.05, 0.4], "method": METHODS, "slab": slab}
    found = error_rates(n, signals, **setting)
    theta = np.pad(theta, (0, n - len(theta)))
    drawn = ebmt.simulate(theta=theta, replications=runs, seed=seed, **setting)
    assert found[["level", "method"]].equals(drawn[["level", "method"]])
    for rate in "fdr", "fnr":
        assert (abs(found[rate] - drawn[rate]) < 4 * drawn[f"{rate}_se"] + 5 / runs).all()


@pytest.mark.parametrize(
    ("n", "s", "mu"), [(20, 0, 0), (20, 20, 1), (1e100, 0, 0), (1e100, 1, 21), (1e30, 1e3, 8.5)]
)
def test_extremes_against_simulation(n, s, mu):
    runs, setting = 2000, {"level": 0.3, "method": METHODS, "slab": LAPLACE}
    found = error_rates(n, [(s, mu)], **setting)
    drawn = ebmt.simulate(n, s, mu, replications=runs, seed=1, **setting)
    for rate in "fdr", "fnr":
        assert (abs(found[rate] - drawn[rate]) < 4 * drawn[f"{rate}_se"] + 5 / runs).all()


@pytest.mark.parametrize("name", ["stretched", "two peaks", "normal"])
def test_a_custom_slab_against_simulation(name):
    runs, setting = 10_000, {"level": 0.2, "method": METHODS, "slab": custom(name)}
    found = error_rates(100, [(8, 3)], **setting)
    drawn = ebmt.simulate(100, 8, 3, replications=runs, seed=1, **setting)
    for rate in "fdr", "fnr":
        assert (abs(found[rate] - drawn[rate]) < 4 * drawn[f"{rate}_se"] + 5 / runs).all()


def test_a_custom_copy_of_a_slab_gives_its_rates():
    own, copy = (
        error_rates(1e100, [(1e50, 6.7)], method=METHODS, slab=slab)
        for slab in (CAUCHY, custom("quasi-Cauchy"))
    )
    assert (abs(own.fdr - copy.fdr) <= own.error).all()


# From the Kac-Rice density of ŵ, in a separate program that is good to about 3e-4.
@pytest.mark.parametrize(
    ("slab", "n", "signals", "expected"),
    [
        (CAUCHY, 1e7, [(46415, 10)], [0.2283, 0.0086, 0.0480]),
        (LAPLACE, 1e7, [(46415, 1.75)], [0.2971, 0.1097, 0.1790]),
        (LAPLACE, 1e4, [(464, 1.65)], [0.2841, 0.0613, 0.1332]),
    ],
)
def test_known_values(slab, n, signals, expected):
    chosen = [(0.75, "EBayesL"), (0.01, "EBayesq"), (0.05, "EBayesq")]
    assert [one(n, signals, *rule, slab).fdr for rule in chosen] == pytest.approx(
        expected, abs=1e-4
    )


def beyond(cut, mu):
    return norm.sf(cut - mu) + norm.sf(cut + mu)


# Both sides of each change of the rule in u.
@pytest.mark.parametrize(
    "rejections", [0.01, 0.29, 0.31, 2.9, 3.1, 9.9, 10.1, 24.9, 25.1, 101, 1001]
)
def test_fixed_cut_against_binomial_sums(rejections):
    n, s, mu = 100_000, 2000, 2.0
    cuts = np.linspace(1, 8, 20_000)
    cut = cuts[np.argmin(abs((n - s) * beyond(cuts, 0) + s * beyond(cuts, mu) - rejections))]
    false, true = np.arange(1200)[:, None], np.arange(1200)
    chance = binom.pmf(false, n - s, beyond(cut, 0)) * binom.pmf(true, s, beyond(cut, mu))
    expected = [(chance * false / np.maximum(false + true, 1)).sum(), 1 - beyond(cut, mu)]
    value, error = Problem(table(CAUCHY), grouped(n, [(s, mu)])).at_cut(cut)
    assert (abs(value - expected) <= error).all()


@pytest.mark.parametrize("slab", [CAUCHY, LAPLACE], ids=str)
def test_very_many_signals_fix_the_weight(slab):
    n, s, t = 1e100, 1e60, 0.1
    w = ebmt.w_star(n, s, slab=slab)
    false = n * 2 * norm.sf(ebmt.chi(ebmt.r(w, t), slab=slab))
    assert one(n, [(s, 30)], t, "EBayesq", slab).fdr == pytest.approx(false / (false + s), 1e-7)


@pytest.mark.parametrize("method", ["EBayesL", "EBayesq"])
def test_a_slab_so_steep_that_the_weight_is_at_an_end(method):
    # β is then in proportion to x² − 1, and all is rejected if Σx² > n, or else nothing.
    found = one(1000, [(10, 3)], 0.05, method, ebmt.Laplace(1e5))
    nothing = ncx2.cdf(1000, 1000, 10 * 3**2)
    assert found.fdr == pytest.approx(0.99 * (1 - nothing), abs=1e-4)
    assert found.fnr == pytest.approx(nothing, abs=1e-4)


def test_the_hybrid_with_no_signal_is_bonferroni():
    assert one(1e30, [], 0.2, "EBayesq.hybrid").fdr == pytest.approx(1 - math.exp(-0.2), abs=1e-6)


def test_a_tiny_fnr_keeps_its_digits():
    n, s, mu = 1e100, 1e6, 40
    cut = ebmt.xi(ebmt.r(ebmt.w_star(n, s), 0.1))
    assert one(n, [(s, mu)], 0.1, "EBayesL").fnr == pytest.approx(norm.sf(mu - cut), 1e-4, abs=0)


@pytest.mark.parametrize("method", ["EBayesL", "EBayesq", "MCI"])
@pytest.mark.parametrize("w", [1e-80, 1e-3, 0.3])
def test_the_weight_at_a_cut_inverts_the_procedures_own(method, w):
    p, row = table(LAPLACE), procedure(method)
    cut = rules.own_cut(p, row.codes, 0.2, w, 1000.0)
    assert integral.log_weight_at(p, int(row.test), 0.2, cut) == pytest.approx(math.log(w), 1e-10)


@pytest.mark.parametrize(
    ("n", "signals", "level", "method", "slab"),
    [
        (73, [], 0.2, "MCI", ebmt.Laplace(0.0375)),  # the blur's error oscillates
        (20, [(10, 2)], 0.75, "EBayesL", CAUCHY),  # the cut reaches 0
        (1e4, [(464, 1.65), (3, 6)], 0.05, "EBayesq.0", LAPLACE),  # ŵ is near ω_n
        (1e30, [(2, 12)], 0.2, "EBayesq", CAUCHY),  # the score is nearly a count
        (1e100, [(1, 22.5)], 0.75, "EBayesq", LAPLACE),  # the tilt is steep
    ],
)
def test_the_error_covers_a_finer_run_from_another_pivot(
    n, signals, level, method, slab, monkeypatch
):
    found = one(n, signals, level, method, slab)
    pivot = Problem(table(slab), grouped(n, signals)).balance
    monkeypatch.setattr(Problem, "balance", min(pivot + 0.3, 0.0))
    monkeypatch.setattr(integral, "SHARPNESS", (50.0,))
    monkeypatch.setattr(integral, "_QUADRATURE", 1e-7)
    finer = one(n, signals, level, method, slab)
    assert 0 < max(abs(found.fdr - finer.fdr), abs(found.fnr - finer.fnr)) <= found.error <= 1e-4


def test_no_result_without_convergence(monkeypatch):
    monkeypatch.setattr(integral, "SHARPNESS", (1.0,))
    with pytest.raises(RuntimeError, match=r"cannot converge.*simulate"):
        one(1e100, [(2, 25)], 0.2, "EBayesq")


def test_signs_zeros_and_the_split_into_pairs_do_not_matter():
    plain = error_rates(500, [(30, 3)])
    for signals in (
        [(10, 3), (20, -3.0), (7, 0), (0, 9)],
        np.array([[30, 3]]),
        {30: 3}.items(),
        zip([30], [3], strict=True),
    ):
        assert error_rates(500.0, signals).equals(plain)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "guarded"}, "ebmt.simulate"),
        ({"method": ["EBayesq", "SC"]}, "ebmt.simulate"),
        ({"method": "hindsight"}, "ebmt.simulate"),
        ({"method": "MCI", "level": 0.5}, "for MCI"),
        ({"level": 0}, "level must"),
        ({"level": []}, "empty"),
        ({"n": 19}, "n must"),
        ({"n": 1e101}, "n must"),
        ({"signals": (10, 3)}, "list of pairs"),
        ({"signals": {10: 3}}, "list of pairs"),
        ({"signals": [(1, 2, 3)]}, "list of pairs"),
        ({"signals": [(2.5, 10)]}, "how many, mean"),
        ({"signals": [(-1, 3)]}, "how many, mean"),
        ({"signals": [(1, math.nan)]}, "mean must"),
        ({"signals": [(60, 3), (60, 0)]}, "more than n"),
        ({"n": 1e9, "signals": ((1, k) for k in range(10**12))}, "different means"),
        ({"slab": "laplace"}, "slab must"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        error_rates(**{"n": 100, "signals": [(10, 3)]} | arguments)
