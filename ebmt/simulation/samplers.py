"""The two samplers. Each draws the noise of one block, then judges it for any signal and slab."""

import itertools
import math
from collections.abc import Sequence
from concurrent.futures import CancelledError
from functools import cache, cached_property
from threading import Event
from typing import NamedTuple

import numpy as np

from ebmt.fast.functions import m_tilde
from ebmt.fast.table import table
from ebmt.fitting import score
from ebmt.fitting.procedures import CODES, DEFAULT, Procedure, procedure
from ebmt.fitting.scan import z_of_p
from ebmt.simulation import bins
from ebmt.simulation.decide import (
    Drawn,
    Entries,
    Job,
    Outcomes,
    beyond,
    bulk_sums,
    count_below,
    decide_binned,
    decide_direct,
)
from ebmt.simulation.settings import HINDSIGHT, SINGLE_SIGNALS_UP_TO, Decision, Population, Settings
from ebmt.slabs import PAPER_SLABS, Slab

_NOISE, _MEANS, _SIGNAL_NOISE, _SIGNAL_COUNTS = range(4)  # a block's random streams
_FLOOR = 2.0  # on sparse data most decisions end above this |z|, so the rest need no sorting


def _decreasing(x: np.ndarray) -> np.ndarray:
    """Return each row's |x| in decreasing order."""
    z = np.copysign(x, -1.0, order="C")
    z.sort(axis=1)
    return np.negative(z, out=z)


def _poles(z: np.ndarray, slab: Slab) -> np.ndarray:
    poles = np.empty(z.shape)
    score.tail_terms(table(slab), z.reshape(-1), poles.reshape(-1))
    return poles


def _procedure(decision: Decision) -> Procedure:
    return DEFAULT if decision.method == HINDSIGHT else procedure(decision.method)


def job_for(n: float, w: float | None, decisions: Sequence[Decision]) -> Job:
    """Return the decisions as kernels take them."""
    rows = [(_procedure(decision), decision.level) for decision in decisions]
    return Job(
        n=n,
        w=w or math.nan,
        levels=np.array([level for _, level in rows]),
        codes=np.array([row.codes.item() for row, _ in rows], CODES),
        hindsight=np.array([decision.method == HINDSIGHT for decision in decisions]),
        cuts=np.array([z_of_p(row.largest_p(level)) for row, level in rows]),
    )


class _BinnedNulls(NamedTuple):
    """A row per replication."""

    entries: Entries
    large_p: np.ndarray  # per decision, how many have a p-value above its λ


class _Block:
    """What the samplers share. A last, partial block is drawn whole, so that runs nest."""

    def __init__(self, settings: Settings, population: Population, block: int) -> None:
        self.settings, self.population, self.block = settings, population, block
        self.rows = population.block
        self.job = job_for(population.n, settings.w, settings.decisions)

    def stream(self, purpose: int) -> np.random.Generator:
        return self.population.stream(self.settings.seed, self.block, purpose)

    @cached_property
    def _uniform(self) -> np.ndarray:
        return 2 * (1 - self.stream(_MEANS).random((self.rows, int(self.population.s))))

    def means(self, signal: str, mu: float) -> float | np.ndarray:
        """Return the signals' means: μ, the user's own, or uniform draws for each replication."""
        if self.settings.theta is not None:
            return self.settings.theta.means
        return mu if signal == "constant" else mu * self._uniform


class Direct(_Block):
    """Draws all n values. The signals take the first s places, unless θ is the user's own."""

    @cached_property
    def noise(self) -> np.ndarray:
        """A row of noise per replication."""
        return self.population.noise.draw(self.stream(_NOISE), self.rows, int(self.population.n))

    @property
    def places(self) -> slice | np.ndarray:
        """Where the signals stand."""
        theta = self.settings.theta
        return slice(int(self.population.s)) if theta is None else theta.places

    @cached_property
    def _signals_first(self) -> np.ndarray:
        if self.settings.theta is None:
            return self.noise
        nulls = np.delete(self.noise, self.places, axis=1)
        return np.ascontiguousarray(np.hstack([self.noise[:, self.places], nulls]))

    @cached_property
    def _largest_nulls(self) -> Drawn:
        noise, s = self._signals_first, int(self.population.s)
        below = {cut: count_below(noise, s, cut) for cut in set(self.job.cuts)}
        large_p = np.stack([below[cut] for cut in self.job.cuts], axis=1)
        return Drawn(_decreasing(beyond(noise, s, _FLOOR)), _FLOOR, bulk_sums(noise, s), large_p)

    @cached_property
    def _all_nulls(self) -> Drawn:
        z = _decreasing(self._signals_first[:, int(self.population.s) :])
        return self._largest_nulls._replace(z=z, floor=-1.0)

    @cached_property
    def _steps(self) -> np.ndarray:
        return np.arange(self.population.n + 1)

    def decide(self, signal: str, mu: float, parts: Sequence[Outcomes]) -> None:
        """Fill the outcomes of each slab."""
        z = _decreasing(self.noise[:, self.places] + self.means(signal, mu))
        for slab, out in zip(self.settings.slab, parts, strict=True):
            if not decide_direct(table(slab), self.job, self._largest_nulls, z, self._steps, out):
                decide_direct(table(slab), self.job, self._all_nulls, z, self._steps, out)


