"""The public calls: averages over replications, the replications themselves, and their data."""

import math
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import closing
from threading import Event
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ebmt.arguments import is_list, whole
from ebmt.simulation import running, samplers
from ebmt.simulation.decide import Outcomes
from ebmt.simulation.feasible import require_feasible
from ebmt.simulation.noise import STANDARD, Noise
from ebmt.simulation.settings import Population, Settings, checked
from ebmt.slabs import CAUCHY, Slab

if TYPE_CHECKING:
    import pandas as pd

Numbers = float | Iterable[float]


class _Rate(NamedTuple):
    """The FDP, or the FNP, of every cell over some replications."""

    replications: int
    mean: np.ndarray
    squares: np.ndarray  # about the mean

    @classmethod
    def of(cls, proportions: np.ndarray) -> "_Rate":
        mean = proportions.mean(axis=1)
        return cls(proportions.shape[1], mean, np.square(proportions - mean[:, None]).sum(axis=1))

    def joined(self, other: "_Rate") -> "_Rate":
        count, gap = self.replications + other.replications, other.mean - self.mean
        part = other.replications / count
        squares = self.squares + other.squares + gap * gap * (self.replications * part)
        return _Rate(count, self.mean + gap * part, squares)

    @property
    def standard_error(self) -> np.ndarray:
        return np.sqrt(self.squares / (self.replications * (self.replications - 1) or math.nan))


def _fdp(out: Outcomes) -> np.ndarray:
    return out.false / np.maximum(out.false + out.true, 1)


def _fnp(out: Outcomes) -> np.ndarray:
    return out.missed / np.maximum(out.missed + out.true, 1)


def _rates(
    settings: Settings, population: Population, block: int, stop: Event | None
) -> dict[str, _Rate]:
    out = samplers.outcomes(settings, population, block, stop)
    return {"fdr": _Rate.of(_fdp(out)), "fnr": _Rate.of(_fnp(out))}


def _frame(settings: Settings, columns: dict[str, Any], repeats: int = 1) -> "pd.DataFrame":
    """Return `columns` beside the settings of their rows; a cell has `repeats` rows."""
    import pandas as pd

    groups: tuple[Any, ...] = settings.populations, settings.scenarios, settings.decisions
    indices = np.indices([len(group) for group in groups]).reshape(3, -1).repeat(repeats, axis=1)
    count = np.int64 if max(population.n for population in settings.populations) <= 2**53 else float
    numbers = {"n": count, "s": count, "mu": float, "level": float}

    def column(name: str) -> np.ndarray:
        group, index = next(
            pair for pair in zip(groups, indices, strict=True) if name in pair[0][0]._fields
        )
        values = [getattr(record, name) for record in group]
        if name in numbers:
            return np.array(values, numbers[name])[index]
        return np.array([str(value) for value in values], object)[index]

    names = ["n", "s", *["mu"] * (settings.theta is None), "level", "method", *settings.labels]
    results = {name: np.ravel(values) for name, values in columns.items()}
    frame = pd.DataFrame({name: column(name) for name in names} | results)
    frame.attrs["seed"] = settings.seed
    return frame


