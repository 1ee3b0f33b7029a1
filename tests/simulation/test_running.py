"""Seeds, executors, progress and interruption."""

import io
import multiprocessing
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from pandas.testing import assert_frame_equal

import ebmt
from ebmt.simulation import Autoregressive, Normal, replicate, running
from ebmt.slabs import PAPER_SLABS

GRID = {
    "n": [30_000, 1e40],
    "s": [10, 12_000],
    "mu": [3, 13],
    "level": [0.05, 0.2],
    "method": ["guarded", "SC", "hindsight"],
    "replications": 50,
    "slab": PAPER_SLABS,
    "signal": ["constant", "uniform"],
    "seed": 1,
}


@pytest.fixture(scope="module")
def expected():
    return ebmt.simulate(**GRID)


def assert_identical(one, other):
    assert_frame_equal(one.reset_index(drop=True), other.reset_index(drop=True), check_exact=True)


@pytest.mark.parametrize(("threads", "task"), [(1, 1), (5, 1), (3, 1e12)])
def test_threads_and_chunks_change_no_digit(expected, monkeypatch, threads, task):
    monkeypatch.setattr(running, "thread_count", lambda: threads)
    monkeypatch.setattr(running, "_TASK", task)
    assert_identical(ebmt.simulate(**GRID), expected)


def test_processes_change_no_digit(expected):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        assert_identical(ebmt.simulate(**GRID, executor=executor), expected)


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def test_dask_changes_no_digit(expected, client):
    assert_identical(ebmt.simulate(**GRID, executor=client.get_executor()), expected)
    done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(done.values()) >= 4


def test_dask_takes_a_slab_that_is_a_lambda(client):
    slab = ebmt.CustomSlab(lambda m, x: -m.log1p(x * x), kappa=2)
    study = {"n": [2000, 1e9], "s": 50, "mu": 6, "replications": 40, "slab": slab, "seed": 1}
    assert_identical(ebmt.simulate(**study, executor=client.get_executor()), ebmt.simulate(**study))


def test_dask_repeats_an_interrupted_run_at_once(client, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    study = {"n": 5000, "s": 50, "mu": 3, "replications": 2000, "seed": 1}
    for _ in range(3):
        with monkeypatch.context() as patch:
            patch.setattr(running, "wait", interrupt)
            with pytest.raises(KeyboardInterrupt):
                ebmt.simulate(**study, executor=client.get_executor())
        again = ebmt.simulate(**study, executor=client.get_executor())
    assert_identical(again, ebmt.simulate(**study))


@pytest.mark.parametrize("row", [0, 41, 77, 111, 150, 191])
def test_a_cell_does_not_depend_on_the_others(expected, row):
    cell = expected.iloc[row]
    alone = ebmt.simulate(
        *cell[["n", "s", "mu", "level", "method"]],
        replications=50,
        slab={str(slab): slab for slab in PAPER_SLABS}[cell.slab],
        signal=cell.signal,
        seed=1,
    )
    rates = ["fdr", "fdr_se", "fnr", "fnr_se"]
    assert list(alone.iloc[0][rates]) == list(cell[rates])


@pytest.mark.parametrize("n", [10_000, 1e30])
def test_a_longer_run_starts_with_a_shorter_one(n):
    short, long = (replicate(n, 20, 20, replications=count, seed=2) for count in (40, 70))
    assert_identical(short, long[:40])
    assert long.w.nunique() == 70


def test_a_run_without_a_seed_is_fresh_and_can_be_repeated():
    setting = {"n": 200, "s": 20, "mu": 3, "noise": [Normal(), Autoregressive(0.5)]}
    first, second = ebmt.simulate(**setting), ebmt.simulate(**setting)
    assert not first.equals(second)
    assert_identical(ebmt.simulate(**setting, seed=first.attrs["seed"]), first)


class Stalled(Executor):
    """Runs nothing. The wait for its first result ends in Ctrl-C."""

    def __init__(self):
        self.futures = []

    def submit(self, *_):
        self.futures.append(Future())
        if len(self.futures) == 1:
            self.futures[0].set_exception(KeyboardInterrupt())
        return self.futures[-1]


def test_the_queue_is_bounded_and_cancelled_on_an_interrupt():
    executor = Stalled()
    with pytest.raises(KeyboardInterrupt):
        ebmt.simulate(10_000, 10, 3, replications=1e9, executor=executor)
    assert 1 < len(executor.futures) <= 256
    assert all(future.cancelled() for future in executor.futures[1:])


def test_the_executor_is_left_open():
    with ThreadPoolExecutor(1) as executor:
        ebmt.simulate(100, 10, 3, executor=executor)
        assert executor.submit(int).result() == 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize(
    "study",
    ["1e4, 10, 3, replications=1e9", "1e100, 1e50, range(20, 100_000), method='SC'"],
    ids=["many blocks", "blocks of many minutes"],
)
def test_ctrl_c_ends_an_endless_run(study):
    code = (
        "import signal, sys, ebmt; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "assert not {'pandas', 'tqdm'} & set(sys.modules); "
        f"ebmt.simulate({study}, progress=True)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as child:
        try:
            shown = b""
            while shown.count(b"replications/s") < 2 and (byte := child.stderr.read(1)):
                shown += byte
            child.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in child.communicate(timeout=60)[1]
        finally:
            child.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGTERM")
def test_sigterm_leaves_no_workers():
    code = (
        "import ebmt; from concurrent.futures import ProcessPoolExecutor as Pool; "
        "ebmt.simulate(1e4, 10, 3, replications=1e9, progress=True, executor=Pool(2))"
    )
    options = {"stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", code], **options) as child:
        try:
            shown = b""
            while not re.search(rb"\| [1-9]\d*/", shown) and (byte := child.stderr.read(1)):
                shown += byte
            child.terminate()
            child.communicate(timeout=60)  # the workers hold the pipe open while they live
        except BaseException:
            os.killpg(child.pid, signal.SIGKILL)
            raise
    assert child.returncode == 128 + signal.SIGTERM


@pytest.mark.parametrize(
    ("place", "progress", "shown"),
    [
        ({"terminal"}, None, True),
        ({"notebook"}, None, True),
        (set(), None, False),
        (set(), True, True),
        ({"terminal"}, False, False),
    ],
)
def test_progress_is_shown_only_to_a_person(monkeypatch, place, progress, shown):
    stderr = io.StringIO()
    stderr.isatty = lambda: "terminal" in place
    monkeypatch.setattr(sys, "stderr", stderr)
    monkeypatch.setattr(running, "_DELAY", 0)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    if "notebook" in place:
        monkeypatch.setitem(sys.modules, "ipykernel", sys)
    ebmt.simulate(100, 10, 3, replications=20, progress=progress)
    assert ("/20" in stderr.getvalue()) == shown
