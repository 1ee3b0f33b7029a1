import math

import numpy as np
import pytest
from scipy.optimize import brentq

import ebmt
from ebmt.fast.table import table
from ebmt.fitting import score
from ebmt.slabs import PAPER_SLABS
from tests.fitting.samples import SMALL, quiet_fit, sample

SLABS = [*PAPER_SLABS, ebmt.Laplace(0.01), ebmt.Laplace(2)]


def plain_weight(z, slab):
    """The root of the score, with every term taken by itself and summed exactly."""
    poles = 1 / ebmt.beta(z, slab)

    def total(w):
        return math.fsum((1 / (w + poles)).tolist())

    if total(1) >= 0 or total(1 / len(z)) <= 0:
        return 1 if total(1) >= 0 else 1 / len(z)
    return brentq(total, 1 / len(z), 1, xtol=1e-300, rtol=1e-15)


def test_the_small_example():
    fit = ebmt.fit(SMALL)
    assert fit.w == pytest.approx(0.387711693097, abs=1e-12)
    assert fit.q_values[-1] == pytest.approx(2.34328e-8, rel=1e-5)


@pytest.mark.parametrize("slab", SLABS, ids=str)
@pytest.mark.parametrize(
    ("n", "share", "mu"),
    [(30, 0.1, 5), (2000, 0.01, 4), (9000, 0.2, 3), (9000, 0.2, 17), (70_000, 2e-4, 5)],
)
def test_the_weight_is_the_root_of_the_score(slab, n, share, mu):
    z = sample(n, share, mu)
    assert quiet_fit(z, slab=slab).w == pytest.approx(plain_weight(z, slab), rel=1e-13, abs=0)


@pytest.mark.parametrize("slab", [*SLABS, ebmt.Laplace(12)], ids=str)
def test_a_tail_too_long_to_keep_gives_the_same_weight(slab):
    z = np.r_[np.zeros(60_000), np.linspace(3, 25, 9000)]
    assert quiet_fit(z, slab=slab).w == pytest.approx(plain_weight(z, slab), rel=1e-13, abs=0)


@pytest.mark.parametrize("slab", SLABS, ids=str)
def test_ties_on_the_edges_of_panels_are_counted_once(slab):
    edges = 3 * np.sqrt(np.arange(score.PANELS + 2))
    tail = np.r_[edges, np.nextafter(edges, 99), np.nextafter(edges, -1)]
    z = np.r_[np.tile(tail, 12), np.full(20_000, 0.25)]
    assert quiet_fit(z, slab=slab).w == pytest.approx(plain_weight(z, slab), rel=1e-13, abs=0)


@pytest.mark.parametrize("slab", SLABS, ids=str)
@pytest.mark.parametrize("w", [1e-100, 1e-3, 0.1, 0.9])
def test_the_pseudo_observations_have_the_score_of_any_point_of_the_bulk(slab, w):
    poles, counts = np.empty((2, score.POWERS))
    for x in np.linspace(0, 3, 61):
        sums = np.zeros(score.POWERS)
        score.add_bulk(sums, np.array([x, -7.0, np.nan]))
        score.bulk_terms(table(slab), sums, poles, counts)
        beta = ebmt.beta(x, slab)
        assert np.sum(counts / (w + poles)) == pytest.approx(
            beta / (1 + w * beta), rel=1e-12, abs=1e-12
        )


def test_counts_stand_for_repeated_values():
    z, counts = np.array([0.1, -1.0, 2.9, 4.0, 6.0]), np.array([900, 500, 4, 3, 2])
    sums = np.zeros(score.POWERS)
    score.add_bulk(sums, np.repeat(z, counts))
    w = score.weight(table(ebmt.QuasiCauchy()), sums, z[3:], counts[3:] * 1.0, 0.0)
    assert w == pytest.approx(plain_weight(np.repeat(z, counts), ebmt.QuasiCauchy()), rel=1e-13)


@pytest.mark.parametrize("n", [1e10, 1e50, 1e100])
def test_a_huge_n_keeps_a_tiny_weight_exact(n):
    # With β = −1/2 for n zeros and β = ∞ for 7 values, the root is 14/(n + 7).
    sums = np.zeros(score.POWERS)
    score.add_bulk(sums, np.zeros(1))
    sums *= n
    w = score.weight(table(ebmt.QuasiCauchy()), sums, np.full(7, np.inf), score.ONCE, 1 / n)
    assert w == pytest.approx(14 / (n + 7), rel=1e-13, abs=0)


def test_the_ends_of_the_range():
    noise = sample(1000, 0) * 0.97
    assert ebmt.fit(noise).w == 1e-3
    assert ebmt.fit(noise, w_min=0).w == 0
    assert ebmt.fit(noise, w_min=0.25).w == 0.25
    assert ebmt.fit(noise, w_min=1).w == 1
    assert ebmt.fit(noise, w=0.125).w == 0.125
    assert ebmt.fit(SMALL, w_min=0).w == pytest.approx(ebmt.fit(SMALL).w, rel=1e-14)
