import pickle

import mpmath
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import ebmt
from tests.fitting.samples import G, sample

pytestmark = pytest.mark.filterwarnings("error::ebmt.EbmtWarning")


def two_sided(z):
    return 2 * stats.norm.sf(abs(z))


@pytest.mark.filterwarnings("ignore::ebmt.DataWarning")
def test_z_against_mpmath():
    edges = 2.0 ** -np.arange(1, 40)
    random = np.random.default_rng(0).uniform(size=100)
    p = np.r_[edges, np.nextafter(edges, 0), 1 - edges, random, random**9, 1e-300]
    z = ebmt.fit_p_values(p).z
    with mpmath.workdps(350):
        exact = [float(mpmath.sqrt(2) * mpmath.erfinv(1 - mpmath.mpf(x))) for x in p[-1:]]
    with mpmath.workdps(50):
        exact[:0] = [float(mpmath.sqrt(2) * mpmath.erfinv(1 - mpmath.mpf(x))) for x in p[:-1]]
    usual = p < 1
    assert np.allclose(z[usual], np.array(exact)[usual], rtol=3e-14, atol=0)


@pytest.mark.parametrize("n", [300, 70_000])
def test_labels_and_signs_are_kept(n):
    z = pd.Series(sample(n), [f"g{i}" for i in range(n)])
    p, plain = pd.Series(two_sided(z), z.index), ebmt.fit(z)
    signed, unsigned = ebmt.fit_p_values(p, 7 * z[::-1]), ebmt.fit_p_values(p)
    assert np.allclose(signed.to_frame(), plain.to_frame(), rtol=1e-9)
    assert signed.reject(0.05).equals(plain.reject(0.05))
    assert unsigned.reject(0.05).equals(plain.reject(0.05))
    assert np.allclose(unsigned.z, abs(z))


@pytest.mark.filterwarnings("ignore::ebmt.DataWarning")
def test_a_p_value_on_the_boundary_is_rejected():
    for level in np.arange(1, 100) / 200:
        assert ebmt.fit_p_values([level]).reject(level, "BH").all()
        assert ebmt.fit_p_values(level * np.arange(1, 5) / 4).reject(level, "BH").all()


@pytest.mark.parametrize("one", [1 + 2e-16, np.nextafter(np.float32(1), 2)])
def test_one_rounding_above_one_is_one(one):
    p = two_sided(sample(2000))
    found = ebmt.fit_p_values(np.r_[p, 1]).reject(0.05)
    assert found.any()
    assert np.array_equal(ebmt.fit_p_values(np.r_[p, one]).reject(0.05), found)
    assert np.array_equal(ebmt.fit(stats.norm.isf(np.r_[p, one] / 2)).reject(0.05), found)


@pytest.mark.parametrize("kind", ["f8", "f4"])
@pytest.mark.parametrize("places", [2, 3, 4])
def test_rounded_zeros_are_not_certainties(places, kind):
    p = np.random.default_rng(0).uniform(size=20_000).round(places).astype(kind)
    p[0] = 0
    with pytest.warns(ebmt.DataWarning, match=f"multiples of {10.0**-places:g}.*no certainty"):
        fit = ebmt.fit_p_values(p)
    assert not fit.reject(0.001).any()
    assert not fit.reject(0.05, "BH").any()
    assert two_sided(fit.z[0]) == pytest.approx(0.5 * 10.0**-places)


def test_censored_zeros_are_not_certainties():
    p = np.random.default_rng(0).uniform(size=20_000)
    with pytest.warns(ebmt.DataWarning, match="cut off"):
        assert not ebmt.fit_p_values(p * (p > 0.001)).reject(0.05).any()


def test_many_rounded_zeros_are_still_discoveries():
    z = sample(20_000, 0.05, 6)
    with pytest.warns(ebmt.DataWarning, match="rounded"):
        assert ebmt.fit_p_values(two_sided(z).round(3)).reject(0.05)[abs(z) > 4].all()


