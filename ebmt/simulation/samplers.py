"""The two samplers. Each draws the noise of one block, then judges it for any signal and slab."""

import math
from concurrent.futures import CancelledError
from functools import cached_property
from threading import Event

import numpy as np

from ebmt.fast.functions import m_tilde
from ebmt.fast.table import table
from ebmt.fitting import rules, score
from ebmt.simulation import bins
from ebmt.simulation.decide import (
    FALSE,
    MISSED,
    TRUE,
    Entries,
    Job,
    bulk_sums,
    decide_binned,
    decide_direct,
)
from ebmt.simulation.settings import METHODS, SINGLE_SIGNALS_UP_TO, Population, Settings
from ebmt.slabs import PAPER_SLABS, Slab

_NOISE, _MEANS, _SIGNAL_NOISE, _SIGNAL_COUNTS = range(4)  # a block's random streams


def _decreasing(x: np.ndarray) -> np.ndarray:
    """Return each row's |x| in decreasing order."""
    z = np.copysign(x, -1.0)
    z.sort(axis=1)
    return np.negative(z, out=z)


def _poles(z: np.ndarray, slab: Slab) -> np.ndarray:
    poles = np.empty(z.shape)
    score.tail_terms(table(slab), z.reshape(-1), poles.reshape(-1))
    return poles


class _Block:
    """What the samplers share. A last, partial block is drawn whole, so that runs nest."""

    def __init__(self, settings: Settings, population: Population, block: int) -> None:
        self.settings, self.population, self.block = settings, population, block
        self.rows = population.block
        methods = np.array([METHODS.index(method) for method in settings.method])
        self.job = Job(population.n, settings.w or math.nan, np.array(settings.level), methods)

    def stream(self, purpose: int) -> np.random.Generator:
        return self.population.stream(self.settings.seed, self.block, purpose)

    @cached_property
    def _uniform(self) -> np.ndarray:
        return 2 * (1 - self.stream(_MEANS).random((self.rows, int(self.population.s))))

    def means(self, signal: str, mu: float) -> float | np.ndarray:
        """Return the means of the signals: μ, or a row of uniform draws per replication."""
        return mu if signal == "constant" else mu * self._uniform


class Direct(_Block):
    """Draws all n values. The signals take the first s places."""

    @cached_property
    def noise(self) -> np.ndarray:
        """A row of noise per replication."""
        return self.population.noise.draw(self.stream(_NOISE), self.rows, int(self.population.n))

    @cached_property
    def _nulls(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        z = _decreasing(self.noise[:, int(self.population.s) :])
        sums = np.zeros((self.rows, score.POWERS))
        bulk_sums(z, sums)
        return z, sums, np.arange(self.population.n + 1)

    def decide(self, signal: str, mu: float, out: np.ndarray) -> None:
        """Fill out[slab, outcome, level, method, replication]."""
        nulls, sums, steps = self._nulls
        z = _decreasing(self.noise[:, : int(self.population.s)] + self.means(signal, mu))
        for slab, part in zip(self.settings.slab, out, strict=True):
            decide_direct(table(slab), self.job, nulls, sums.copy(), z, steps, part)


class Binned(_Block):
    """Draws the largest nulls one by one and the others as counts: see `ebmt.simulation.bins`."""

    @cached_property
    def _nulls(self) -> tuple[list[Entries], np.ndarray]:
        """The null entries for each slab, and how many nulls have p > 1/2."""
        n, s, _, _ = self.population
        w, rows, rng = self.settings.w, self.rows, self.stream(_NOISE)
        # A fixed weight expects n·w·m̃(w) signals, whatever s is, and sets thresholds to match.
        expected = 0.0 if w is None else max(n * w * m_tilde(w, slab) for slab in PAPER_SLABS)
        key = n - s, max(s, float(expected))
        grid = bins.null_bins(*key)
        counts = bins.multinomial(rng, n - s, np.diff(grid.edges, prepend=0.0), rows)
        # Rows differ in their number of single values, so the short ones end in empty entries.
        single = np.arange(counts[:, 0].max()) < counts[:, :1]
        shares = np.where(single, 1 - rng.random(single.shape), 1.0)
        shares.sort(axis=1)
        z = bins.z_of(grid.edges[0] * shares)

        def joined(first: np.ndarray, rest: np.ndarray) -> np.ndarray:
            return np.hstack([first, np.broadcast_to(rest, (rows, len(grid.z)))])

        beyond_half = np.clip((grid.edges[1:] - 0.5) / grid.widths, 0, 1)
        large_p = (counts[:, 1:] * beyond_half).sum(axis=1) + (single & (z < rules.MEDIAN)).sum(1)
        shared = joined(z, grid.z), joined(single, counts[:, 1:])
        return [
            Entries(*shared, joined(_poles(z, slab), bins.null_poles(*key, slab)))
            for slab in self.settings.slab
        ], large_p

    @cached_property
    def _noise(self) -> np.ndarray:
        return self.stream(_SIGNAL_NOISE).standard_normal((self.rows, int(self.population.s)))

    @cached_property
    def _noise_counts(self) -> np.ndarray:
        s = self.population.s
        return bins.multinomial(self.stream(_SIGNAL_COUNTS), s, bins.noise_bins(s)[1], self.rows)

    def _signals(self, signal: str, mu: float) -> tuple[np.ndarray, np.ndarray]:
        """Return |z|, in one row if all replications share it, and the counts."""
        if signal == "constant" and self.population.s > SINGLE_SIGNALS_UP_TO:
            z = np.abs(mu + bins.noise_bins(self.population.s)[0])
            order = np.argsort(-z, kind="stable")
            return z[None, order], self._noise_counts.take(order, axis=1)
        z = _decreasing(self._noise + self.means(signal, mu))
        return z, np.ones(z.shape)

    def decide(self, signal: str, mu: float, out: np.ndarray) -> None:
        """Fill out[slab, outcome, level, method, replication]."""
        nulls, large_p = self._nulls
        z, counts = self._signals(signal, mu)
        large_p = large_p + (counts * (z < rules.MEDIAN)).sum(axis=1)
        copies = self.rows // len(z)
        for slab, entries, part in zip(self.settings.slab, nulls, out, strict=True):
            signals = Entries(z.repeat(copies, 0), counts, _poles(z, slab).repeat(copies, 0))
            decide_binned(table(slab), self.job, entries, signals, large_p, part)


def outcomes(
    settings: Settings, population: Population, block: int, stop: Event | None
) -> np.ndarray:
    """Return a block's out[outcome, signal, mu, slab, level, method, replication]."""
    sampler = (Binned if population.binned else Direct)(settings, population, block)
    rows = min(population.block, settings.replications - block * population.block)
    out = np.empty((*settings.shape[:3], 4, *settings.shape[3:], rows))
    for i, signal in enumerate(settings.signal):
        for j, mu in enumerate(settings.mu):
            if stop is not None and stop.is_set():
                raise CancelledError
            sampler.decide(signal, mu, out[i, j])
    out = np.moveaxis(out, 3, 0)
    # A mean of 0 is no signal: to reject it is a false discovery, which hindsight avoids.
    zero = np.array(settings.mu) == 0
    errs = np.array(settings.method)[:, None] != "hindsight"
    out[FALSE][:, zero] = (out[FALSE][:, zero] + out[TRUE][:, zero]) * errs
    out[TRUE][:, zero] = out[MISSED][:, zero] = 0
    return out
