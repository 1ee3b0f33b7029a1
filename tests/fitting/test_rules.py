"""The procedures against their definitions, written out plainly."""

import math

import numpy as np
import pytest
from scipy import stats

import ebmt
from ebmt.fast.table import table
from ebmt.fitting import rules
from ebmt.fitting.procedures import METHODS, PROCEDURES
from ebmt.slabs import PAPER_SLABS
from tests.benchmarks import baselines
from tests.fitting.samples import quiet_fit, sample

pytestmark = pytest.mark.filterwarnings("ignore::ebmt.DenseWarning")


def definitions(z, w, slab, level):
    z = np.asarray(z, float)
    n, ranks, p = len(z), np.arange(1, len(z) + 1), baselines.p_values(z)
    ell, q = baselines.l_values(z, w, slab), baselines.q_values(z, w, slab)
    omega = math.log(math.log(n)) / (n * ebmt.G_bar(math.sqrt(2.1 * math.log(n)), slab))
    size, ordered = np.sort(abs(z))[::-1], np.sort(p)
    ends_ties = np.r_[size[1:] < size[:-1], True]

    def largest(passing):
        return abs(z) >= size[passing][-1] if passing.any() else np.zeros(n, bool)

    def adaptive(cap):
        return ordered <= np.minimum(level * ranks * (1 - cap) / (1 + np.sum(p > cap)), cap)

    return {
        "guarded": largest(adaptive(min(level, 0.5)) & (ranks <= np.sum(q <= level))),
        "EBayesL": ell <= level,
        "EBayesq": q <= level,
        "EBayesq.0": (q <= level) & (w > omega),
        "EBayesq.hybrid": q <= level if w > omega else p <= level / n,
        "MCI": ebmt.m_value(z, w, slab) < level,
        "SC": largest((np.cumsum(np.sort(ell)) <= level * ranks) & ends_ties),
        "BH": stats.false_discovery_control(p) <= level,
        "Storey": largest(adaptive(0.5)),
        "BY": stats.false_discovery_control(p, method="by") <= level,
    }


DATA = {
    "tiny": lambda: sample(12, 0.2),
    "noise": lambda: sample(3000, 0),
    "three signals": lambda: sample(3000, 0.001, 4.5),
    "sparse": lambda: sample(3000),
    "dense": lambda: sample(3000, 0.3),
    "all signals": lambda: sample(400, 1.0),
    "rounded": lambda: sample(3000, 0.1).round(1) + 0.05,
    "long": lambda: sample(70_000, 0.05, 3),
    "long and dense": lambda: sample(70_000, 0.3),
    "long, dense and rounded": lambda: sample(70_000, 0.6).round() + 0.25,
    "long, sorted float32": lambda: np.sort(sample(70_000, 0.2).astype("f4")),
}


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
@pytest.mark.parametrize("name", DATA)
def test_each_procedure_follows_its_definition_and_its_threshold(name, slab):
    z = DATA[name]()
    fit = quiet_fit(z, slab=slab)
    for level in (1e-4, 0.05, 0.4, 0.9):
        for method, expected in definitions(z, fit.w, slab, level).items():
            if method != "MCI" or level < 0.5:
                assert np.array_equal(fit.reject(level, method), expected), (method, level)
                assert np.array_equal(abs(fit.z) >= fit.threshold(level, method), expected)
                assert np.array_equal(fit.adjusted(method) <= level, expected), (method, level)


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
@pytest.mark.parametrize("n", [300, 3000, 70_000])
def test_a_level_that_is_one_of_the_values(slab, n):
    fit = ebmt.fit(sample(n, 0.08), slab=slab)
    order = np.argsort(-abs(fit.z))
    for method, values, passes in [
        ("EBayesq", ebmt.q_value(fit.z, fit.w, slab), np.less_equal),
        ("EBayesL", fit.l_values, np.less_equal),
        ("MCI", fit.m_values, np.less),
    ]:
        chosen = values[order[np.geomspace(1, n - 1, 25).astype(int)]]
        for level in [*chosen, *np.nextafter(chosen, 0), *np.nextafter(chosen, 1)]:
            if method != "MCI" or level < 0.5:
                rejected = fit.reject(level, method)
                assert np.array_equal(rejected, passes(values, level))
                assert np.array_equal(rejected, abs(fit.z) >= fit.threshold(level, method))


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
def test_thresholds_are_the_papers(slab):
    fit = ebmt.fit(sample(3000), slab=slab)
    r = ebmt.r(fit.w, 0.1)
    assert fit.threshold(0.1, "EBayesL") == pytest.approx(ebmt.xi(r, slab), rel=1e-13)
    assert fit.threshold(0.1, "EBayesq") == pytest.approx(ebmt.chi(r, slab), rel=1e-13)
    k = fit.reject(0.1, "BH").sum()
    assert fit.threshold(0.1, "BH") == pytest.approx(stats.norm.isf(0.1 * k / 6000), rel=1e-13)


