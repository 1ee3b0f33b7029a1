"""The cache of compiled kernels, on a copy of the package that the tests edit and damage."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ebmt

# log_Phi_bar's loop is cached for arrays.py, and calls a kernel of normal.py.
PROGRAM = """
import ebmt
from ebmt.fast import arrays, normal, table
print(arrays.apply(normal.log_Phi_bar, table.table(ebmt.QuasiCauchy()), -1.0))
print(sum(arrays._loop(normal.log_Phi_bar)[0].stats.cache_hits.values()))
"""
TRUE = -0.1727537790234499


def run(folder, program=PROGRAM, **environment):
    settings = os.environ | {"PYTHONPATH": str(folder), "NUMBA_CACHE_DIR": "", **environment}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=folder, env=settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return [float(word) for word in done.stdout.split()]


@pytest.fixture
def copy(tmp_path):
    skip = shutil.ignore_patterns("__pycache__", "*.csv")
    shutil.copytree(Path(ebmt.__file__).parent, tmp_path / "ebmt", ignore=skip)
    return tmp_path


def test_an_upgrade_of_a_callee_replaces_the_cached_caller(copy):
    assert run(copy) == pytest.approx([TRUE, 0])
    assert run(copy) == pytest.approx([TRUE, 1])
    files = len(list(copy.rglob("*.nb?")))
    source = copy / "ebmt/fast/normal.py"
    before = source.stat()
    source.write_text(source.read_text("utf-8").replace("return tail if", "return 0.0 if"), "utf-8")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run(copy) == [0, 0]
    assert len(list(copy.rglob("*.nb?"))) == files


def test_a_damaged_cache_costs_one_compilation(copy):
    run(copy)
    for suffix in ("nbc", "nbi"):
        for file in copy.rglob(f"*.{suffix}"):
            file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
        assert run(copy) == pytest.approx([TRUE, 0])
    assert run(copy) == pytest.approx([TRUE, 1])


def test_a_full_disk_costs_a_compilation(copy):
    pytest.importorskip("resource")
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert run(copy, full + PROGRAM, PYTHONDONTWRITEBYTECODE="1") == pytest.approx([TRUE, 0])
    assert not list(copy.rglob("*.nbc"))


EVERYTHING = """
import ebmt, numpy as np
x = np.r_[np.random.default_rng(0).normal(size=300), 0, 4, -6, 50, np.inf]
values = []
for slab in ebmt.QuasiCauchy(), ebmt.Laplace(), ebmt.CustomSlab(lambda m, x: -m.log1p(x * x), 2):
    fit = ebmt.fit(x, slab=slab)
    values += [fit.w, *fit.summary().discoveries.values(), *fit.to_frame(0.05).iloc[-3]]
    values += [ebmt.chi(1e-9, slab), ebmt.m1(2, 1e-200, slab), ebmt.l_value(1e200, 0, slab)]
values += [ebmt.fit(x[:-1], df=5).posterior_mean[-2], ebmt.log_m_value(3, 1)]
values += [ebmt.simulate(n, 5, 6, replications=3, seed=0)["fnr"].sum() for n in (200, 1e9)]
print(*map(float, values))
"""


def test_kernels_give_the_same_results_without_the_compiler(capsys):
    exec(EVERYTHING, {})
    compiled = [float(word) for word in capsys.readouterr().out.split()]
    root = Path(ebmt.__file__).parents[1]
    assert run(root, EVERYTHING, NUMBA_DISABLE_JIT="1") == pytest.approx(compiled, rel=1e-9)
