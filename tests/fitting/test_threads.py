import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import ebmt
from ebmt.fast import threads
from tests.fitting.samples import sample


def numbers(share):
    fit = ebmt.fit(sample(300_000, share))
    return fit.w, fit.threshold(0.1), int(fit.reject(0.1, "BH").sum()), float(fit.q_values.sum())


@pytest.fixture
def thread_count(monkeypatch):
    def use(count):
        monkeypatch.setattr(threads, "thread_count", lambda: count)
        threads._pool.cache_clear()

    yield use
    threads._pool.cache_clear()


@pytest.mark.parametrize("share", [0.01, 0.3])
def test_results_do_not_depend_on_the_thread_count(share, thread_count):
    found = set()
    for count in (1, 2, 5):
        thread_count(count)
        found.add(numbers(share))
    assert len(found) == 1


def test_fits_from_several_threads():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(numbers, [0.01, 0.3] * 3)) == [numbers(0.01), numbers(0.3)] * 3


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "start", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_fits_in_other_processes(start):
    z = sample(300_000)
    fit = ebmt.fit(z)  # so the threads exist before the fork
    with multiprocessing.get_context(start).Pool(1) as pool:
        assert pool.apply_async(ebmt.fit, [z]).get(timeout=120).summary() == fit.summary()


def test_tasks_may_nest_and_their_errors_reach_the_caller(thread_count):
    thread_count(2)
    assert threads.each(lambda i: sum(threads.each(lambda j: i * j, 4)), 5) == [0, 6, 12, 18, 24]
    with pytest.raises(ZeroDivisionError):
        threads.each(lambda i: 1 / (i - 7), 20)


def test_a_fit_imports_little_and_works_while_python_is_closing():
    code = """if True:
        import atexit, sys, numpy, ebmt
        z = numpy.random.default_rng(0).normal(size=200_000)
        ebmt.fit(z).reject(0.05)
        print(*{"pandas", "matplotlib", "mpmath", "flint", "scipy.stats"} & set(sys.modules))
        atexit.register(lambda: print(ebmt.fit(z).n))
    """
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["200000"]
