import mpmath
import numpy as np
import pytest

import ebmt
from ebmt.fast.threads import BLOCK
from tests.fitting.samples import quiet_fit


def exact_z(t, df, guess):
    with mpmath.workdps(60):
        t, df = mpmath.mpf(t), mpmath.mpf(df)
        log_p = mpmath.log(mpmath.betainc(df / 2, 0.5, 0, df / (df + t * t), regularized=True))
        return float(
            mpmath.findroot(lambda z: mpmath.log(mpmath.erfc(z / mpmath.sqrt(2))) - log_p, guess)
        )


def test_the_stated_values():
    assert ebmt.fit([4.2, -1e4], df=6).z == pytest.approx([2.765371, -9.851542], abs=1e-6)


@pytest.mark.parametrize("df", [0.3, 1, 6, 62.5, 3000])
def test_against_mpmath(df):
    t = [1e-12, 0.02, 0.03, 0.9, 4.2, 30, 45, 1e4, 1e19, 1e21, 1e160, 1e308]
    for one, z in zip(t, quiet_fit(t, df=df).z, strict=True):
        assert z == pytest.approx(exact_z(one, df, z), rel=1e-12, abs=0)


@pytest.mark.parametrize("df", [1, 2.5, 30, 1e5, np.inf])
def test_a_long_list_gets_the_same_scores_as_short_ones(df):
    t = np.r_[np.linspace(-9, 9, 5997), 1e-9, 1e200, np.nan]
    short = [quiet_fit(half, df=df, nan_policy="omit").z for half in np.split(t, 2)]
    long = quiet_fit(t, df=df, nan_policy="omit").z
    assert np.allclose(long, np.concatenate(short), rtol=1e-13, atol=0, equal_nan=True)


def test_limits():
    t = np.array([0, 1e-300, 3, 50, -np.inf])
    assert np.array_equal(ebmt.fit(t, df=np.inf).z, t)
    assert np.allclose(ebmt.fit(t, df=1e18).z, t, rtol=1e-12, atol=0)
    fit = ebmt.fit(t, df=4)
    assert (fit.z[0], fit.z[-1], fit.posterior_mean[0]) == (0, -np.inf, 0)
    assert fit.z[1] == pytest.approx(1e-300 * 0.375 * np.sqrt(2 * np.pi), rel=1e-13, abs=0)


def test_a_strong_estimate_is_hardly_shrunk():
    fit = ebmt.fit([0.1, -0.2, 500.0], se=0.5, df=20)
    assert 0.98 * 500 < fit.posterior_mean[-1] < 500


@pytest.mark.parametrize("mixed", [False, True])
def test_equal_t_get_equal_z_in_every_block(mixed):
    """The last block is short, or the only one with a second df."""
    t = np.random.default_rng(0).standard_t(7, BLOCK + (5000 if mixed else 500))
    t[BLOCK : BLOCK + 400] = t[:400]
    df = np.r_[np.full(len(t) - 1, 7), 8] if mixed else 7
    z = ebmt.fit(t, df=df).z
    assert np.array_equal(z[BLOCK : BLOCK + 400], z[:400])
