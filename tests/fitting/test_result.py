import copy
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import ebmt
from ebmt.fitting.procedures import METHODS
from ebmt.slabs import CAUCHY, LAPLACE, PAPER_SLABS
from tests.fitting.samples import SMALL, quiet_fit, sample

EXPECTED = json.loads((Path(__file__).parents[1] / "data" / "expected.json").read_text())


@pytest.mark.parametrize("name", ["nci60", "khan"])
@pytest.mark.parametrize(("key", "slab"), [("quasi-cauchy", CAUCHY), ("laplace", LAPLACE)])
def test_real_data_against_other_software(name, key, slab):
    genes, expected = getattr(ebmt.datasets, name)(), EXPECTED[name][key]
    fit = quiet_fit(genes["estimate"], genes["se"], df=genes["df"], slab=slab)
    assert fit.n == EXPECTED[name]["n"]
    assert np.allclose(fit.z, genes["z"], rtol=1e-13, atol=1e-14)
    assert fit.w == pytest.approx(expected["w"], rel=1e-13)
    assert fit.w == pytest.approx(expected["w_ebayesthresh"], rel=1e-8)
    for level in ("0.05", "0.1"):
        found = fit.summary(float(level)).discoveries
        assert found["BH"] == EXPECTED[name]["bh"][level]
        for method in ("EBayesL", "EBayesq", "SC"):
            assert found[method] == expected[method][level]
    fixed = quiet_fit(genes["z"].to_numpy(), slab=slab, w=expected["w_ebayesthresh"])
    for row in expected["rows"]:
        i = row["index"]
        assert fixed.posterior_mean[i] == pytest.approx(row["posterior_mean"], abs=1e-13)
        assert fixed.posterior_median[i] == pytest.approx(row["posterior_median"], abs=1e-8)


@pytest.mark.parametrize("slab", [*PAPER_SLABS, ebmt.Laplace(1e-3), ebmt.Laplace(20)], ids=str)
@pytest.mark.parametrize("w", [0, 1e-300, 1e-9, 0.3, 1 - 1e-12, 1])
def test_values_agree_with_their_logarithms(slab, w):
    z = np.r_[np.linspace(-60, 60, 1201), 1e-9, np.nextafter(3, 4), 1e300, np.inf]
    fit = quiet_fit(z, slab=slab, w=w)
    for values, logs, function in [
        (fit.l_values, fit.log_l_values, ebmt.l_value),
        (fit.adjusted("EBayesq"), ebmt.log_q_value(z, w, slab), ebmt.q_value),
        (fit.lfsr, ebmt.log_m_value(z, w, slab), ebmt.m_value),
    ]:
        assert np.allclose(values, np.exp(logs), rtol=1e-12, atol=1e-307)
        # The vectorised loop and the scalar kernel, which the rules use, agree to the bit.
        assert np.array_equal(values, function(z, w, slab))
        assert np.array_equal(values, function(z, np.full(len(z), w), slab))


def test_logarithms_rank_hits_past_underflow():
    fit = ebmt.fit([*sample(50, 0), 6, 50, -60, 1e4])
    assert not fit.q_values[-3:].any()
    assert (np.diff(fit.log_q_values[-4:]) < 0).all()
    assert (np.diff(fit.log_l_values[-4:]) < 0).all()


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
def test_mci_rejects_where_the_credible_interval_excludes_zero(slab):
    fit = ebmt.fit(sample(500, 0.08), slab=slab)
    excludes = (fit.posterior_quantile(0.1) > 0) | (fit.posterior_quantile(0.9) < 0)
    assert excludes.any()
    assert np.array_equal(fit.reject(0.1, "MCI"), excludes)
    for p in (0, 1, np.nan, [0.1, 0.9]):
        with pytest.raises(ValueError, match=r"p must be a number in \(0, 1\)"):
            fit.posterior_quantile(p)


@pytest.mark.filterwarnings("ignore::ebmt.DenseWarning")
def test_results_cannot_corrupt_the_fit():
    for x in (SMALL, pd.Series(SMALL), np.ma.array(SMALL, mask=[1, 0, 0, 0, 0, 0])):
        fit = ebmt.fit(x)
        before = fit.to_frame(0.05)
        for name in ("z", "q_values", "posterior_mean"):
            result = getattr(fit, name)
            with pytest.raises(ValueError, match="read-only"):
                result[1] = 9
            with pytest.raises(ValueError, match="WRITEABLE"):
                np.asarray(result).flags.writeable = True
            with pytest.raises(AttributeError):
                setattr(fit, name, 0)
        rejected, frame = fit.reject(0.05), fit.to_frame()
        rejected[:], frame.iloc[:], frame.index.name = True, 0, "changed"
        pd.testing.assert_frame_equal(fit.to_frame(0.05), before)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda fit: pickle.loads(pickle.dumps(fit))])
