import warnings

import numpy as np
import pytest
from scipy import stats

import ebmt
from tests.fitting.samples import quiet_fit, sample

pytestmark = pytest.mark.filterwarnings("error::ebmt.EbmtWarning")

FAULTS = {
    "p-values": (lambda z: 2 * stats.norm.sf(abs(z)), "p-values.*fit_p_values"),
    "narrow": (lambda z: 0.6 * z, "narrower.*se="),
    "wide": (lambda z: 2 * z, "wider.*se="),
    "very wide": (lambda z: np.r_[1000 * z, 1], "wider"),
    "shifted up": (lambda z: z + 1, "centred.*positive.*median.*empirical"),
    "shifted down": (lambda z: z - 1, "centred.*negative"),
    "padded": (lambda z: np.r_[z, 0 * z], "exactly zero.*masked_equal"),
    "a little padded": (lambda z: np.r_[z, 0 * z[::10]], "exactly zero"),
    "thresholded": (lambda z: z * (abs(z) > 2), "exactly zero"),
    "filtered": (lambda z: z[abs(z) > 1.96], "filtered.*all the tests"),
    "filtered at 0.1": (lambda z: z[abs(z) > 1.645], "filtered"),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("n", [500, 70_000])
def test_a_fault_gets_one_warning_with_its_cause_and_remedy(fault, n):
    spoil, message = FAULTS[fault]
    with pytest.warns(ebmt.DataWarning, match=message) as caught:
        fit = ebmt.fit(spoil(sample(n)))
    assert f"{caught[0].message} {fit} {fit.summary()}".isascii()  # for any console
    assert [warning.filename for warning in caught] == [__file__]


SOUND = {
    "a little wide": lambda z: 1.15 * z,
    "a little narrow": lambda z: 0.9 * z,
    "a little shifted": lambda z: z + 0.2,
    "without signs": abs,
    "rounded": lambda z: z.round(1),
    "rounded to halves": lambda z: (2 * z).round() / 2,
    "rounded to integers": np.round,
    "dense at 3": lambda z: z + 3 * (np.arange(len(z)) % 5 < 2) * (-1) ** np.arange(len(z)),
    "half signals": lambda z: z + 4 * (np.arange(len(z)) % 2),
}


@pytest.mark.parametrize("kind", SOUND)
def test_no_warning_for_a_small_departure_however_large_the_sample(kind):
    assert ebmt.fit(SOUND[kind](sample(200_000))).summary().warning is None


@pytest.mark.parametrize(("spread", "word"), [(1.25, "wider"), (1.4, "wider"), (0.8, "narrower")])
@pytest.mark.parametrize("share", [0, 0.05])
def test_a_spread_a_quarter_off_is_seen_among_4000_values(spread, word, share):
    notes = [quiet_fit(spread * sample(4000, share, seed=i)).summary().warning for i in range(100)]
    assert sum(word in (note or "") for note in notes) >= 95


def rounded_estimates(z):
    se = np.random.default_rng(0).lognormal(-3, 0.5, len(z))
    return (z * se).round(2), se


FORMS = {
    "z": lambda z: [z],
    "rounded": lambda z: [z.round(1)],
    "without signs": lambda z: [abs(z)],
    "rounded, without signs": lambda z: [abs(z).round(1)],
    "rounded estimates": rounded_estimates,
}


@pytest.mark.parametrize("n", [1, 2, 4, 6, 7, 10, 15, 20, 30, 100, 1000])
@pytest.mark.parametrize(
    ("share", "mu", "form"),
    [(0.1, 1, "z"), (0.1, 5, "z"), (0.1, 4, "without signs"), *((0, 0, form) for form in FORMS)],
)
def test_false_alarms_are_under_one_per_cent(n, share, mu, form):
    z = np.random.default_rng(n).standard_normal((2000, n))
    z[:, : round(share * n)] += mu
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for row in z:
            ebmt.fit(*FORMS[form](row))
    assert stats.beta.ppf(0.95, len(caught) + 1, len(z) - len(caught)) < 0.01


def test_padding_is_seen_among_rounded_estimates():
    x, se = rounded_estimates(sample(3000))
    x[:600], x[600:700] = 0, np.nan
    with pytest.warns(ebmt.DataWarning, match="exactly zero"):
        ebmt.fit(x, se, nan_policy="omit")


@pytest.mark.parametrize("p", [[1e-4, 0.03, 0.2, 0.4, 0.5, 0.7, 0.9], np.linspace(0.1, 1, 20)])
def test_a_short_list_of_p_values_is_seen(p):
    with pytest.warns(ebmt.DataWarning, match="p-values"):
        ebmt.fit(p)


def test_a_filtered_list_is_fine_with_a_weight_from_the_whole():
    z = sample(3000)
    whole, hits = ebmt.fit(z), abs(z) > 3
    part = ebmt.fit(z[hits], w=whole.w)
    assert np.array_equal(part.adjusted("EBayesq"), whole.adjusted("EBayesq")[hits])


def test_the_real_data():
    assert ebmt.fit(ebmt.datasets.nci60()["z"]).summary().warning is None
    with pytest.warns(ebmt.DataWarning, match="wider"):  # its standard deviation is 1.9
        ebmt.fit(ebmt.datasets.khan()["z"])


@pytest.mark.parametrize(
    "method", ["EBayesL", "EBayesq", "EBayesq.0", "EBayesq.hybrid", "MCI", "SC"]
)
def test_the_papers_procedures_warn_on_dense_data(method):
    dense = ebmt.fit(sample(2000, 0.3))
    for call in (dense.reject, dense.threshold, dense.to_frame):
        with pytest.warns(ebmt.DenseWarning, match=f"too dense for {method}.*guarded") as caught:
            call(0.05, method)
        assert [warning.filename for warning in caught] == [__file__]
    assert ebmt.fit(sample(2000, 0.05)).reject(0.05, method).any()


def test_the_default_and_bh_do_not_warn_on_dense_data():
    dense = ebmt.fit(sample(2000, 0.3))
    assert dense.reject(0.05).sum() >= dense.reject(0.05, "BH").sum() > 0
    assert "too dense" in str(dense.summary())
