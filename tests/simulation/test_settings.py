"""What `simulate` accepts, returns and refuses."""

import math

import numpy as np
import pandas as pd
import pytest

import ebmt
from ebmt.simulation import Autoregressive, Equicorrelated, Normal, Student, draw, replicate

VALID = {"n": 100, "s": 5, "mu": 3, "replications": 2}
COLUMNS = ["n", "s", "mu", "level", "method", "fdr", "fdr_se", "fnr", "fnr_se"]


def test_there_is_a_row_per_combination():
    table = ebmt.simulate(
        np.array([100, 200]), range(2), pd.Series([1.0, 2.0]), (0.1,), ["bh", "ebayesQ.0"], 2
    )
    assert list(table) == COLUMNS
    assert len(table.drop_duplicates(COLUMNS[:5])) == len(table) == 16
    assert list(table.method[:2]) == ["BH", "EBayesq.0"]
    assert table.n.dtype == table.s.dtype == np.int64


def test_a_list_of_slabs_signals_or_noises_adds_its_column():
    table = ebmt.simulate(**VALID, slab=[ebmt.Laplace()], signal=["uniform"], noise=[Student(4)])
    assert list(table.iloc[0, 5:8]) == ["Laplace(0.5)", "uniform", "Student(df=4.0)"]


def test_a_huge_n_may_be_an_int_or_a_float():
    one, other = (ebmt.simulate(n, 5, 22, replications=9, seed=1) for n in (10**100, 1e100))
    assert one.equals(other)
    assert one.n[0] == 1e100


def test_an_array_without_axes_is_one_value():
    setting = VALID | {"method": "BH", "signal": "uniform", "w": 0.1, "seed": 1}
    wrapped = {name: np.array(value) for name, value in setting.items()}
    assert ebmt.simulate(**wrapped).equals(ebmt.simulate(**setting))


def test_one_replication_has_no_standard_error():
    row = ebmt.simulate(100, 5, 3, replications=1).iloc[0]
    assert math.isnan(row.fdr_se)
    assert 0 <= row.fdr <= 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"s": 101}, "s must be at most n; got s = 101 with n = 100"),
        ({"n": [100, 4]}, "s must be at most n"),
        ({"s": -1}, "s must be a number in"),
        ({"s": 2.5}, "s must be a whole number"),
        ({"n": 0}, "n must be a number in"),
        ({"n": 10**400}, "n must be a number in"),
        ({"n": "100"}, "n must be a number"),
        ({"n": True}, "n must be a number"),
        ({"n": [[100]]}, "n must be a number"),
        ({"mu": math.nan}, "mu must be a number in"),
        ({"mu": math.inf}, "mu must be a number in"),
        ({"mu": []}, "mu is an empty list"),
        *(
            ({"level": t}, r"level must be a number in \(0, 1\)")
            for t in (0, 1, 5, math.nan, [0.1, -1])
        ),
        ({"level": 0.5, "method": ["BH", "mci"]}, "for MCI"),
        ({"method": "Holm"}, "method must be one of guarded, .*hindsight"),
        ({"replications": 0}, "replications must be a number in"),
        ({"replications": 1e15}, r"replications must be a number in \[1, 1e9\]"),
        *(({name: 10**400}, f"{name} must be") for name in ("s", "mu", "level", "replications")),
        *(({name: range(1, 10**12)}, "at most 100,000") for name in ("n", "s", "mu", "level")),
        ({"n": range(10**4, 10**5), "s": range(10**4)}, "900,000,000 cells"),
        ({"mu": None}, "give n, s and mu"),
        ({"theta": [0, 1]}, "leave out n, s, mu and signal"),
        ({"replications": [2, 3]}, "replications must be a number"),
        ({"signal": "normal"}, "signal must be one of constant, uniform"),
        ({"slab": "laplace"}, "slab must be"),
        ({"slab": ebmt.Laplace}, "slab must be"),
        ({"noise": "t"}, "noise must be"),
        ({"w": 0}, "w must be a number in"),
        ({"sampler": "fast"}, "sampler must be one of"),
        ({"sampler": "binned", "noise": Normal(2)}, r"needs independent N\(0, 1\)"),
        ({"seed": -1}, "seed must be"),
        ({"seed": 1.5}, "seed must be"),
        ({"executor": 4}, "executor must be"),
        ({"n": 1e13, "sampler": "direct"}, "memory.*all n = 1e[+]13 values"),
        ({"n": 1e100, "noise": Student(5)}, "memory.*can be binned"),
        ({"n": 1e100, "s": 1e13, "signal": "uniform"}, "memory.*all s = 1e[+]13 signals"),
        ({"n": 1e100, "slab": ebmt.Laplace(10)}, r"cannot resolve the score of Laplace\(10\)"),
    ],
    ids=str,
)
def test_an_impossible_setting_names_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        ebmt.simulate(**VALID | change)


def test_too_many_replications_to_keep_are_refused():
    with pytest.raises(ValueError, match="fewer replications"):
        replicate(100, 5, range(1000), replications=1e9)


@pytest.mark.parametrize(
    ("theta", "cause"),
    [
        ([], "one vector"),
        (3, "one vector"),
        ([[0, 1], [1, 0]], "one vector"),
        ([0, math.nan], "theta must be in"),
        (np.ma.masked_equal([0, 1], 1), "masked"),
        (np.broadcast_to(0.0, 10**14), "memory"),
    ],
    ids=range(6),
)
def test_an_impossible_theta_names_its_cause(theta, cause):
    with pytest.raises(ValueError, match=cause):
        ebmt.simulate(theta=theta)


def test_draw_takes_one_setting():
    with pytest.raises(ValueError, match="one setting"):
        draw(100, 5, [1, 2])


@pytest.mark.parametrize(
    ("law", "value", "name"),
    [
        (Normal, 0, "sd"),
        (Equicorrelated, -0.1, "rho"),
        (Autoregressive, 1, "rho"),
        (Student, 2, "df"),
    ],
)
def test_a_noise_checks_its_parameter(law, value, name):
    with pytest.raises(ValueError, match=f"{name} must be a number in"):
        law(value)
