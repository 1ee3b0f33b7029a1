"""What lets a page's check and figures follow its slabs."""

import math

import matplotlib.pyplot as plt
import pytest

from ebmt import Laplace, QuasiCauchy
from ebmt.report import verify
from ebmt.report.figures import closed_form, models, slab_panels, y_limits
from ebmt.slabs import PAPER_SLABS


@pytest.fixture(autouse=True)
def _no_trace():
    with plt.rc_context():
        yield
    plt.close("all")


@pytest.mark.parametrize("count", [1, 3])
def test_each_slab_has_a_panel(count):
    slabs = [Laplace(a + 1) for a in range(count)]
    assert [ax.get_title("left") for _, ax in slab_panels(slabs)] == list(map(str, slabs))


@pytest.mark.parametrize("slabs", [[], Laplace(2), ["laplace"]])
def test_slabs_are_a_list_of_slabs(slabs):
    with pytest.raises(ValueError, match="must be"):
        models(slabs)


def test_a_closed_form_is_for_its_family_alone():
    assert closed_form(Laplace(2), 7, lambda a: a**2) == 4
    assert closed_form(QuasiCauchy(), 7, lambda a: a**2) == 7
    assert math.isnan(closed_form(object(), 7, lambda a: a**2))


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_limits_widen_for_any_panel_that_shares_them(scale):
    (_, left), (_, right) = slab_panels(sharey=True)
    left.set_yscale(scale)
    left.plot([2, 50])
    y_limits(left, 1, 10, holding=2)
    assert left.get_ylim() == (1, 10)
    y_limits(left, 1, 10)
    right.plot([2, 3])
    y_limits(right, 1, 10)
    low, high = right.get_ylim()
    assert low == 1
    assert 50 < high < 65


def test_a_list_of_slabs_gives_one_report():
    slabs = [Laplace(2), Laplace(1)]
    report = verify("S-8", slabs)
    names = [claim.name for claim in report.result.claims]
    assert [(v.name, v.slab) for v in report.verdicts] == [
        (name, str(slab)) for name in names for slab in slabs
    ]
    assert report.constants().header == ["Claim", "Laplace(2)", "Laplace(1)"]
    assert report.witnesses(names[-1], slabs[-1]) == report.verdicts[-1].witnesses
    with pytest.raises(ValueError, match="not judged"):
        report.witnesses(names[-1], QuasiCauchy())


def test_the_papers_slabs_are_the_default():
    assert repr(verify("S-9", list(PAPER_SLABS))) == repr(verify("S-9"))


def test_a_report_leaves_out_a_slab_that_the_result_is_not_about():
    assert {v.slab for v in verify("R1", [QuasiCauchy(), Laplace(2)]).verdicts} == {"Laplace(2)"}
    with pytest.raises(ValueError, match="not for quasi-Cauchy"):
        verify("R1", [QuasiCauchy()])
    with pytest.raises(ValueError, match="at least one"):
        verify("R1", [])
