import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats

import ebmt
from tests.fitting.samples import SMALL, sample

pytestmark = pytest.mark.filterwarnings("error::ebmt.EbmtWarning")

Z = sample(400, 0.05).reshape(20, 20)
COORDS = {"lat": np.arange(20.0), "lon": list("abcdefghijklmnopqrst")}
SE = xr.DataArray(np.random.default_rng(0).uniform(0.2, 5, Z.shape), COORDS)
X = (SE * Z).assign_coords(area=("lat", np.arange(20) ** 2), year=2020)


@pytest.mark.parametrize(
    "se",
    [
        SE,
        SE.T,
        SE[::-1],
        SE.T[::-1, ::-1],
        SE.drop_vars(["lat", "lon"]).T,
        SE.to_pandas().iloc[::-1, ::-1],
        SE.to_numpy(),
    ],
)
def test_a_data_array_is_matched_by_label_and_keeps_its_coordinates(se):
    fit = ebmt.fit(X, se)
    assert np.allclose(fit.z, Z)
    for result in (fit.z, fit.q_values, fit.posterior_quantile(0.9), fit.reject(0.05)):
        assert result.dims == X.dims
        assert result.coords.identical(X.coords)
    frame = pickle.loads(pickle.dumps(fit)).to_frame()
    assert frame.index.names == ["lat", "lon"]
    assert frame.loc[(3.0, "c"), "z"] == pytest.approx(Z[3, 2])


def test_a_data_array_is_repeated_along_a_dimension_that_it_lacks():
    se = SE.isel(lon=0, drop=True)
    assert np.allclose(ebmt.fit(se * X / SE, se[::-1]).z, Z)
    assert np.allclose(ebmt.fit(X / SE, xr.DataArray(1.0)).z, Z)


def test_pandas_and_xarray_are_matched_with_each_other():
    assert np.allclose(ebmt.fit(X.to_pandas(), SE[::-1, ::-1]).z, Z)
    assert np.allclose(ebmt.fit(X[0].to_series(), SE[0, ::-1]).z, Z[0])


def test_the_coordinates_are_the_fits_own():
    x = X.copy()
    fit = ebmt.fit(x, SE)
    x["area"].values[:] = 0
    fit.z["area"].values[:] = 0
    assert fit.z.coords.identical(X.coords)


@pytest.mark.parametrize(
    ("se", "cause"),
    [
        (SE.rename(lat="y"), "dimensions of se"),
        (SE[1:], "same labels; 1 are only in x, the first being 0.0"),
        (SE[1:].drop_vars("lat"), "along 'lat', x has 20 values and se has 19"),
        (SE.assign_coords(area=X["area"])[::-1].drop_vars("lat"), "coordinate 'area'"),
        (SE.T.to_pandas(), "same labels"),
    ],
)
def test_labels_that_cannot_be_matched(se, cause):
    with pytest.raises(ValueError, match=cause):
        ebmt.fit(X, se)


def test_masks_at_any_depth_of_a_list():
    class Column(np.ma.MaskedArray):
        pass

    masked = np.ma.masked_equal(np.reshape([*SMALL, 50, 50], (2, 2, 2)), 50)
    for x in (
        list(masked),
        [list(half) for half in masked],
        [[list(row) for row in half] for half in masked],
        (masked[0].tolist(), masked[1].view(Column)),
    ):
        fit = ebmt.fit(x)
        assert fit.w == pytest.approx(ebmt.fit(SMALL).w, rel=1e-14)  # sums in another order
        assert np.array_equal(fit.reject(0.05).mask, masked.mask)
    with pytest.raises(ValueError, match="rows of equal length"):
        ebmt.fit([masked[0], masked[0, 0]])


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (pd.Series(["1.5", "-2", "n.d.", "3"], list("abcd")), "'n.d.' at label 'c' .* not a num"),
        (np.array(["1.5", "#DIV/0!", "."]), "'#DIV/0!' at position 1 and 1 more"),
        (np.array([b"1.5", b"x"]), "b'x' at position 1"),
        (pd.Series(["1.5", None, "?"], dtype="string"), r"'\?' at label 2"),
        (pd.Series(["1.5", "2"], dtype="category"), r"astype\(float\)"),
        (["1,5", "2,25"], 'decimal=","'),
        (pd.DataFrame({"gene": ["a", "b"], "z": [1.0, 2]}), "only the column"),
        (np.zeros(3, [("z", float), ("se", float)]), r"record array.*'z', 'se'.*x\['z'\]"),
        (pd.DataFrame({"z": [1.0]}).to_records(index=False), "record array"),
        (np.ma.zeros(3, [("z", float)]), "record array"),
        (xr.Dataset({"beta": X}), r"Dataset.*x\['beta'\]"),
        ({"z": SMALL}, r"dict.*x\['z'\]"),
        (stats.ttest_1samp(Z, 0), "whole result.*pvalue"),
        (iter(SMALL), "pass an array or a list"),
        ({"a": 1.0}, "pandas.Series"),
        ([1, np.inf, -(10**400)], "400 digits at position 2"),
        (10**400, "400 digits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_error_names_the_cause(x, cause):
    with pytest.raises(ValueError, match=cause):
        ebmt.fit(x)


@pytest.mark.parametrize("name", ["se", "df", "w", "w_min"])
def test_an_integer_past_the_floats(name):
    with pytest.raises(ValueError, match=f"^{name} .*400 digits"):
        ebmt.fit(SMALL, **{name: 10**400})


HUGE = np.broadcast_to(1.0, (10**6, 10**6))


@pytest.mark.parametrize(
    "make",
    [
        lambda: HUGE,
        lambda: np.broadcast_to(1, 10**12),
        lambda: range(10**30),
        lambda: [HUGE[0]] * 10**6,
        lambda: [[0.0] * 10**6] * 10**6,
        lambda: xr.DataArray(HUGE),
    ],
)
def test_too_many_values_are_refused_unread(make):
    x = make()
    for call in (ebmt.fit, ebmt.fit_p_values, lambda se: ebmt.fit(SMALL, se)):
        with pytest.raises(ValueError, match=r"the limit here is .* has 1e\+(12|30) values"):
            call(x)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")
def test_a_memory_cap_is_a_limit_too():
    code = (
        "import resource, numpy, ebmt; resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9,) * 2); "
        "ebmt.fit(numpy.broadcast_to(1.0, 5 * 10**8))"
    )
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "ValueError: this needs about 6 GB of memory" in error