@pytest.mark.parametrize("draws", [199, 500, 2000, 9999])
def test_zeros_of_a_permutation_test(draws):
    k = np.r_[0, np.random.default_rng(0).integers(draws + 1, size=5000)]
    with pytest.warns(ebmt.DataWarning, match=f"1/{draws}, as from"):
        fit = ebmt.fit_p_values(k / draws)
    assert np.allclose(two_sided(fit.z), (k + 1) / (draws + 1))


@pytest.mark.parametrize("write", [repr, "{:.2e}".format, "{:.6g}".format])
@pytest.mark.parametrize("zero", [0, -1e-16])
def test_an_underflow_is_strong_evidence(write, zero):
    p = [float(write(x)) for x in two_sided(sample(3000, 0)).tolist()]
    fit = ebmt.fit_p_values([*p, zero])
    assert np.flatnonzero(fit.reject(1e-6)).tolist() == [3000]
    assert np.isfinite(fit.to_frame()).all(axis=None)


@pytest.mark.parametrize(("scale", "base"), [("log", np.e), ("log10", 10), ("-log10", 0.1)])
def test_logarithms_reach_past_underflow(scale, base):
    z = np.r_[sample(500), 50, -3000]
    logs = (np.log(2) + stats.norm.logsf(abs(z))) / np.log(base)
    assert np.allclose(ebmt.fit_p_values(logs, z, scale=scale).z, z, rtol=1e-9)
    upper = ebmt.fit_p_values(stats.norm.logsf(-z) / np.log(base), scale=scale, alternative="less")
    assert np.allclose(upper.z, ebmt.fit(z).one_sided("less").z, rtol=1e-9)


@pytest.mark.parametrize(("side", "sign"), [("greater", 1), ("less", -1)])
def test_one_sided_questions(side, sign):
    z = np.r_[sample(3000, 0.05), 45, -45]
    p, both = stats.norm.sf(sign * z), ebmt.fit(2 * z, 2)
    theirs = stats.false_discovery_control(p) <= 0.05
    one = both.one_sided(side)
    for fit in (one, ebmt.fit_p_values(p, alternative=side), pickle.loads(pickle.dumps(one))):
        assert np.array_equal(fit.reject(0.05, "BH"), theirs)
        assert np.array_equal(fit.reject(0.05), one.reject(0.05))
        assert np.array_equal(fit.q_values <= 0.05, one.reject(0.05))
        assert f"one-sided ({side})" in str(fit.summary())
    assert (sign * z[one.reject(0.05)] > 0).all()
    assert one.reject(0.05).sum() > 40
    assert np.array_equal(one.to_frame()["posterior_mean"], both.posterior_mean)
    assert np.array_equal(one.posterior_quantile(0.1), both.posterior_quantile(0.1))


def test_the_empirical_null_of_p_values():
    z = 1.4 * G + 0.3
    null = ebmt.fit(z, null="empirical").null
    assert ebmt.fit_p_values(two_sided(z), z, null="empirical").null == pytest.approx(null)
    one = ebmt.fit_p_values(stats.norm.sf(z), alternative="greater", null="empirical")
    assert one.null == pytest.approx(null)
    assert ebmt.fit_p_values(two_sided(z), null="empirical").null.centre == 0


def test_the_plot_folds_the_null_without_signs():
    for sign, label in ((None, "|z|"), (G, "z")):
        ax = ebmt.fit_p_values(two_sided(G), sign).plot(Figure().subplots())
        assert ax.get_xlabel() == label
        assert (ax.get_xlim()[0] == 0) == (sign is None)
        counts = ax.patches[0].get_data().values
        assert ax.lines[0].get_ydata().max() == pytest.approx(counts.max(), rel=0.03)


