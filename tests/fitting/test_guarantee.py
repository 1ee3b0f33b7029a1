"""The default's FDR: under a common factor, and that its check can fail from either side."""

import pytest

import ebmt
from ebmt.claims.cases import judge_cases
from ebmt.lemmas import guarded
from ebmt.simulation import Equicorrelated


@pytest.mark.parametrize(("rho", "s", "mu"), [(0.5, 50, 3), (0.8, 5, 4), (0.95, 0, 0)])
def test_the_default_stays_near_the_level_under_a_common_factor(rho, s, mu):
    study = {"noise": Equicorrelated(rho), "replications": 10_000, "seed": 1}
    ours, storey = ebmt.simulate(500, s, mu, 0.05, ["guarded", "Storey"], **study).itertuples()
    assert ours.fdr - 2 * ours.fdr_se < 0.05 < storey.fdr - 4 * storey.fdr_se


@pytest.mark.parametrize(("factor", "claim"), [(0.5, "attained"), (1.5, "near_level")])
def test_the_check_fails_for_a_procedure_at_another_level(monkeypatch, factor, claim):
    honest = guarded.study

    def study(designs, levels, *rest):
        found = honest(designs, [factor * level for level in levels], *rest)
        return found.assign(level=(found.level / factor).round(9))

    monkeypatch.setattr(guarded, "study", study)
    monkeypatch.setattr(guarded, "_DESIGNS", guarded._DESIGNS[:1])
    monkeypatch.setattr(guarded, "guarded_study", guarded.guarded_study.__wrapped__)
    assert judge_cases(getattr(guarded, claim), ebmt.QuasiCauchy()).status == "fails"
