import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import ebmt
from ebmt.fast import functions

PUBLIC = [name for name in ebmt.__all__ if getattr(functions, name, None) is getattr(ebmt, name)]
PAIRS = {
    **dict.fromkeys(["x", "mu"], (1.0, -3.0)),
    **dict.fromkeys(["w", "u", "t", "nu"], (0.01, 0.1)),
    **dict.fromkeys(["log_u", "log_w"], (-2.0, -9.0)),
    **dict.fromkeys(["s", "M"], (2.0, 5.0)),
    "n": (1e4, 1e5),
}


@pytest.mark.parametrize("name", PUBLIC)
def test_every_function_keeps_masks_and_labels_in_every_argument(name):
    function = getattr(ebmt, name)
    parameters = inspect.signature(function).parameters
    plain = {key: np.array(PAIRS[key]) for key in parameters if key in PAIRS}
    rest = {"theta": [6.0] * 20} if "theta" in parameters else {}
    expected = function(**plain, **rest)
    first, *others = plain
    series = {key: pd.Series(x, ["a", "b"]) for key, x in plain.items()}
    found = function(**series | {key: series[key][::-1] for key in others}, **rest)
    pd.testing.assert_series_equal(found, pd.Series(expected, ["a", "b"], name=name))
    for key in (first, *others):
        masked = np.ma.array([np.nan, plain[key][1]], mask=[True, False])
        found = function(**plain | {key: masked}, **rest)
        assert found.tolist() == [None, pytest.approx(expected[1])]
    assert pickle.loads(pickle.dumps(function)) is function


def test_masks_broadcast_and_may_lie_in_lists():
    x = np.ma.masked_equal([[1, -9999, 3], [4, 5, 6]], -9999)
    w = np.ma.masked_equal([0.1, 0.2, 7], 7)
    for form in (x, list(x), [list(row) for row in x]):
        found = ebmt.l_value(form, w)
        assert found.mask.tolist() == [[False, True, True], [False, False, True]]
        assert np.array_equal(found.compressed(), ebmt.l_value([1, 4, 5], [0.1, 0.1, 0.2]))
    assert ebmt.l_value(x, np.ma.masked).mask.all()
    theta = np.ma.masked_equal([6] * 20 + [-9999], -9999)
    assert ebmt.w2(1e4, theta, 0.1) == ebmt.w2(1e4, [6] * 20, 0.1)


def test_data_arrays_broadcast_by_dimension():
    x = xr.DataArray([[1.0, 2], [3, 4]], {"row": ["a", "b"], "column": [10, 20]})
    w = x / 10
    expected = ebmt.q_value(x.values, w.values)
    assert ebmt.q_value(x, w.T[::-1]).equals(x.copy(data=expected))
    found = ebmt.q_value(x[0].drop_vars("row"), xr.DataArray([0.1, 0.2, 0.3], {"k": [7, 8, 9]}))
    assert found.dims == ("column", "k")
    assert found.sel(column=20, k=9) == ebmt.q_value(2, 0.3)


def test_an_unlabelled_axis_gives_a_plain_array():
    found = ebmt.l_value(pd.Series([1.0, 2]), [[0.1], [0.2], [0.3]])
    assert type(found) is np.ndarray
    assert np.array_equal(found, ebmt.l_value([1, 2], [[0.1], [0.2], [0.3]]))


LONG = np.broadcast_to(0.5, 10**6)


@pytest.mark.parametrize(
    ("x", "w", "cause"),
    [
        (pd.Series([1, 2]), pd.Series([0.1, 0.2], [1, 2]), "same labels"),
        (pd.DataFrame(np.eye(2)), pd.Series([0.1, 0.2]), "not clear along which"),
        ([1, 2, 3], [0.1, 0.2], r"do not broadcast: x \(3,\), w \(2,\)"),
        (LONG, LONG[:, None], r"broadcast to 1e\+12 values"),
        (np.ma.array(LONG), LONG[:, None], r"broadcast to 1e\+12 values"),
        (xr.DataArray(LONG, dims="a"), xr.DataArray(LONG, dims="b"), r"1e\+12 values"),
        (pd.Series([1, np.nan]), 0.1, "x must be in"),
    ],
)
def test_what_cannot_be_paired(x, w, cause):
    with pytest.raises(ValueError, match=cause):
        ebmt.l_value(x, w)