def test_missing_p_values_and_signs():
    p, sign = [0.5, np.nan, 0.2, 1e-9], [1, np.nan, np.nan, -0.0]
    with pytest.raises(ValueError, match=r"p has 1 missing .* position 1"):
        ebmt.fit_p_values(p)
    with pytest.raises(ValueError, match="sign is missing at position 2"):
        ebmt.fit_p_values(p, sign)
    fit = ebmt.fit_p_values(p, sign, nan_policy="omit")
    assert fit.n == 2
    assert fit.z[3] < -6
    masked = ebmt.fit_p_values(np.ma.masked_equal([0.5, -9, 1e-9], -9))
    assert masked.reject(0.05).tolist() == [False, None, True]


@pytest.mark.parametrize(
    ("p", "options", "cause"),
    [
        ([0.5, -9999, 0.1, -9999], {}, "-9999.0 at position 1.*missing value"),
        ([0.5, 1.01], {}, r"in \[0, 1\].*1.01 at position 1"),
        (G, {}, "z-scores.*ebmt.fit"),
        (np.log(two_sided(G)), {}, 'scale="log"'),
        (-np.log10(two_sided(G)), {}, 'scale="-log10"'),
        (two_sided(G), {"scale": "log"}, "Check the scale"),
        (["0.2", "<0.001"], {}, "'<0.001' at position 1 is not a number"),
        ([0.5], {"scale": "ln"}, "scale must be one of"),
        ([0.5], {"sign": [1], "alternative": "less"}, "take no sign.*one_sided"),
        ([0.5], {"sign": [True]}, "sign must hold real numbers"),
    ],
)
def test_input_that_is_not_p_values(p, options, cause):
    with pytest.raises(ValueError, match=cause):
        ebmt.fit_p_values(p, **options)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda p: [stats.false_discovery_control(p)], "adjusted"),
        (lambda p: [np.minimum(p * len(p), 1)], "exactly 1.*adjusted"),
        (lambda p: [p[p < 0.05]], "no p-value is above 0.0.*filtered"),
        (lambda p: [p / 2], "no p-value is above 0.[45].*halved"),
        (lambda p: [np.r_[p[p > 1e-9], np.zeros(100)]], "100 of .* are 0.*missing values"),
        (lambda p: [p**2], "wider.*empirical"),
        (lambda p: [p, np.exp(p - 0.5)], "no sign is negative.*odds ratios"),
    ],
)
def test_a_fault_is_named_in_terms_of_p_values(spoil, cause):
    with pytest.warns(ebmt.DataWarning, match=cause) as caught:
        ebmt.fit_p_values(*spoil(two_sided(sample(3000))))
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(("scale", "base"), [("log", np.e), ("log10", 10), ("-log10", 0.1)])
@pytest.mark.parametrize("alternative", ["two-sided", "less"])
def test_logarithms_of_rounded_zeros_are_not_certainties(scale, base, alternative):
    p = np.random.default_rng(0).uniform(size=20_000).round(3)
    with np.errstate(divide="ignore"), pytest.warns(ebmt.DataWarning, match="multiples of 0.001"):
        fit = ebmt.fit_p_values(np.log(p) / np.log(base), scale=scale, alternative=alternative)
    assert not fit.reject(0.05).any()
    assert 2 * stats.norm.sf(fit.z.max()) == pytest.approx(0.0005)


@pytest.mark.parametrize(("scale", "sign", "fill"), [("log10", 1, -9999), ("-log10", -1, 99)])
def test_a_fill_value_among_logarithms(scale, sign, fill):
    logs = sign * np.log10(2 * stats.norm.sf(abs(G)))
    with pytest.warns(ebmt.DataWarning, match=f"p holds {fill} 3 times.*fill value"):
        ebmt.fit_p_values(np.r_[logs, [fill] * 3], scale=scale)
    assert ebmt.fit_p_values(np.r_[logs, [-sign * 300] * 3], scale=scale).summary().warning is None
