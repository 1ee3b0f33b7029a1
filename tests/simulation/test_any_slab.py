"""Both samplers under slabs that are given by their log density."""

import numpy as np
import pytest
from scipy import stats

import ebmt
from ebmt.fitting.procedures import METHODS
from ebmt.simulation import draw, replicate, score_error
from tests.slabs.examples import custom

NAMES = ["Cauchy", "stretched", "two peaks"]


@pytest.mark.parametrize("name", NAMES)
def test_the_direct_sampler_rejects_what_fit_rejects(name):
    slab, setting = custom(name), {"n": 3000, "s": 60, "mu": 3.5, "seed": 1}
    fit = ebmt.fit(draw(**setting)[0], slab=slab)
    for row in replicate(**setting, method=METHODS, replications=1, slab=slab).itertuples():
        assert row.w == pytest.approx(fit.w, rel=1e-10)
        assert row.false_discoveries + row.true_discoveries == fit.reject(0.05, row.method).sum()


@pytest.mark.parametrize("name", NAMES)
def test_the_binned_sampler_has_the_same_law(name):
    study = {"n": 5000, "s": 50, "mu": 3.5, "level": 0.2, "method": "EBayesq", "slab": custom(name)}
    direct = replicate(**study, sampler="direct", seed=1)
    binned = replicate(**study, sampler="binned", seed=2)
    for column in ("w", "fdp", "fnp"):
        assert stats.ks_2samp(direct[column], binned[column], method="asymp").pvalue > 1e-3


@pytest.mark.parametrize("name", NAMES[:2])
def test_many_strong_signals_give_w_star(name):
    slab = custom(name)
    w = ebmt.w_star(1e100, 1e40, slab)
    runs = replicate(1e100, 1e40, 60, replications=4, slab=slab, seed=1)
    np.testing.assert_allclose(runs.w, w, rtol=1e-5)
    assert abs(score_error(1e100, 1e40, w, slab)) < 1e-6


def test_a_wide_slab_at_a_fixed_weight_gets_its_own_bins():
    wide, study = ebmt.Laplace(1e-3), {"w": 1e-22, "replications": 20, "seed": 1}
    setting = 1e30, 0, 0, 0.2, "EBayesq"
    both = replicate(*setting, slab=[ebmt.Laplace(), wide], **study).false_discoveries
    assert both[:20].equals(replicate(*setting, slab=ebmt.Laplace(), **study).false_discoveries)
    expected = 2e30 * stats.norm.sf(ebmt.chi(ebmt.r(1e-22, 0.2), wide))
    assert both[20:].mean() == pytest.approx(expected, rel=2e-3)
