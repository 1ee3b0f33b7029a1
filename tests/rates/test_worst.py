"""The committed least favourable vectors are in their class, and are peaks."""

import pytest

import ebmt
from ebmt.lemmas.fdr.worst import UPSILONS, Setting, settings
from ebmt.rates import least_favourable

SETTINGS = settings()


def test_another_slab_gets_a_search_of_its_own():
    papers = Setting(ebmt.Laplace(), UPSILONS[-1], 1e7, "EBayesq", 0.01)
    other = papers._replace(slab=ebmt.Laplace(1))
    assert other.fdr.low > other.fdr_at(papers.signals).high


def test_each_has_at_most_n_to_the_upsilon_signals():
    for one in SETTINGS:
        count = sum(count for count, _ in one.signals)
        assert count <= one.n ** float(one.upsilon) * (1 + 1e-12), one


# The strides share no factor with the grid's axes, so they reach every value of each.
@pytest.mark.parametrize("one", SETTINGS[::13], ids=str)
def test_no_neighbour_is_worse(one):
    assert one.gain_nearby() < 2e-3


@pytest.mark.parametrize("one", SETTINGS[11::173], ids=str)
def test_the_search_finds_it_again(one):
    rule = {"level": one.level, "method": one.method, "slab": one.slab}
    found = least_favourable(one.n, one.most, **rule)
    assert found.fdr == pytest.approx(one.fdr.value, rel=2e-3)
