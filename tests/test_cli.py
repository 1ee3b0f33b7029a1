import json
import subprocess
import sys

import pytest

from ebmt import lemmas
from ebmt.claims import Le, Span
from ebmt.cli import main


def test_json_has_the_documented_form():
    command = [sys.executable, "-m", "ebmt", "check", "s11", "S-12", "--json", "--workers", "2"]
    out = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not out.stderr
    first, second = json.loads(out.stdout)
    assert (first["id"], first["printed"], second["id"]) == ("S-11", "holds", "S-12")
    claim = first["claims"][0]
    assert (claim["slab"], claim["status"], claim["evidence"]) == (
        "quasi-Cauchy",
        "holds",
        "sampled",
    )
    assert claim["margin"] > 0
    assert {"name", "expected", "domain", "worst"} <= set(claim)


def test_an_unexpected_verdict_exits_with_1(monkeypatch, capsys):
    result = lemmas.find("S-11")
    monkeypatch.setattr(result, "claims", [])
    result.claim("x ≤ 1", x=Span(0, 2))(lambda x: Le(x, 1))
    assert main(["check", "S-11"]) == 1
    assert "FAILS (expected: holds)" in capsys.readouterr().out


def test_an_unknown_id_lists_the_near_ones(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["check", "S-111"])
    assert "the nearest are S-11" in capsys.readouterr().err


def test_search_finds_values_bolder_than_the_committed(capsys):
    assert main(["search", "S-12", "--json"]) == 0
    onsets = [row for row in json.loads(capsys.readouterr().out) if row["witness"] == "ω₀"]
    assert onsets
    assert all(float(row["best"]) >= float(row["committed"]) for row in onsets)
