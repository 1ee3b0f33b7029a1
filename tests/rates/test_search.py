"""The search for the least favourable θ."""

import numpy as np
import pytest

from ebmt.rates import error_rates, least_favourable
from ebmt.slabs import LAPLACE


def test_it_beats_a_plain_grid_and_reports_its_own_fdr():
    setting = {"level": 0.01, "slab": LAPLACE}
    worst = least_favourable(1e7, 46415, **setting)
    grid = [error_rates(1e7, [(46415, mu)], **setting).fdr[0] for mu in np.arange(1.4, 1.9, 0.05)]
    assert worst.fdr >= max(grid) - worst.error > 0.11
    assert sum(count for count, _ in worst.signals) <= 46415
    assert error_rates(1e7, worst.signals, **setting).fdr[0] == worst.fdr


def test_the_worst_number_of_signals_need_not_be_the_most():
    grid = [error_rates(20, [(count, 10)]).fdr[0] for count in range(1, 21)]
    assert least_favourable(20, 20, sizes=1).fdr == pytest.approx(max(grid), rel=1e-3)


def test_one_signal_leaves_no_room_for_a_mixture():
    assert len(least_favourable(100, 1).signals) <= 1


@pytest.mark.parametrize("arguments", [{"s": 0}, {"s": 101}, {"sizes": 4}, {"method": "BH"}])
def test_bad_input(arguments):
    with pytest.raises(ValueError, match=r"must|simulate"):
        least_favourable(**{"n": 100, "s": 10} | arguments)
