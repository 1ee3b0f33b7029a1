import mpmath
import numpy as np
import pytest
from scipy import stats

import ebmt
from ebmt.fast.threads import BLOCK
from ebmt.fitting import student


def exact_z(t, df, guess):
    with mpmath.workdps(60):
        t, df = mpmath.mpf(t), mpmath.mpf(df)
        log_p = mpmath.log(mpmath.betainc(df / 2, 0.5, 0, df / (df + t * t), regularized=True))
        return float(
            mpmath.findroot(lambda z: mpmath.log(mpmath.erfc(z / mpmath.sqrt(2))) - log_p, guess)
        )


def test_the_stated_values():
    assert ebmt.fit([4.2, -1e4], df=6).z == pytest.approx([2.765371, -9.851542], abs=1e-6)


@pytest.mark.parametrize("df", [student.LEAST_DF, 0.3, 0.999, 1, 1.4, 6, 62.5, 3000])
def test_against_mpmath(df):
    edge = np.sqrt(df * np.expm1(4))  # where the polynomial ends
    t = [1e-12, 0.02, 0.3, 0.9, 4.2, 30, 45, 0.999 * edge, 1.001 * edge, 1e4, 1e21, 1e160, 1e308]
    one_df, per_value = (student.normal_scores(np.array(t), d) for d in (df, np.full(len(t), df)))
    for one, z in zip(t, one_df, strict=True):
        assert z == pytest.approx(exact_z(one, df, z), rel=1e-12, abs=0)
    np.testing.assert_allclose(per_value, one_df, 1e-14)


def test_many_df_against_scipy():
    random = np.random.default_rng(0)
    df = np.exp(random.uniform(-2, 12, 5000))
    t = random.uniform(0.3, 12, 5000) * random.choice([-1, 1], 5000)
    want = np.sign(t) * stats.norm.isf(stats.t.sf(abs(t), df))
    np.testing.assert_allclose(student.normal_scores(t, df), want, 2e-13)


@pytest.mark.parametrize("df", [0.1, 0.9, 1, 2.5, 30, 1e5, 1e7, 1e18, 1e250, 1e308, np.inf])
def test_scores_rise_with_t_and_map_back_to_it(df):
    t = np.geomspace(1e-300, 1e300, 601)
    assert (np.diff(student.normal_scores(t, df)) > 0).all()
    t = np.r_[t[299:380] if df < 1 else t, -np.geomspace(0.1, 1000, 500)]
    back = student.t_values(student.normal_scores(t[abs(t) < 1e140], df), df)
    np.testing.assert_allclose(back, t[abs(t) < 1e140], 1e-9)


def test_a_missing_t_or_df_gives_a_missing_score():
    t, df = np.array([np.nan, np.nan, 1, np.inf]), np.array([0, 5, np.nan, np.nan])
    assert np.isnan(student.normal_scores(t, df)).all()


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
