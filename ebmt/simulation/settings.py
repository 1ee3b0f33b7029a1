"""The checked settings of a study, and its split into populations and blocks of replications."""

import itertools
import math
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ebmt.arguments import (
    choice,
    is_list,
    listed,
    real,
    require_memory,
    shown,
    unwrapped,
    whole,
    within,
)
from ebmt.fast.table import table
from ebmt.fitting import procedures
from ebmt.simulation.noise import STANDARD, Noise
from ebmt.slabs import Slab, require_slab

HINDSIGHT = "hindsight"
METHODS = (*procedures.METHODS, HINDSIGHT)
SIGNALS = ("constant", "uniform")
SAMPLERS = ("auto", "direct", "binned")

DIRECT_UP_TO = 50_000  # the n above which the binned sampler is much the faster
SINGLE_SIGNALS_UP_TO = 10_000  # the s above which constant signals are binned too

MOST_CELLS = 1_000_000
REPLICATIONS = "[1, 1e9]"  # at the upper end a standard error is below 2e-5

_MEANS = "[-1e100, 1e100]"
_BYTES_PER_VALUE = 64


class Population(NamedTuple):
    """What one draw of the noise depends on. It serves every signal, slab, level and method."""

    n: float
    s: float
    noise: Noise
    binned: bool

    @property
    def block(self) -> int:
        """How many replications share a random stream. Work is only ever split between blocks."""
        return int(min(32 if self.binned else 256, max(1, 2**18 // self.size)))

    @property
    def size(self) -> float:
        """Roughly how many values, or bins, one replication holds."""
        return min(max(self.s, 2000), 2**15) if self.binned else self.n

    def stream(self, seed: int, block: int, purpose: int) -> np.random.Generator:
        """Return a generator that depends on nothing else in the study."""
        key = np.array([self.n, self.s, block, purpose], "<f8").view("<u4").tolist()
        return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=key)))


class Signals(NamedTuple):
    """The means that are not 0 in a user's own θ, and where they stand in it."""

    places: np.ndarray
    means: np.ndarray


class Scenario(NamedTuple):
    """What the estimate ŵ depends on, within a population."""

    signal: str
    mu: float  # NaN for a user's own θ
    slab: Slab


class Decision(NamedTuple):
    """What is done with a fit."""

    level: float
    method: str