def test_a_fit_can_be_copied_and_pickled(clone):
    fit = ebmt.fit(pd.Series(sample(2000)), 1.01, df=50, slab=LAPLACE)
    size, frame = len(pickle.dumps(fit)), fit.to_frame(0.1, "SC")
    assert len(pickle.dumps(fit)) == size
    assert clone(fit).to_frame(0.1, "SC").equals(frame)
    assert clone(fit).summary() == fit.summary()


def test_a_pickle_holds_little_but_the_data():
    assert len(pickle.dumps(ebmt.fit(SMALL))) < 3000


def test_a_prior_on_x_in_the_summary_plot_and_pickle():
    se = np.linspace(0.5, 2, 2000)
    fit = pickle.loads(pickle.dumps(ebmt.fit(sample(2000) * se, se, prior_on="x")))
    assert "varies with se" in str(fit.summary())
    assert fit.one_sided("less").summary().discoveries["guarded"] > 0
    assert fit.plot(Figure().subplots()).lines


def test_a_windows_console_can_print_a_fit():
    code = "import ebmt; f = ebmt.fit(ebmt.datasets.khan()['z']); f.l_values; print(f, f.summary())"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert b"too dense" in done.stdout
    assert b"DenseWarning" in done.stderr
    assert b"\\u" not in done.stderr


def test_a_fit_can_be_shown_without_compiling():
    code = f"import ebmt; f = ebmt.fit({SMALL}); print(f.summary(), f.to_frame(0.05).reject.sum())"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    shown = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert shown == f"{ebmt.fit(SMALL).summary()} 1\n"


def test_the_frame():
    fit = ebmt.fit(np.reshape(SMALL, (2, 3)))
    frame = fit.to_frame(0.05)
    assert list(frame) == [
        "z", "l_value", "q_value", "lfsr", "posterior_mean", "posterior_median", "reject",
    ]  # fmt: skip
    assert frame.index[frame["reject"]].tolist() == [(1, 2)]
    assert np.array_equal(frame["q_value"], fit.q_values.ravel())


def test_the_summary():
    fit = ebmt.fit(np.r_[sample(3000), np.nan], nan_policy="omit")
    summary = fit.summary(0.1)
    assert summary.discoveries == {method: fit.reject(0.1, method).sum() for method in METHODS}
    for text in (str(summary), summary._repr_html_()):
        assert "3,000 values (1 left out)" in text
        assert f"prior weight w = {fit.w:.4g}" in text
        assert f"{fit.threshold(0.1, 'SC'):.3f}" in text
    assert "MCI" not in fit.summary(0.5).discoveries
    assert "fixed" in repr(ebmt.fit(SMALL, w=0.1))
    assert "|z| &lt; 2" in quiet_fit(sample(999, 0) + 1).summary()._repr_html_()


def test_the_plot_takes_and_returns_axes():
    fit = ebmt.fit(np.r_[sample(3000), np.nan, np.inf], nan_policy="omit")
    one, pair = Figure().subplots(), Figure().subplots(1, 2)
    assert fit.plot(one, level=0.1, method="sc") is one
    lines = {line.get_label(): line for line in one.lines}
    assert lines["SC at 0.1"].get_xdata()[0] == fit.threshold(0.1, "SC")
    assert "1 beyond" in one.get_xlabel()
    assert fit.plot(pair) is pair
    assert pair[1].lines
    with pytest.raises(ValueError, match="ax must be"):
        fit.plot(0.05)


@pytest.mark.parametrize(("z", "w"), [([0.0], None), ([np.inf, 1e308], None), (SMALL, 0)])
def test_the_plot_of_degenerate_data(z, w):
    axes = ebmt.fit(z, w=w).plot(Figure().subplots(1, 2))
    assert np.isfinite([ax.axis() for ax in axes]).all()


def test_a_new_figure_has_two_wide_panels():
    axes = ebmt.fit(sample(3000)).plot()
    axes[0].figure.draw_without_rendering()
    plt.close(axes[0].figure)
    assert [ax.get_position().width > 0.35 for ax in axes] == [True, True]
