"""The binned sampler against direct sampling up to n = 1e7, and against exact values beyond."""

import math

import numpy as np
import pytest
from scipy import stats

import ebmt
from ebmt.fast.table import table
from ebmt.simulation import bins, draw, replicate, score_error
from ebmt.simulation.decide import Entries, Outcomes, decide_binned
from ebmt.simulation.samplers import job_for
from ebmt.simulation.settings import METHODS, Decision
from ebmt.slabs import PAPER_SLABS

HUGE = [(1e12, 30), (1e12, 1e6), (1e30, 1e11), (1e100, 5), (10**100, 10**50), (1e100, 1e98)]


@pytest.mark.parametrize(
    ("n", "s", "replications"),
    [
        (300, 20, 3000),
        (1e4, 0, 4000),
        (1e4, 3, 4000),
        (1e4, 4000, 500),
        (1e5, 100, 1000),
        (1e6, 2e4, 100),
        (1e7, 1e3, 40),
    ],
)
def test_weight_and_fdp_have_the_laws_of_direct_sampling(n, s, replications):
    grid = {"n": n, "s": s, "mu": [3.5, 6], "level": 0.2, "slab": PAPER_SLABS}
    grid["method"] = ["EBayesq", "SC", "BH", "guarded", "Storey", "hindsight"]
    direct = replicate(**grid, replications=replications, sampler="direct", seed=1)
    binned = replicate(**grid, replications=max(replications, 400), sampler="binned", seed=2)
    keys = ["mu", "slab", "method"]
    for (cell, one), (_, other) in zip(direct.groupby(keys), binned.groupby(keys), strict=True):
        for name in ("w", "fdp", "fnp"):
            # About 300 distinct comparisons are made in all.
            assert stats.ks_2samp(one[name], other[name], method="asymp").pvalue > 3e-5, cell


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
@pytest.mark.parametrize("mu", [3, 6])
def test_binning_one_data_set_hardly_moves_its_outcome(mu, slab):
    n, s, level = 1_000_000, 20_000, 0.2
    exact = replicate(n, s, mu, level, METHODS, 1, slab=slab, sampler="direct", seed=3)
    x, _ = draw(n, s, mu, seed=3)

    def entries(z, counts, poles):
        order = np.argsort(-z)
        return Entries(*(np.array([column[order]], float) for column in (z, counts, poles)))

    grid, p_values = bins.null_bins(float(n - s), float(s)), 2 * stats.norm.sf(abs(x[s:]))
    single = abs(x[s:])[p_values < grid.edges[0]]
    nulls = entries(
        np.r_[single, grid.z],
        np.r_[np.ones(len(single)), np.histogram(p_values, grid.edges)[0]],
        np.r_[1 / ebmt.beta(single, slab), bins.null_poles(float(n - s), float(s), slab)],
    )
    cells, counts = np.unique(np.floor((x[:s] - mu) / bins.SIGNAL_WIDTH), return_counts=True)
    z = abs(mu + (cells + 0.5) * bins.SIGNAL_WIDTH)
    job = job_for(float(n), None, [Decision(level, method) for method in METHODS])
    large_p = np.array([[np.sum(abs(x[s:]) < cut) for cut in job.cuts]], float)
    out = Outcomes(*np.empty((4, len(METHODS), 1)))
    decide_binned(table(slab), job, nulls, entries(z, counts, 1 / ebmt.beta(z, slab)), large_p, out)

    weight, false, true = out.w.ravel(), out.false.ravel(), out.true.ravel()
    np.testing.assert_allclose(weight, exact.w, rtol=3e-5)
    np.testing.assert_allclose(false[:-1], exact.false_discoveries[:-1], rtol=5e-3, atol=2)
    # BY cuts among the largest signals, where one bin holds 0.3% of its discoveries.
    allowed = np.where(exact.method == "BY", 1.2e-2, 3e-3)
    assert (abs(true / exact.true_discoveries - 1) <= allowed)[:-1].all()
    risk = false[-1] / (false[-1] + true[-1]) + 1 - true[-1] / s
    assert risk == pytest.approx((exact.fdp + exact.fnp).iloc[-1], abs=5e-4)


@pytest.mark.parametrize(("n", "s"), [*HUGE, (1e100, 0)])
def test_bh_has_its_exact_fdr(n, s):
    mu = math.sqrt(2 * math.log(n / max(s, 1)))
    row = ebmt.simulate(n, s, mu, 0.2, "BH", 2000 if s < 100 else 16, seed=4).iloc[0]
    assert abs(row.fdr - 0.2 * (1 - s / n)) < 4 * row.fdr_se + 0.2 / bins.EXACT


@pytest.mark.parametrize("level", [0.5, 0.9, 0.99])
@pytest.mark.parametrize("n", [50_001, 1e12, 1e100])
def test_bh_keeps_a_high_level_among_the_wide_bins(n, level):
    row = ebmt.simulate(n, 50, math.sqrt(2 * math.log(n)), level, "BH", 400, seed=4).iloc[0]
    assert abs(row.fdr - level * (1 - 50 / n)) < 4 * row.fdr_se + 1 / bins.EXACT