@dataclass(frozen=True)
class Settings:
    """A grid of cells: each population, with each scenario, with each decision, in that order."""

    populations: tuple[Population, ...]
    signal: tuple[str, ...]
    mu: tuple[float, ...]
    slab: tuple[Slab, ...]
    decisions: tuple[Decision, ...]
    theta: Signals | None
    replications: int
    w: float | None
    seed: int
    labels: tuple[str, ...]  # the optional arguments that were given as lists

    @property
    def scenarios(self) -> list[Scenario]:
        """Every signal and μ, each with every slab."""
        return [Scenario(*each) for each in itertools.product(self.signal, self.mu, self.slab)]

    @property
    def fits(self) -> int:
        """The number of scenarios."""
        return len(self.signal) * len(self.mu) * len(self.slab)

    @property
    def cells(self) -> int:
        """The number of cells of one population."""
        return self.fits * len(self.decisions)

    def blocks(self, population: Population) -> range:
        """Return the numbers of a population's blocks."""
        return range(-(-self.replications // population.block))

    def require_room(self, workers: int) -> None:
        """Refuse a study if this many blocks at a time cannot fit in memory."""
        for population in self.populations:
            n, s, _, binned = population
            copies = population.block * min(workers, len(self.blocks(population)))
            copies *= _BYTES_PER_VALUE
            if not binned:
                cause = "only independent N(0, 1) noise can be binned, with sampler='auto'"
                require_memory(copies * n, f"all n = {n:g} values are drawn; {cause}")
            elif set(self.signal) != {"constant"}:
                cause = "only constant signals can be binned"
                require_memory(copies * s, f"all s = {s:g} signals are drawn; {cause}")


def _noise(noise: object) -> Noise:
    if not isinstance(noise, Noise):
        raise ValueError(
            "noise must be Normal(sd), Equicorrelated(rho), Autoregressive(rho) or Student(df), "
            f"from ebmt.simulation; got {shown(noise)}"
        )
    return noise


def _seed(seed: Any) -> int:
    if seed is not None and (isinstance(seed, bool) or not isinstance(seed, Integral) or seed < 0):
        raise ValueError(f"seed must be None or an integer, 0 or more; got {shown(seed)}")
    return int(np.random.SeedSequence().entropy if seed is None else seed)  # type: ignore[arg-type]


def _population(n: float, s: float, noise: Noise, sampler: str) -> Population:
    if s > n:
        raise ValueError(f"s must be at most n; got s = {s:.15g} with n = {n:.15g}")
    if sampler == "binned" and noise != STANDARD:
        raise ValueError(f"sampler='binned' needs independent N(0, 1) noise; got {noise}")
    pays = sampler == "auto" and n > DIRECT_UP_TO and noise == STANDARD
    return Population(n, s + 0.0, noise, pays or sampler == "binned")


def _slab(slab: Any) -> Slab:
    table(require_slab(slab))  # a slab that the kernels cannot take fails here, not in a worker
    return slab


def _theta(theta: Any, n: Any, s: Any, mu: Any, signal: Any) -> tuple[int, Signals]:
    """Return the length of a user's own θ, and its signals."""
    if any(other is not None for other in (n, s, mu)) or is_list(signal) or signal != "constant":
        raise ValueError("theta sets all the means, so leave out n, s, mu and signal")
    means = within("theta", theta, _MEANS)
    if means.ndim != 1 or not means.size:
        raise ValueError(f"theta must be one vector, with a mean per test; got shape {means.shape}")
    if np.ma.is_masked(theta):
        raise ValueError("theta has masked entries: fill them, with 0 for a null, or drop them")
    places = np.flatnonzero(means)
    return len(means), Signals(places, means[places])


def checked(
    *,
    n: Any,
    s: Any,
    mu: Any,
    theta: Any,
    level: Any,
    method: Any,
    replications: Any,
    slab: Any,
    signal: Any,
    noise: Any,
    w: Any,
    sampler: Any,
    seed: Any,
) -> Settings:
    """Turn the arguments of `simulate` into settings, or raise a ValueError."""
    sampler = choice("sampler", sampler, SAMPLERS)
    own: Signals | None = None
    mus: tuple[float, ...]
    signals: tuple[str, ...]
    if theta is not None:
        n, own = _theta(theta, n, s, mu, signal)
        s, mus, signals = len(own.means), (math.nan,), ("own",)
    elif n is None or s is None or mu is None:
        raise ValueError("give n, s and mu, or a vector of means as theta")
    else:
        mus = listed("mu", mu, lambda value: real("mu", value, _MEANS))
        signals = listed("signal", signal, lambda value: choice("signal", value, SIGNALS))
    ns = listed("n", n, lambda value: whole("n", value, "[1, 1e100]"))
    ss = listed("s", s, lambda value: whole("s", value, "[0, 1e100]"))
    noises, slabs = listed("noise", noise, _noise), listed("slab", slab, _slab)
    levels = listed("level", level, lambda value: real("level", value, "(0, 1)"))
    methods = listed("method", method, lambda value: choice("method", value, METHODS))
    cells = math.prod(map(len, (ns, ss, noises, signals, mus, slabs, levels, methods)))
    if cells > MOST_CELLS:
        raise ValueError(f"the grid has {cells:,} cells; one call takes at most {MOST_CELLS:,}")
    for name in set(methods) - {HINDSIGHT}:
        procedures.procedure(name).level(max(levels))
    optional = {"slab": slab, "signal": signal, "noise": noise}
    return Settings(
        populations=tuple(
            _population(*size, sampler) for size in itertools.product(ns, ss, noises)
        ),
        signal=signals,
        mu=mus,
        slab=slabs,
        decisions=tuple(Decision(*each) for each in itertools.product(levels, methods)),
        theta=own,
        replications=int(whole("replications", replications, REPLICATIONS)),
        w=None if w is None else real("w", w, "[1e-300, 1]"),
        seed=_seed(unwrapped(seed)),
        labels=tuple(name for name, value in optional.items() if is_list(value)),
    )