def simulate(
    n: Numbers | None = None,
    s: Numbers | None = None,
    mu: Numbers | None = None,
    level: Numbers = 0.05,
    method: str | Iterable[str] = "guarded",
    replications: int = 1000,
    *,
    theta: ArrayLike | None = None,
    slab: Slab | Iterable[Slab] = CAUCHY,
    signal: str | Iterable[str] = "constant",
    noise: Noise | Iterable[Noise] = STANDARD,
    w: float | None = None,
    sampler: str = "auto",
    seed: int | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> "pd.DataFrame":
    """Estimate the FDR and FNR of procedures by Monte Carlo, on a grid of settings.

    The first five arguments, `slab`, `signal` and `noise` each take one value or a list. One draw
    of the noise serves every μ, level, method, slab and signal, so one call is far cheaper than
    many, and its cells are paired.

    Parameters
    ----------
    n : int or float
        The number of hypotheses, up to 1e100.
    s : int or float
        The number of signals, from 0 to n.
    mu : float
        The mean of a signal. At 0 there is no signal, and every discovery is false.
    level : float
        In (0, 1), and below 1/2 for MCI.
    method : str
        A method of :func:`ebmt.fit`, or "hindsight": the threshold on ``|z|`` with the least
        FDP + FNP in each replication. That one knows the truth and ignores the level.
    replications : int
        The number of data sets in each cell, up to 1e9.
    theta : array_like, optional
        Your own vector of means, in standard errors, with 0 for each null. It takes the place of
        `n`, `s`, `mu` and `signal`, and the result then has no column mu.
    slab : Slab
        The slab that the procedures use. It must be fixed: no rate is estimated.
    signal : {"constant", "uniform"}
        Every signal is μ, or each is drawn afresh from the uniform law between 0 and 2μ.
    noise : Normal, Equicorrelated, Autoregressive or Student
        From :mod:`ebmt.simulation`. The default is independent N(0, 1).
    w : float, optional
        A fixed weight, such as ``ebmt.w_star(n, s)``, in place of ŵ.
    sampler : {"auto", "direct", "binned"}
        "direct" draws every value. "binned" draws the 512 or so largest nulls, and the others as
        counts in bins that span 0.2% in rank; more than 10,000 constant signals go in bins of
        width 1/512. Its cost does not grow with n, and it needs the default noise. "auto" uses it
        where it can, above n = 50,000.
    seed : int, optional
        Fixes the numbers of each cell, whatever the threads, the executor and the other cells.
        The seed that was used is kept in the result's ``attrs["seed"]``.
    executor : concurrent.futures.Executor, optional
        Where to run. The default is a thread per core, or NUMBA_NUM_THREADS of them.
    progress : bool, optional
        Whether to show a progress bar. By default a long run does, in a terminal or a notebook.

    Returns
    -------
    pandas.DataFrame
        A row per combination, with the columns n, s, mu, level, method, fdr, fdr_se, fnr and
        fnr_se, and also slab, signal or noise where that was a list. The standard errors are NaN
        for a single replication.

    Raises
    ------
    ValueError
        If a setting is impossible, a list has over 100,000 values or the grid over a million
        cells, or the run cannot fit in memory.

    Examples
    --------
    >>> import ebmt
    >>> table = ebmt.simulate(n=1e4, s=100, mu=8, level=0.1, method=["EBayesq", "SC"], seed=1)
    >>> table[["method", "fdr", "fnr"]].round(2)
        method   fdr  fnr
    0  EBayesq  0.10  0.0
    1       SC  0.19  0.0
    """
    settings = checked(
        n=n, s=s, mu=mu, theta=theta, level=level, method=method, replications=replications,
        slab=slab, signal=signal, noise=noise, w=w, sampler=sampler, seed=seed,
    )  # fmt: skip
    require_feasible(settings, executor, bytes_per_cell=300)
    totals: dict[str, dict[int, _Rate]] = {"fdr": {}, "fnr": {}}
    with closing(running.results(_rates, settings, executor, progress)) as parts:
        for i, part in parts:
            for name, total in totals.items():
                total[i] = total[i].joined(part[name]) if i in total else part[name]
    columns = {}
    for name, total in totals.items():
        columns[name] = [rate.mean for rate in total.values()]
        columns[f"{name}_se"] = [rate.standard_error for rate in total.values()]
    return _frame(settings, columns)


def replicate(
    n: Numbers | None = None,
    s: Numbers | None = None,
    mu: Numbers | None = None,
    level: Numbers = 0.05,
    method: str | Iterable[str] = "guarded",
    replications: int = 1000,
    *,
    theta: ArrayLike | None = None,
    slab: Slab | Iterable[Slab] = CAUCHY,
    signal: str | Iterable[str] = "constant",
    noise: Noise | Iterable[Noise] = STANDARD,
    w: float | None = None,
    sampler: str = "auto",
    seed: int | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> "pd.DataFrame":
    """Return the outcome of each replication that :func:`ebmt.simulate` averages.

    It takes the same arguments. With the same seed, a longer run starts with a shorter one.

    Returns
    -------
    pandas.DataFrame
        A row per combination and replication. After the settings come the columns replication,
        w (ŵ, or the fixed weight), false_discoveries, true_discoveries, fdp and fnp. The counts
        are floats, since they may pass 2^63.

    Examples
    --------
    >>> from ebmt.simulation import replicate
    >>> runs = replicate(n=1e100, s=20, mu=30, method="EBayesq", replications=100, seed=1)
    >>> bool((runs.true_discoveries == 20).all() and runs.w.between(1e-98, 1e-97).all())
    True
    """
    settings = checked(
        n=n, s=s, mu=mu, theta=theta, level=level, method=method, replications=replications,
        slab=slab, signal=signal, noise=noise, w=w, sampler=sampler, seed=seed,
    )  # fmt: skip
    require_feasible(settings, executor, bytes_per_cell=300.0 * settings.replications)
    blocks: list[list[Outcomes]] = [[] for _ in settings.populations]
    with closing(running.results(samplers.outcomes, settings, executor, progress)) as parts:
        for i, part in parts:
            blocks[i].append(part)
    out = Outcomes._make(
        np.block([[getattr(part, name) for part in own] for own in blocks])
        for name in Outcomes._fields
    )
    columns = {
        "replication": np.broadcast_to(np.arange(settings.replications), out.w.shape),
        "w": out.w,
        "false_discoveries": out.false,
        "true_discoveries": out.true,
        "fdp": _fdp(out),
        "fnp": _fnp(out),
    }
    return _frame(settings, columns, repeats=settings.replications)


def draw(
    n: float | None = None,
    s: float | None = None,
    mu: float | None = None,
    replication: int = 0,
    *,
    theta: ArrayLike | None = None,
    signal: str = "constant",
    noise: Noise = STANDARD,
    seed: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the data that the direct sampler uses for one replication of one setting.

    The arguments are those of :func:`ebmt.simulate`; replications count from 0.

    Returns
    -------
    x, theta : numpy.ndarray
        The n observations and their means. The signals come first, unless `theta` placed them.

    Examples
    --------
    >>> from ebmt.simulation import draw
    >>> x, theta = draw(n=5, s=2, mu=4, seed=1)
    >>> theta
    array([4., 4., 0., 0., 0.])
    """
    if any(map(is_list, (n, s, mu, signal, noise))):
        raise ValueError("draw takes one setting: n, s, mu, signal and noise cannot be lists")
    settings = checked(
        n=n, s=s, mu=mu, theta=theta, level=0.05, method="BH", replications=1, slab=CAUCHY,
        signal=signal, noise=noise, w=None, sampler="direct", seed=seed,
    )  # fmt: skip
    settings.require_room(1)
    (population,) = settings.populations
    block, row = divmod(int(whole("replication", replication, "[0, 1e9)")), population.block)
    sampler = samplers.Direct(settings, population, block)
    means = np.zeros_like(sampler.noise)
    means[:, sampler.places] = sampler.means(settings.signal[0], settings.mu[0])
    return sampler.noise[row] + means[row], means[row].copy()
