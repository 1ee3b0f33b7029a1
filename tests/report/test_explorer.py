"""The interactive page's values, against simulated fits."""

import numpy as np
import pytest

import ebmt
from ebmt.report.explorer import BARS_PER_DECADE, Explorer, setting


def test_the_law_and_the_thresholds_are_those_of_fits():
    n, s, mu, runs = 1000, 30, 3.0, 400
    found = setting(n, s, mu, [0.1], ebmt.Laplace())
    data = np.random.default_rng(0).normal(size=(runs, n)) + mu * (np.arange(n) < s)
    weights = np.array([ebmt.fit(x, slab=ebmt.Laplace()).w for x in data])
    edges = 10 ** (np.arange(1, len(found.bars) + 1) / BARS_PER_DECADE) / n
    seen = (weights[:, None] <= edges).mean(axis=0)
    noise = 2 / np.sqrt(runs)  # by the DKW inequality, exceeded with a chance below 1e-3
    assert found.floor + np.cumsum(found.bars) == pytest.approx(seen, abs=noise)
    assert np.mean(weights <= found.median) == pytest.approx(0.5, abs=noise)
    fit = ebmt.fit(data[0], slab=ebmt.Laplace(), w=found.median)
    for method, (outcome,) in found.outcomes.items():
        assert outcome.threshold == pytest.approx(fit.threshold(0.1, method))


@pytest.mark.parametrize(("s", "median"), [(0, 0.01), (100, 1)])
def test_the_median_may_be_at_either_end(s, median):
    (found,) = Explorer([100], [s], [6], [0.1]).settings
    assert found.median == pytest.approx(median, rel=1e-4)
    assert found.floor + sum(found.bars) == pytest.approx(1, abs=2e-4)