class Binned(_Block):
    """Draws the largest nulls one by one and the others as counts: see `ebmt.simulation.bins`."""

    def _discoveries(self, slab: Slab) -> float:
        """Return about how many discoveries the fine bins must cover."""
        n, w = self.population.n, self.settings.w
        if w is None:
            return self.population.s
        # A fixed weight expects n·w·m̃(w) signals, whatever s is, and sets thresholds to match.
        # Slabs that expect no more than the paper's get the same bins, and so the same nulls.
        scale = max(float(m_tilde(w, each)) for each in {slab, *PAPER_SLABS})
        return max(self.population.s, n * w * scale)

    def _draw_nulls(self, discoveries: float, slabs: list[Slab]) -> dict[Slab, _BinnedNulls]:
        count, rows, rng = self.population.n - self.population.s, self.rows, self.stream(_NOISE)
        grid = bins.null_bins(count, discoveries)
        counts = bins.multinomial(rng, count, np.diff(grid.edges, prepend=0.0), rows)
        # Rows differ in their number of single values, so the short ones end in empty entries.
        single = np.arange(counts[:, 0].max()) < counts[:, :1]
        p_values = grid.edges[0] * np.where(single, 1 - rng.random(single.shape), 1.0)
        p_values.sort(axis=1)
        z = bins.z_of(p_values)

        def joined(first: np.ndarray, rest: np.ndarray) -> np.ndarray:
            return np.hstack([first, np.broadcast_to(rest, (rows, len(grid.z)))])

        @cache
        def above(bound: float) -> np.ndarray:
            beyond = np.clip((grid.edges[1:] - bound) / grid.widths, 0, 1)
            return (counts[:, 1:] * beyond).sum(axis=1) + (single & (p_values > bound)).sum(axis=1)

        decisions = self.settings.decisions
        large_p = np.stack([above(_procedure(d).largest_p(d.level)) for d in decisions], axis=1)
        shared = joined(z, grid.z), joined(single, counts[:, 1:])
        poles = (
            joined(_poles(z, slab), bins.null_poles(count, discoveries, slab)) for slab in slabs
        )
        return {
            slab: _BinnedNulls(Entries(*shared, own), large_p)
            for slab, own in zip(slabs, poles, strict=True)
        }

    @cached_property
    def _nulls(self) -> dict[Slab, _BinnedNulls]:
        sizes = {slab: self._discoveries(slab) for slab in self.settings.slab}
        nulls: dict[Slab, _BinnedNulls] = {}
        for size in set(sizes.values()):
            nulls |= self._draw_nulls(size, [slab for slab in sizes if sizes[slab] == size])
        return nulls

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

    def decide(self, signal: str, mu: float, parts: Sequence[Outcomes]) -> None:
        """Fill the outcomes of each slab."""
        z, counts = self._signals(signal, mu)
        copies = self.rows // len(z)
        for slab, out in zip(self.settings.slab, parts, strict=True):
            nulls = self._nulls[slab]
            signals = Entries(z.repeat(copies, 0), counts, _poles(z, slab).repeat(copies, 0))
            decide_binned(table(slab), self.job, nulls.entries, signals, nulls.large_p, out)


def _without_signals(out: Outcomes, hindsight: np.ndarray) -> None:
    """Count signals at 0 as nulls: to reject one is a false discovery, which hindsight avoids."""
    out.false[:] = (out.false + out.true) * ~hindsight[:, None]
    out.true[:] = out.missed[:] = 0


def outcomes(
    settings: Settings, population: Population, block: int, stop: Event | None
) -> Outcomes:
    """Return the outcomes of a population's cells, for one block of replications."""
    sampler = (Binned if population.binned else Direct)(settings, population, block)
    columns = min(population.block, settings.replications - block * population.block)
    out = Outcomes(*(np.empty((settings.cells, columns)) for _ in Outcomes._fields))
    rows = len(settings.decisions)
    scenarios = (
        Outcomes(*(field[start : start + rows] for field in out))
        for start in range(0, settings.cells, rows)
    )
    for signal, mu in itertools.product(settings.signal, settings.mu):
        if stop is not None and stop.is_set():
            raise CancelledError
        parts = list(itertools.islice(scenarios, len(settings.slab)))
        sampler.decide(signal, mu, parts)
        if mu == 0:
            for part in parts:
                _without_signals(part, sampler.job.hindsight)
    return out
