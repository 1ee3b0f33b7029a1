import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ebmt
from tests.fitting.samples import G, quiet_fit, sample

pytestmark = pytest.mark.filterwarnings("error::ebmt.EbmtWarning")

COMPLAINT = ebmt.DataWarning, ValueError  # the error is for a null that cannot be estimated
SE = np.random.default_rng(0).uniform(0.1, 0.5, len(G))


@pytest.mark.parametrize(
    "law",
    [
        *(stats.chi2(df) for df in (1, 2, 3, 5, 30)),
        *(stats.f(df, 40) for df in (1, 2, 3, 5, 20)),
        stats.expon(scale=1 / np.log(10)),  # of −log10 p
    ],
    ids=lambda law: f"{law.dist.name}{law.args}",
)
@pytest.mark.parametrize("null", ["standard", "empirical"])
def test_chi_square_and_f_statistics(law, null):
    with pytest.raises(COMPLAINT, match=r"(?i)chi-square.*fit_p_values"):
        ebmt.fit(law.rvs(5000, random_state=0), null=null)


@pytest.mark.parametrize(
    ("law", "least"), [(stats.chi2(2), 100), (stats.f(2, 40), 80), (stats.f(3, 40), 90)]
)
def test_a_thousand_values_are_mostly_enough(law, least):
    with pytest.warns(ebmt.DataWarning, match="Chi-square") as caught:
        list(map(ebmt.fit, law.rvs((100, 1000), random_state=0)))
    assert len(caught) >= least


def test_a_few_negative_chi_square_values_do_not_hide_the_cause():
    with pytest.warns(ebmt.DataWarning, match="Chi-square"):
        ebmt.fit(np.r_[G**2, -np.linspace(0.01, 0.08, 12)])


@pytest.mark.parametrize("se", [0.02, 0.2, 0.6, 1.5, SE])
@pytest.mark.parametrize("options", [{}, {"df": 30}, {"null": "empirical"}])
def test_odds_ratios(se, options):
    with pytest.warns(ebmt.DataWarning, match="odds ratios.*logarithm"):
        ebmt.fit(np.exp(se * G), se, **options)


def test_odds_ratios_without_their_errors():
    with pytest.warns(ebmt.DataWarning, match="odds ratios.*logarithm"):
        ebmt.fit(np.exp(0.2 * G))


@pytest.mark.parametrize("fill", [-9999, 999, -99, -999.9, -32768, 1e20, 9.96921e36])
@pytest.mark.parametrize("options", [{}, {"se": SE}, {"se": SE, "df": 4}, {"null": "empirical"}])
@pytest.mark.parametrize("count", [2, 600])
def test_a_repeated_fill_value(fill, options, count):
    x = G * options.get("se", 1)
    x[7 : 7 + count] = fill
    with pytest.raises(COMPLAINT, match=f"{count} times, first at position 7.*fill value"):
        ebmt.fit(x, **options)


@pytest.mark.parametrize("count", [1, 40_000])
def test_a_fill_value_in_a_long_array(count):
    x = sample(140_000).astype("f4")
    x[:count], x[-1] = -9999, np.inf
    with pytest.warns(ebmt.DataWarning, match=r"holds -9999 .*fill value"):
        ebmt.fit(x)


@pytest.mark.parametrize(
    "signals", [[8.2] * 30, [9] * 30, [37] * 5, [5000], [np.inf] * 3, [200, 300, 300]]
)
def test_strong_or_tied_signals_are_no_fill_values(signals):
    for se in (1, 1000):
        assert ebmt.fit(se * np.r_[G, signals], se).summary().warning is None


@pytest.mark.parametrize("more", [[-9] * 5, [-999, -999, 1500], [-9999, -9999, 9999]])
def test_a_fill_value_need_not_stand_apart(more):
    with pytest.warns(ebmt.DataWarning, match=f"holds {more[0]} {more.count(more[0])} times"):
        ebmt.fit(np.r_[sample(1000, 0.05, 8), more])


def test_a_fill_value_among_the_errors():
    with pytest.warns(ebmt.DataWarning, match="se holds 9999 3 times, first at position 0"):
        ebmt.fit(G * SE, np.r_[[9999] * 3, SE[3:]])


def test_a_whole_table():
    with pytest.warns(ebmt.DataWarning, match="column 'se'.*Pass one column"):
        ebmt.fit(ebmt.datasets.nci60())
    assert ebmt.fit(pd.DataFrame({"left": G, "right": G})).summary().warning is None


@pytest.mark.parametrize("df", [1, 2, 3])
def test_a_hundred_chi_square_values_are_mostly_enough(df):
    with pytest.warns(ebmt.DataWarning, match="(?i)chi-square") as caught:
        list(map(ebmt.fit, stats.chi2(df).rvs((200, 100), random_state=0)))
    assert len(caught) >= 170


@pytest.mark.parametrize("n", [30, 100, 300, 1000])
def test_absolute_z_scores_rarely_pass_for_chi_square(n):
    lists = (abs(sample(n, 0.1, mu, seed)) for mu in (0, 2, 3, 6) for seed in range(200))
    assert sum(quiet_fit(z)._note is not None for z in lists) < 8


@pytest.mark.parametrize("fill", [1e20, 9.969209968386869e36, -(2**31), np.finfo("f4").min])
def test_a_file_formats_fill_value_is_seen_at_once(fill):
    with pytest.warns(ebmt.DataWarning, match="once at position 1000.*fill value"):
        ebmt.fit(np.r_[G, fill])


def test_the_scores_of_rounded_p_values():
    p = np.random.default_rng(0).uniform(size=20_000).round(3)
    with pytest.warns(ebmt.DataWarning, match="infinite.*only 3.29.*fit_p_values"):
        ebmt.fit(stats.norm.isf(p / 2))
