import json
import os
import signal
import subprocess
import sys
import time

import psutil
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


MINE = """
import numpy as np
import ebmt
from ebmt.claims import Le, Result, Upper, Weight

print("loading")
steep = ebmt.Laplace(2)
mine = Result("mine", "A plain bound on ζ")


@mine.claim("ζ² ≤ C log(1/w)", w=Weight("0.01"), C=Upper("C", "{C}", "{C}"))
def bound(m, w, C):
    return Le(m.zeta(w) ** 2, -C * {log}(w))
"""


def write_mine(folder, C="3.25", log="m.log"):
    path = folder / "mine.py"
    path.write_text(MINE.format(C=C, log=log), encoding="utf-8")
    return str(path)


@pytest.mark.parametrize(("C", "status"), [("3.25", 0), ("2", 1)])
def test_a_users_file_is_checked_and_searched(tmp_path, capsys, C, status):
    path = write_mine(tmp_path, C)
    assert main(["check", path, "--json"]) == status
    assert json.loads(capsys.readouterr().out)[0]["id"] == "mine"
    assert main(["search", path, "--json"]) == 0
    assert all(2 < float(row["best"]) < 3.25 for row in json.loads(capsys.readouterr().out))


def test_a_slip_in_a_users_file_names_its_line(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["check", write_mine(tmp_path, log="np.log")])
    error = capsys.readouterr().err
    assert "mine.py, line 13" in error
    assert "write m.log(x)" in error


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "there is no file"),
        ("x = 1", "declares no result"),
        ("x = (", "SyntaxError"),
        ("1 / 0", "line 1: ZeroDivisionError"),
        ("raise SystemExit(0)", "exits before"),
    ],
)
def test_a_file_that_cannot_be_checked_exits_with_2(tmp_path, capsys, text, message):
    if text:
        (tmp_path / "mine.py").write_text(text)
    with pytest.raises(SystemExit, match="2"):
        main(["check", str(tmp_path / "mine.py")])
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("slab", ["Laplace(2)", "laplace:2", "ebmt.Laplace(a=2)", "", ":steep"])
def test_a_slab_by_name_or_from_a_file(tmp_path, capsys, slab):
    slab = slab if "2" in slab else write_mine(tmp_path) + slab
    assert main(["check", "S-13", "--slab", slab, "--json"]) == 0
    assert {c["slab"] for c in json.loads(capsys.readouterr().out)[0]["claims"]} == {"Laplace(2)"}


@pytest.mark.parametrize(
    "option", [("--workers", "-3"), ("--workers", "0"), ("--slab", "t"), ("--slab", "Laplace(-1)")]
)
def test_a_bad_option_exits_with_2(option):
    with pytest.raises(SystemExit, match="2"):
        main(["check", "S-13", *option])


def start(*arguments, **options):
    command = [sys.executable, "-m", "ebmt", "check", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def test_a_legacy_code_page_loses_nothing():
    process = start("S-13", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    out, error = process.communicate()
    assert (process.returncode, error) == (0, b"")
    assert "The size of chi" in out.decode("cp1252")
    assert b"?" not in out


def test_a_closed_pipe_is_quiet():
    with start("S-13") as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_signal_ends_the_workers_too(name, status):
    # The whole paper on the reference back end would take many minutes.
    process = start("--backend", "reference", "--workers", "2")
    try:
        parent = psutil.Process(process.pid)
        while len(parent.children()) < 3:  # two workers, and the tracker of their semaphores
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(0.5)
        process.send_signal(getattr(signal, name))
        # The pipes close only when the workers, which inherit them, have ended.
        _, error = process.communicate(timeout=60)
    finally:
        process.kill()
    assert process.returncode == status
    assert name == "SIGKILL" or error == b""
