"""The checked settings of a study, and its split into populations and blocks of replications."""

import itertools
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ebmt.arguments import choice, is_list, listed, real, require_memory, unwrapped, whole
from ebmt.fitting import rules
from ebmt.simulation.noise import STANDARD, Noise
from ebmt.slabs import Slab, require_slab

METHODS = (*rules.METHODS, "hindsight")
SIGNALS = ("constant", "uniform")
SAMPLERS = ("auto", "direct", "binned")

DIRECT_UP_TO = 50_000  # the n above which the binned sampler is much the faster
SINGLE_SIGNALS_UP_TO = 10_000  # the s above which constant signals are binned too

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


@dataclass(frozen=True)
class Settings:
    """A grid of cells. `labels` names the optional axes that were given as lists."""

    populations: tuple[Population, ...]
    signal: tuple[str, ...]
    mu: tuple[float, ...]
    slab: tuple[Slab, ...]
    level: tuple[float, ...]
    method: tuple[str, ...]
    replications: int
    w: float | None
    seed: int
    labels: tuple[str, ...]

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one population's cells."""
        return tuple(map(len, (self.signal, self.mu, self.slab, self.level, self.method)))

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
            elif "uniform" in self.signal:
                cause = "only constant signals can be binned"
                require_memory(copies * s, f"all s = {s:g} signals are drawn; {cause}")


def _noise(noise: object) -> Noise:
    if not isinstance(noise, Noise):
        raise ValueError(
            "noise must be Normal(sd), Equicorrelated(rho), Autoregressive(rho) or Student(df), "
            f"from ebmt.simulation; got {noise!r:.60}"
        )
    return noise


def _seed(seed: Any) -> int:
    if seed is not None and (isinstance(seed, bool) or not isinstance(seed, Integral) or seed < 0):
        raise ValueError(f"seed must be None or an integer, 0 or more; got {seed!r:.60}")
    return int(np.random.SeedSequence().entropy if seed is None else seed)  # type: ignore[arg-type]


def _population(n: float, s: float, noise: Noise, sampler: str) -> Population:
    if s > n:
        raise ValueError(f"s must be at most n; got s = {s:.15g} with n = {n:.15g}")
    if sampler == "binned" and noise != STANDARD:
        raise ValueError(f"sampler='binned' needs independent N(0, 1) noise; got {noise}")
    pays = sampler == "auto" and n > DIRECT_UP_TO and noise == STANDARD
    return Population(n, s + 0.0, noise, pays or sampler == "binned")


def checked(
    *,
    n: Any,
    s: Any,
    mu: Any,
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
    sizes = itertools.product(
        listed("n", n, lambda value: whole("n", value, "[1, 1e100]")),
        listed("s", s, lambda value: whole("s", value, "[0, 1e100]")),
        listed("noise", noise, _noise),
    )
    optional = {"slab": slab, "signal": signal, "noise": noise}
    settings = Settings(
        populations=tuple(_population(*size, sampler) for size in sizes),
        signal=listed("signal", signal, lambda value: choice("signal", value, SIGNALS)),
        mu=listed("mu", mu, lambda value: real("mu", value, "[-1e100, 1e100]")),
        slab=listed("slab", slab, require_slab),
        level=listed("level", level, lambda value: real("level", value, "(0, 1)")),
        method=listed("method", method, lambda value: choice("method", value, METHODS)),
        replications=int(whole("replications", replications, "[1, 1e15]")),
        w=None if w is None else real("w", w, "[1e-300, 1]"),
        seed=_seed(unwrapped(seed)),
        labels=tuple(name for name, value in optional.items() if is_list(value)),
    )
    if "MCI" in settings.method and max(settings.level) >= 0.5:
        raise ValueError(f"level must be in (0, 0.5) for MCI; got {max(settings.level)}")
    return settings
