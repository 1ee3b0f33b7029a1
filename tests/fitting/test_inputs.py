from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import ebmt
from ebmt.fitting.procedures import METHODS
from tests.fitting.samples import SMALL, quiet_fit, sample

pytestmark = pytest.mark.filterwarnings("error::ebmt.EbmtWarning")

RESULTS = (
    "z", "l_values", "q_values", "m_values", "lfsr", "log_l_values", "log_q_values",
    "posterior_mean", "posterior_median",
)  # fmt: skip
LABELS = list("abcdef")


def results(fit):
    return [*(getattr(fit, name) for name in RESULTS), fit.posterior_quantile(0.9)]


def frozen(x):
    x.flags.writeable = False
    return x


FORMS = {
    "list": np.ndarray.tolist,
    "tuple": tuple,
    "float32": lambda x: x.astype("f4"),
    "float16": lambda x: x.astype("f2"),
    "long double": lambda x: x.astype(np.longdouble),
    "big-endian": lambda x: x.astype(">f8"),
    "read-only": lambda x: frozen(x.copy()),
    "strided": lambda x: np.repeat(x, 2)[::2],
    "reversed": lambda x: x[::-1].copy()[::-1],
    "objects": lambda x: x.astype(object),
    "cube": lambda x: x.reshape(2, 5, -1),
    "Fortran cube": lambda x: np.asfortranarray(x.reshape(2, 5, -1)),
    "nested lists": lambda x: x.reshape(10, -1).tolist(),
    "Series": pd.Series,
    "nullable": lambda x: pd.Series(x, dtype="Float64"),
    "DataFrame": lambda x: pd.DataFrame(x.reshape(-1, 2)).astype({0: "Float32"}),
    "unmasked": np.ma.array,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("n", [60, 66_000])
def test_every_form_of_the_same_numbers_gives_the_same_fit(form, n):
    z = sample(n, 0.05).astype("f2").astype(float)
    x = FORMS[form](z)
    fit, plain = ebmt.fit(x), ebmt.fit(z)
    assert fit.w == pytest.approx(plain.w, rel=1e-13)
    assert fit.reject(0.1).shape == fit.q_values.shape == np.shape(x)
    assert np.array_equal(np.ravel(fit.reject(0.1)), plain.reject(0.1))
    assert np.asarray(fit.z).dtype == float
    assert np.array_equal(np.ravel(fit.z), z)


def test_integers_and_exact_numbers():
    x = [0, 1, -1, 0, 2, 6]
    w = ebmt.fit(np.array(x, float)).w
    for form in (x, np.int8(x), pd.Series(x, dtype="Int64"), [Decimal(v) for v in x]):
        assert ebmt.fit(form).w == w
    assert ebmt.fit(5.0).reject(0.05)


def test_labels_are_kept():
    x = pd.Series(SMALL, pd.Index(list("abcaab"), name="gene"))
    frame = pd.DataFrame(np.reshape(SMALL, (3, 2)), list("xyz"), ["left", "right"])
    for data in (x, frame):
        fit = ebmt.fit(data)
        for result in [*results(fit), fit.reject(0.05)]:
            assert type(result) is type(data)
            assert all(a.identical(b) for a, b in zip(result.axes, data.axes, strict=True))
    assert ebmt.fit(frame).to_frame().loc[("z", "right"), "z"] == 6


@pytest.mark.parametrize("df", [None, 9])
def test_units_change_estimates_and_no_decision(df):
    z, se = sample(500, 0.05, 6), np.random.default_rng(1).uniform(0.1, 9, 500)
    plain = ebmt.fit(z, df=df)
    for unit in (se, 1e-200, 1e200 * se):
        fit = ebmt.fit(z * unit, unit, df=df)
        assert np.array_equal(fit.reject(0.1), plain.reject(0.1))
        assert np.allclose(fit.posterior_mean / unit, plain.posterior_mean, rtol=1e-11, atol=0)
        assert np.allclose(fit.posterior_quantile(0.1) / unit, plain.posterior_quantile(0.1))


def test_two_series_are_matched_by_label():
    se = pd.Series([1.0, 2, 3, 4, 5, 6], LABELS)
    x = pd.Series(SMALL, LABELS) * se
    assert np.allclose(ebmt.fit(x, se[::-1]).z, SMALL)
    assert ebmt.fit(x, df=se[::-1]).z.equals(ebmt.fit(x, df=se).z)
    frames = [pd.DataFrame({"u": v, "v": 2 * v}) for v in (x, se)]
    assert np.allclose(ebmt.fit(frames[0], frames[1].iloc[::-1, ::-1]).z["v"], SMALL)
    with pytest.raises(ValueError, match="same labels; 1 are only in x, the first being 'f'"):
        ebmt.fit(x, se.rename({"f": "g"}))
    with pytest.raises(ValueError, match="only in se"):
        ebmt.fit(x[:5], se)
    x.index = se.index = list("aabbcc")
    assert np.allclose(ebmt.fit(x, se).z, SMALL)
    with pytest.raises(ValueError, match="duplicate labels"):
        ebmt.fit(x, se[::-1])


@pytest.mark.parametrize("n", [6, 66_000])
@pytest.mark.parametrize("form", [np.array, pd.Series, np.ma.array, lambda x: x.reshape(2, -1)])
def test_the_fit_and_the_input_leave_each_other_alone(form, n):
    z = sample(n, 0.1)
    for options in ({}, {"se": form(np.full(n, 1.1))}):
        x, expected = form(z.copy()), ebmt.fit(form(z.copy()), **options).posterior_mean
        fit = ebmt.fit(x, **options)
        assert np.array_equal(np.ravel(x), z)
        for array in (x, *options.values()):
            array[:] = 77
        assert np.array_equal(fit.posterior_mean, expected)


@pytest.mark.parametrize(
    ("x", "where"),
    [
        ([1, np.nan, 2, np.nan], "2 missing values .* position 1"),
        ([1, 2, None], "1 missing value .* position 2"),
        (np.array([1, None, pd.NA], object), "2 missing values .* position 1"),
        (pd.Series([1, pd.NA], ["a", "b"], dtype="Int64"), "1 missing value .* label 'b'"),
        (pd.Series([1, np.nan], [7, 9]), r"label 9 \(position 1\)"),
        ([[1, 2], [np.nan, 3]], r"position \(1, 0\)"),
        (pd.DataFrame({"u": [1, 2], "v": [3, None]}), "label 1, 'v'"),
        (np.ma.array([np.nan, 1, np.nan], mask=[1, 0, 0]), "1 missing value .* position 2"),
    ],
)
def test_missing_values_are_counted_and_located(x, where):
    with pytest.raises(ValueError, match=f"{where}.*omit"):
        ebmt.fit(x)


@pytest.mark.parametrize("n", [40, 3000, 70_000])
@pytest.mark.parametrize("w", [None, 0, 1])
@pytest.mark.filterwarnings("ignore::ebmt.DenseWarning")
def test_omitted_values_count_nowhere(n, w):
    x = sample(n, 0.05)
    x[::3] = np.nan
    kept = ~np.isnan(x)
    fit, plain = ebmt.fit(x, w=w, nan_policy="omit"), ebmt.fit(x[kept], w=w)
    assert (fit.n, fit.w) == (plain.n, pytest.approx(plain.w, rel=1e-13))
    for ours, theirs in zip(results(fit), results(plain), strict=True):
        assert np.isnan(ours[~kept]).all()
        assert np.allclose(ours[kept], theirs, rtol=1e-9)
    for method in METHODS:
        assert not fit.reject(0.2, method)[~kept].any()
        assert np.array_equal(fit.reject(0.2, method)[kept], plain.reject(0.2, method))


def test_se_and_df_are_not_used_where_x_is_missing():
    x, w = [*SMALL, np.nan], ebmt.fit(SMALL).w
    for blank in (np.nan, 0, None):
        assert ebmt.fit(x, [1] * 6 + [blank], nan_policy="omit").w == w
        assert ebmt.fit(np.ma.masked_invalid(x), df=[np.inf] * 6 + [blank]).w == w
    with pytest.raises(ValueError, match="x has 1 missing"):
        ebmt.fit(x, [1] * 6 + [np.nan])
    with pytest.raises(ValueError, match=r"se must .* nan at position 6.*omit"):
        ebmt.fit([*SMALL, 9], [1] * 6 + [np.nan])
    for name, fine in (("se", 1), ("df", np.inf)):
        assert ebmt.fit([*SMALL, 9], **{name: [fine] * 6 + [np.nan]}, nan_policy="omit").w == w


def test_a_row_that_is_left_out_is_not_checked():
    x, w = [*SMALL, 9], ebmt.fit(SMALL, df=5).w
    se, df = np.array([1.0] * 6 + [0]), np.array([5.0] * 6 + [0])
    blank = np.array([1] * 6 + [np.nan])
    assert ebmt.fit(x, se * blank, df=df, nan_policy="omit").w == w
    assert ebmt.fit(x, se, df=df * blank, nan_policy="omit").w == w
    assert ebmt.fit(x, se, df=np.ma.masked_equal(df, 0)).w == w
    with pytest.raises(ValueError, match=r"df must be positive.*0.0 at position 6"):
        ebmt.fit(x, df=df, nan_policy="omit")


def test_masked_entries_are_left_out_and_stay_masked():
    mask = np.reshape([0] * 6 + [1, 1], (2, 4)).astype(bool)
    x, se = np.reshape([*SMALL, 50, 0], (2, 4)), np.where(mask, 0, 1)
    masked = np.ma.array(x, mask=mask)
    for fit in (
        ebmt.fit(masked),
        ebmt.fit(masked, se),
        ebmt.fit(list(masked)),
        ebmt.fit(masked.astype(object)),
        ebmt.fit(x, np.ma.array(se, mask=mask)),
    ):
        assert (fit.n, fit.w) == (6, pytest.approx(ebmt.fit(SMALL).w, rel=1e-14))
        for result in [*results(fit), fit.reject(0.05)]:
            assert np.array_equal(result.mask, mask)
        assert fit.reject(0.05).filled().sum() == np.asarray(fit.reject(0.05)).sum() == 1
    assert masked.data[1, 2] == 50


@pytest.mark.parametrize("slab", [ebmt.QuasiCauchy(), ebmt.Laplace()], ids=str)
@pytest.mark.parametrize("huge", [np.inf, -np.inf, 1e308, 40])
@pytest.mark.parametrize("n", [200, 70_000])
def test_huge_values_are_the_strongest_evidence(huge, slab, n):
    fit, large = (ebmt.fit(np.r_[sample(n, 0.05), x], slab=slab) for x in (huge, 16))
    assert fit.w == pytest.approx(large.w, rel=1e-13)
    assert 0 <= fit.q_values[-1] <= fit.l_values[-1] < 1e-300
    assert all(fit.reject(0.05, method)[-1] for method in METHODS)
    assert np.allclose(fit.q_values[:-1], large.q_values[:-1], rtol=1e-12, atol=0)
    assert fit.posterior_median[-1] == pytest.approx(huge, rel=0.02)
    assert not any(np.isnan(result).any() for result in results(fit))


def test_a_ratio_that_overflows_is_infinite():
    assert ebmt.fit([1e308, 0.0, 1e-3], se=1e-3).z.tolist() == [np.inf, 0, 1]


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ([], "empty"),
        (np.empty((3, 0)), "empty"),
        (pd.Series([], dtype=float), "empty"),
        (["1.5", "2"], "strings"),
        ("scores.csv", "strings"),
        (pd.Series(["1.5"]), "strings"),
        (pd.DataFrame({"gene": ["a"], "z": [1.0]}), "strings: 'a' at label 0, 'gene'"),
        ([1j, 2], "complex"),
        (np.ones(3, complex), "complex"),
        (np.ones(3, bool), "booleans"),
        ([True, 2.5], "booleans"),
        (pd.Series([True, None], dtype="boolean"), "booleans"),
        (pd.date_range("2020", periods=2), "dates"),
        ({1.0, 2.0}, "type set"),
        (None, "missing"),
        ([[1, 2], [3]], "rows of equal length"),
        (np.ma.masked_all(3), "every value .* masked"),
    ],
)
def test_input_that_is_not_numbers(x, cause):
    with pytest.raises(ValueError, match=cause):
        ebmt.fit(x)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"se": [1, 1, 0, 1, 1, 0]}, "2 of 6 values are not; the first is 0 at position 2"),
        ({"se": [1, -1.0, 1, 1, 1, 1]}, "-1.0 at position 1"),
        ({"se": [1, 1, 1, np.inf, 1, 1]}, "inf at position 3"),
        ({"se": 0}, "se must be positive and finite; got 0"),
        ({"se": np.nan, "nan_policy": "omit"}, "se must be positive"),
        ({"se": [1, 2]}, r"x has shape \(6,\), and se has shape \(2,\)"),
        ({"se": [1]}, "one number or one per value"),
        ({"se": np.ones((6, 1))}, "one number or one per value"),
        ({"se": "1"}, "se must hold real numbers"),
        ({"df": 0}, "df must be positive"),
        ({"df": [5, 5, 5, 5, -2, 5]}, "df must be positive.*position 4"),
        ({"df": 1e-17}, "at least 0.1"),
        ({"null": "efron"}, "null must be one of standard, empirical"),
        ({"w": 1.5}, r"w must be a number in \[0, 1\]"),
        ({"w": np.nan}, "w must be"),
        ({"w_min": -1}, "w_min must be"),
        ({"w": 0.1, "w_min": 0.01}, "not both"),
        ({"slab": "laplace"}, "slab must be"),
        ({"slab": []}, "slab must be"),
        ({"nan_policy": "propagate"}, "one of raise, omit"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        ebmt.fit(SMALL, **options)


@pytest.mark.parametrize("n", [3, 1000, 70_000])
def test_all_zeros(n):
    fit = quiet_fit(np.zeros(n))
    assert fit.w == 1 / n
    assert "lower end" in str(fit.summary())
    assert not any(fit.reject(0.2, method).any() for method in METHODS)