@pytest.mark.parametrize("a", [0.5, 1, 2, 5])
@pytest.mark.parametrize("n", [1e11, 1e15, 1e30, 1e100])
def test_signals_at_zero_are_refused_or_act_as_nulls(n, a):
    for s in (1e5, n**0.8 // 1, n / 100, n):
        try:
            runs = replicate(n, s, 0, replications=32, slab=ebmt.Laplace(a), seed=11)
        except ValueError as error:
            assert "cannot resolve" in str(error)  # noqa: PT017
            assert a > 0.5 or s == n
        else:
            nulls = replicate(n, 0, 0, replications=32, slab=ebmt.Laplace(a), seed=11)
            assert stats.mannwhitneyu(runs.w, nulls.w).pvalue > 1e-4


@pytest.mark.parametrize(("n", "s"), HUGE)
def test_a_fixed_weight_gives_the_exact_counts(n, s):
    w = ebmt.w_star(n, 100 * s if s < 1e-3 * n else s)
    cut = ebmt.chi(ebmt.r(w, 0.2))
    runs = replicate(n, s, cut + 1, 0.2, "EBayesq", 1000 if s < 100 else 16, w=w, seed=5)
    assert (runs.w == w).all()
    for seen, expected in (
        (runs.false_discoveries, (n - s) * 2 * stats.norm.sf(cut)),
        (runs.fnp, stats.norm.sf(1) - stats.norm.sf(2 * cut + 1)),
    ):
        assert abs(seen.mean() - expected) < 4 * seen.sem() + expected / bins.EXACT


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
@pytest.mark.parametrize("n", [1e9, 1e20, 1e100])
def test_the_weight_fluctuates_as_the_score_says(n, slab):
    s, w = 400, ebmt.w_star(n, 400, slab)
    weights = replicate(n, s, 60, replications=1500, slab=slab, seed=6).w / w
    variance = n * w * w * ebmt.m2(0, w, slab)  # of w times the score; the signals add none
    assert weights.std() == pytest.approx(math.sqrt(variance) / (s + variance), rel=0.08)
    assert weights.mean() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("slab", [*PAPER_SLABS, ebmt.Laplace(2)], ids=str)
def test_many_strong_signals_give_w_star(slab):
    weights = replicate(1e100, 1e40, 60, replications=8, slab=slab, seed=7).w
    np.testing.assert_allclose(weights, ebmt.w_star(1e100, 1e40, slab), rtol=1e-5)


def test_a_tiny_fnr_does_not_cancel():
    w = ebmt.w_star(1e100, 1e60)
    mu = ebmt.chi(ebmt.r(w, 0.1)) + 12
    row = ebmt.simulate(1e100, 1e60, mu, 0.1, "EBayesq", 8, w=w, seed=8).iloc[0]
    assert row.fnr / stats.norm.sf(12) == pytest.approx(1, abs=12 * bins.SIGNAL_WIDTH)


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
@pytest.mark.parametrize(("n", "s"), [(100, 1), (1e5, 1), (1e7, 1e4), *HUGE])
def test_the_expected_score_is_kept(n, s, slab):
    assert abs(score_error(n, s, ebmt.w_star(n, s, slab), slab)) < 1e-6


def test_the_error_of_the_score_is_right_far_below_w_star():
    assert abs(score_error(1e100, 0, 1e-100, ebmt.Laplace(2))) < 1e-6


@pytest.mark.parametrize(("s", "w", "name"), [(10, 0, "w"), (200, 0.1, "n − s")])
def test_the_error_of_the_score_checks_its_arguments(s, w, name):
    with pytest.raises(ValueError, match=f"{name} must be a number in"):
        score_error(100, s, w)


def test_whether_the_score_is_resolved_depends_on_the_signals():
    study = {"n": 1e100, "replications": 2, "slab": ebmt.Laplace(3), "seed": 1}
    assert ebmt.simulate(s=1e80, mu=30, **study).fnr[0] < 1e-6
    with pytest.raises(ValueError, match="cannot resolve"):
        ebmt.simulate(s=1e80, mu=[1, 30], **study)


def test_the_number_of_bins_does_not_grow_with_n():
    sizes = [len(bins.null_bins(n, 1000.0).z) for n in (1e9, 1e20, 1e50, 1e100)]
    assert max(sizes) < 1.2 * sizes[0]
    assert sizes[-1] <= sizes[0]


@pytest.mark.parametrize("total", [1e6, 1e10, 2e10, 1e19, 1e24])
def test_counts_are_multinomial(total):
    shares = np.array([3 / total, 2e4 / total, 0.3, 0.7 - 20_003 / total])
    counts = bins.multinomial(np.random.default_rng(9), total, shares, 20_000)
    scores = (counts - total * shares) / np.sqrt(total * shares * (1 - shares))
    np.testing.assert_allclose(scores.mean(axis=0), 0, atol=0.03)
    np.testing.assert_allclose(scores.std(axis=0), 1, atol=0.03)
    np.testing.assert_allclose(counts.sum(axis=1), total, rtol=1e-15, atol=2)


@pytest.mark.parametrize(("n", "s"), [(1, 0), (1, 1), (513, 0), (1e6, 1e6), (1e100, 1e100)])
def test_the_ends_of_the_range_give_proportions(n, s):
    runs = replicate(n, s, [0.01, 1e100], [1e-200, 0.49], METHODS, 2, sampler="binned", seed=10)
    assert runs.w.between(1 / n, 1).all()
    assert runs.fdp.between(0, 1 if s < n else 0).all()
    assert runs.fnp.between(0, 1).all()
