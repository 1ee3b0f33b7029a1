"""The law of ŵ against simulation, and its tails against a convolution."""

import numpy as np
import pytest
from scipy.signal import fftconvolve
from scipy.stats import norm

import ebmt
from ebmt.rates import weight_law
from ebmt.simulation import replicate
from ebmt.slabs import CAUCHY, LAPLACE


@pytest.mark.parametrize(
    ("n", "s", "mu", "slab"), [(20, 12, 2, CAUCHY), (200, 0, 0, LAPLACE), (1e100, 6, 21.5, CAUCHY)]
)
def test_against_simulation_with_the_atoms(n, s, mu, slab):
    runs = 4000
    drawn = replicate(n, s, mu, method="EBayesL", replications=runs, slab=slab, seed=1).w.to_numpy()
    weights = np.array([1 / n, *np.quantile(drawn, [0.2, 0.5, 0.9]), 1 - 1e-12])
    law = weight_law(n, [(s, mu)], weights, slab=slab)
    shares = (drawn[:, None] <= weights).mean(axis=0)
    assert (abs(law.below - shares) < 4 * np.sqrt(law.below * law.above / runs) + 2 / runs).all()


def tilted_convolution(n, mu, w, tilt, width=2e-4):
    """P(tilt·T > 0) for n equal means, with Y rounded to a lattice so that its mean is kept."""
    x = np.linspace(0, 25, 500_001)
    y = (1 - 1 / (1 + w * ebmt.beta(x))) / width
    mass = norm.pdf(x - mu) + norm.pdf(x + mu)
    mass[0] /= 2
    cell, part = np.floor(y).astype(int), y % 1
    lowest, mass = cell.min(), mass / mass.sum()
    one = np.bincount([*cell - lowest, *cell - lowest + 1], [*mass * (1 - part), *mass * part])
    total = one = one * np.exp(tilt * width * (lowest + np.arange(len(one))))
    for _ in range(n - 1):
        total = fftconvolve(total, one)
    sums = width * (n * lowest + np.arange(len(total)))
    return np.sum(total * np.exp(-abs(tilt * sums)) * np.heaviside(tilt * sums, 0.5))


@pytest.mark.parametrize(
    ("mu", "w", "tilt", "side"), [(0, 0.95, 5, "above"), (5, 0.1, -9, "below")]
)
def test_tails_that_no_simulation_sees(mu, w, tilt, side):
    found = weight_law(20, [(20, mu)], w).iloc[0]
    assert found[side] < 1e-6
    assert found[side] == pytest.approx(tilted_convolution(20, mu, w, tilt), rel=1e-3, abs=0)
    assert found.error < 1e-3 * found[side]


def test_outside_the_range_of_the_estimate():
    assert weight_law(100, [(5, 3)], [0.001, 1]).below.tolist() == [0, 1]