def test_the_benchmarks_baselines_reject_the_same():
    z = sample(5000)
    for slab in PAPER_SLABS:
        fit = ebmt.fit(z, slab=slab)
        assert np.array_equal(fit.reject(0.05), baselines.guarded(z, 0.05, slab))
        assert np.array_equal(fit.reject(0.05, "SC"), baselines.sun_cai(z, 0.05, slab))


@pytest.mark.parametrize("method", METHODS)
def test_ties_get_one_decision_in_any_order(method):
    z = np.r_[sample(400, 0), [7.0] * 3, [3.3, -3.3] * 15]
    for level in np.linspace(0.01, 0.45, 23):
        fit = ebmt.fit(z)
        rejected = fit.reject(level, method)
        assert len(set(rejected[-30:])) == 1
        assert np.array_equal(ebmt.fit(z[::-1]).reject(level, method)[::-1], rejected)
        if method == "SC":
            assert fit.l_values[rejected].mean() <= level


@pytest.mark.parametrize("row", [r for r in PROCEDURES if r.is_thresholding], ids=lambda r: r.name)
@pytest.mark.parametrize("share", [0.0, 0.05])
def test_a_thresholding_procedure_needs_only_the_weight(row, share):
    fit = ebmt.fit(sample(600, share))
    cut = rules.own_cut(table(fit.slab), row.codes, 0.1, fit.w, 600.0)
    assert cut == fit.threshold(0.1, row.name)


@pytest.mark.parametrize("z", [[0.1], [0.1, 50], [0.1, 5], [0.1] + [6.0] * 200])
def test_a_weight_of_one_does_not_fool_the_default(z):
    fit = quiet_fit(z)
    assert fit.w == 1
    assert not fit.adjusted("EBayesq").any()
    assert "upper end" in str(fit.summary())
    for level in (0.05, 0.5, 0.999):
        assert fit.reject(level).tolist() == [False] + [True] * (len(z) - 1)
    assert fit.reject(0.05, "EBayesq").all()
    assert fit.threshold(0.05, "EBayesq") == 0


@pytest.mark.parametrize("z", [[5.0], [0.1, 5.0]])
def test_omega_is_zero_until_log_log_n_is_positive(z):
    fit = ebmt.fit(z, w=0.01)
    for method in ("EBayesq.0", "EBayesq.hybrid"):
        assert fit.threshold(0.05, method) == fit.threshold(0.05, "EBayesq") < 5


@pytest.mark.parametrize("n", [50, 2000, 70_000])
def test_a_weight_of_zero_leaves_only_the_p_value_rules(n):
    fit = ebmt.fit(np.r_[sample(n, 0), np.inf, 9], w=0)
    assert (fit.l_values == 1).all()
    assert (fit.q_values == 1).all()
    for method in METHODS:
        rejected = fit.reject(0.01, method)
        assert rejected.sum() == (2 if method in ("BH", "Storey", "BY", "EBayesq.hybrid") else 0)
        assert np.array_equal(abs(fit.z) >= fit.threshold(0.01, method), rejected)


@pytest.mark.parametrize("level", [5, 0, 1, -0.1, math.nan, "0.05", None, True, [0.05]])
def test_a_bad_level(level):
    fit = ebmt.fit(sample(50))
    for call in (fit.reject, fit.threshold, fit.summary):
        with pytest.raises(ValueError, match=r"level must be a number in \(0, 1\)"):
            call(level)


def test_methods_by_name():
    fit = ebmt.fit(sample(500))
    with pytest.raises(ValueError, match=r"\(0, 0.5\) for MCI"):
        fit.reject(0.5, "mci")
    for method in ("holm", None, ["BH"]):
        with pytest.raises(ValueError, match=r"one of guarded, EBayesL, .*, BH"):
            fit.reject(0.05, method)
    for method in METHODS:
        assert fit.threshold(0.1, method.swapcase()) == fit.threshold(0.1, method)


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
@pytest.mark.parametrize("w", [1e-4, 0.05, 0.9])
def test_neighbouring_floats_keep_their_order(slab, w):
    # x/se gives such near ties, and a cut-off can only match values that never rise.
    steps = np.arange(-100, 100)
    z = (np.linspace(0.05, 9, 180)[:, None].view(np.int64) + steps).view(float)
    fit = quiet_fit(z, slab=slab, w=w)
    for values in (fit.l_values, fit.adjusted("EBayesq"), np.minimum(fit.m_values, 0.5)):
        assert (np.diff(values) <= 0).all()
