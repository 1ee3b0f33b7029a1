"""The direct sampler against `ebmt.fit`, plain NumPy and exact values."""

import numpy as np
import pytest
from scipy import stats

import ebmt
from ebmt.fitting.procedures import METHODS
from ebmt.simulation import Autoregressive, Equicorrelated, Normal, Student, draw, replicate
from ebmt.slabs import PAPER_SLABS
from tests.simulation import plain

SETTINGS = [
    {"n": 10_000, "s": 100, "mu": 3.5},
    {"n": 10_000, "s": 1000, "mu": 3, "signal": "uniform"},
    {"n": 10_000, "s": 10, "mu": 4},
    {"n": 10_000, "s": 0, "mu": 1},
    {"n": 2000, "s": 1200, "mu": -2},
    {"n": 2000, "s": 20, "mu": 50, "noise": Student(3)},
    {"n": 2000, "s": 20, "mu": 4, "noise": Equicorrelated(0.6)},
    {"theta": np.tile([0, 0, -4, 0, 0, 0, 0, 2, 0, 0], 50), "noise": Autoregressive(0.8)},
    {"n": 7, "s": 7, "mu": 3},
    {"n": 1, "s": 1, "mu": 2},
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("slab", [*PAPER_SLABS, ebmt.Laplace(3)], ids=str)
@pytest.mark.parametrize("setting", SETTINGS, ids=str)
def test_it_rejects_what_fit_rejects_on_the_same_data(setting, slab):
    runs = replicate(
        **setting, level=[0.01, 0.1, 0.45], method=METHODS, replications=30, slab=slab, seed=1
    )
    for replication in (0, 1, 13, 29):
        x, theta = draw(**setting, replication=replication, seed=1)
        fit = ebmt.fit(x, slab=slab)
        order = np.argsort(-abs(x))
        for row in runs[runs.replication == replication].itertuples():
            rejected = fit.reject(row.level, row.method)
            count = int(row.false_discoveries + row.true_discoveries)
            assert row.w == pytest.approx(fit.w, rel=1e-10)
            assert set(order[:count]) == set(np.flatnonzero(rejected))
            assert row.false_discoveries == np.sum(rejected & (theta == 0))
            assert row.fdp == row.false_discoveries / max(count, 1)
            assert row.fnp == np.sum(~rejected & (theta != 0)) / max(np.count_nonzero(theta), 1)


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
def test_it_agrees_with_the_plain_loop(slab):
    methods = ["EBayesL", "EBayesq"]
    (expected,) = plain.rates(1000, 50, 3, [0.2], methods, slab, 400, np.random.default_rng(2))
    table = ebmt.simulate(1000, 50, 3, 0.2, methods, 400, slab=slab, seed=2)
    for row, (fdr, fnr) in zip(table.itertuples(), expected, strict=True):
        assert abs(row.fdr - fdr) < 4 * np.sqrt(2) * row.fdr_se
        assert abs(row.fnr - fnr) < 4 * np.sqrt(2) * row.fnr_se


@pytest.mark.parametrize("mu", [0.1, 2.5, 9])
def test_hindsight_is_the_best_of_all_thresholds(mu):
    runs = replicate(300, 12, mu, method="hindsight", replications=20, seed=3)
    for row in runs.itertuples():
        x, theta = draw(300, 12, mu, row.replication, seed=3)
        true = np.cumsum(theta[np.argsort(-abs(x))] != 0)
        best = min(1, np.min(2 - true / np.arange(1, 301) - true / 12))
        assert row.fdp + row.fnp == pytest.approx(best, abs=1e-14)


def test_simulate_gives_the_means_and_standard_errors_of_the_replications():
    grid = {"n": [500, 1e9], "s": [0, 30], "mu": [2, 4], "level": [0.1, 0.3], "seed": 4}
    grid |= {"method": ["SC", "BH"], "replications": 300, "signal": ["uniform", "constant"]}
    table, runs = ebmt.simulate(**grid), replicate(**grid)
    groups = runs.groupby(["n", "s", "signal", "mu", "level", "method"], sort=False)
    for rate, proportion in (("fdr", "fdp"), ("fnr", "fnp")):
        np.testing.assert_allclose(table[rate], groups[proportion].mean(), rtol=1e-12)
        np.testing.assert_allclose(table[f"{rate}_se"], groups[proportion].sem(), atol=1e-14)


@pytest.mark.parametrize("sampler", ["direct", "binned"])
def test_a_mean_of_zero_is_no_signal(sampler):
    table = ebmt.simulate(100, 60, 0, 0.2, ["BH", "hindsight"], 4000, sampler=sampler, seed=5)
    assert abs(table.fdr[0] - 0.2) < 4 * table.fdr_se[0]
    assert table.fdr[1] == table.fnr.max() == 0


@pytest.mark.parametrize("n", [500, 100_000], ids=["direct", "binned"])
def test_a_vector_of_means_gives_what_its_description_gives(n):
    theta = np.zeros(n)
    theta[:20] = 3.5
    study = {"method": METHODS, "replications": 40, "seed": 1}
    assert ebmt.simulate(theta=theta, **study).equals(
        ebmt.simulate(n, 20, 3.5, **study).drop(columns="mu")
    )


def test_uniform_signals_fill_zero_to_twice_mu():
    _, theta = draw(5000, 4000, 3, signal="uniform", seed=6)
    assert stats.kstest(theta[:4000], stats.uniform(0, 6).cdf).pvalue > 1e-3
    assert not theta[4000:].any()


@pytest.mark.parametrize(
    ("noise", "law", "correlations"),
    [
        (Normal(1.5), stats.norm(0, 1.5), [0, 0]),
        (Equicorrelated(0.3), stats.norm, [0.3, 0.3]),
        (Autoregressive(-0.6), stats.norm, [-0.6, 0.36]),
        (Student(5), stats.t(5, scale=np.sqrt(3 / 5)), [0, 0]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_noise_has_its_law_and_correlations(noise, law, correlations):
    sample = noise.draw(np.random.default_rng(7), 40_000, 3)
    for column in sample.T:
        assert stats.kstest(column, law.cdf).pvalue > 1e-3
    np.testing.assert_allclose(np.corrcoef(sample.T)[0, 1:], correlations, atol=0.02)
