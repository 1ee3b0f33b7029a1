"""From a block of samples to their outcomes: ŵ by `fitting.score`, decisions by `fitting.rules`.

Nulls and signals come apart, each as rows of decreasing |z|. An entry is one value for the direct
sampler, and stands for `counts` equal values for the binned one.
"""

import math
from typing import NamedTuple

import numpy as np

from ebmt.fast.jit import inlined, kernel
from ebmt.fast.picking import positions
from ebmt.fast.table import BULK, Table
from ebmt.fitting import rules, score
from ebmt.fitting.procedures import Test


class Job(NamedTuple):
    """What to do with each sample. The arrays have an entry per decision: a level and a method."""

    n: float
    w: float  # NaN unless the weight is fixed
    levels: np.ndarray
    codes: np.ndarray  # of the procedure
    hindsight: np.ndarray  # whether the best threshold takes the procedure's place
    cuts: np.ndarray  # the |z| below which a p-value is above the procedure's λ


class Outcomes(NamedTuple):
    """Arrays with a row per cell and a column per replication."""

    w: np.ndarray
    false: np.ndarray  # nulls that are rejected
    true: np.ndarray  # signals that are rejected
    missed: np.ndarray  # signals that are not


class Drawn(NamedTuple):
    """The nulls of the direct sampler, a row per replication."""

    z: np.ndarray  # every |z| above the floor, decreasing, and then zeros
    floor: float  # at most BULK, and negative if nothing is left out
    sums: np.ndarray  # of the bulk
    large_p: np.ndarray  # per decision, how many have a p-value above its λ


class Entries(NamedTuple):
    """A row of entries per replication, with their 1/β."""

    z: np.ndarray
    counts: np.ndarray
    poles: np.ndarray


class _Sample(NamedTuple):
    """One merged sample. Counts are kept apart, since a difference would cancel at n = 1e100."""

    top: np.ndarray  # every entry's |z|, decreasing
    places: np.ndarray  # of the signal entries in `top`
    ranks: np.ndarray  # [i]: the values in top[: i + 1]
    false: np.ndarray  # [i]: the values in the first i null entries
    true: np.ndarray  # [j]: the values in the first j signal entries
    missed: np.ndarray  # [j]: those in the other signal entries


@kernel
def _merge(nulls: np.ndarray, signals: np.ndarray, top: np.ndarray, places: np.ndarray) -> None:
    i = 0
    for j in range(len(signals)):
        while i < len(nulls) and nulls[i] > signals[j]:
            top[i + j] = nulls[i]
            i += 1
        top[i + j], places[j] = signals[j], i + j
    rest, room = nulls[i:], top[i + len(signals) :]
    for k in range(len(rest)):
        room[k] = rest[k]


@inlined
def _above(values: np.ndarray, bound: float, sign: float) -> int:
    """Return how many values lead with sign·value > sign·bound."""
    start, stop = 0, len(values)
    while start < stop:
        middle = (start + stop) // 2
        if sign * values[middle] > sign * bound:
            start = middle + 1
        else:
            stop = middle
    return start


@kernel
def _hindsight(x: _Sample) -> int:
    """Return the k with the least FDP + FNP. Going on past a signal only adds nulls."""
    best, k = 1.0, 0
    for j in range(1, len(x.places) + 1):
        if x.true[j] > x.true[j - 1]:
            false = x.false[x.places[j - 1] + 1 - j]
            risk = false / (false + x.true[j]) + x.missed[j] / x.missed[0]
            if risk < best:
                best, k = risk, x.places[j - 1] + 1
    return k


@inlined
def _reaching(z: np.ndarray, cut: float) -> int:
    """Return how many of the decreasing |z| are at least `cut`."""
    return _above(z, np.nextafter(cut, -1.0), 1.0)


@kernel
def _decide(
    p: Table,
    job: Job,
    w: float,
    large_p: np.ndarray,
    x: _Sample,
    poles: np.ndarray,
    out: Outcomes,
    replication: int,
) -> bool:
    """Fill a column of `out`. Return whether smaller |z| than these could change no decision.

    `poles` is 1/β for the first entries, and is overwritten.
    """
    known, closed = False, True
    for d in range(len(job.levels)):
        if job.hindsight[d]:
            k, closed = _hindsight(x), False
        else:
            rule = rules.prepare(p, job.codes[d], job.levels[d], w, job.n, large_p[d])
            if rule.test == Test.MEAN_L and not known:
                for i in range(len(poles)):
                    poles[i] = (1 - w) / (1 + w / poles[i])  # the ℓ-value
                known = True
            k, total = rules.count_band(p, rule, x.top, 0.0, 0.0, x.ranks, poles)
            closed &= total == rules.CLOSED
        j = _above(x.places, k, -1.0)
        out.w[d, replication], out.false[d, replication] = w, x.false[k - j]
        out.true[d, replication], out.missed[d, replication] = x.true[j], x.missed[j]
    return closed


@kernel
def bulk_sums(noise: np.ndarray, start: int) -> np.ndarray:
    """Return the summary of each row's bulk, from the place `start` on."""
    sums = np.zeros((len(noise), score.POWERS))
    for r in range(len(noise)):
        score.add_bulk(sums[r], noise[r][start:])
    return sums


@kernel
def count_below(noise: np.ndarray, start: int, cut: float) -> np.ndarray:
    """Return how many |z| of each row are below `cut`, from the place `start` on."""
    counts = np.empty(len(noise))
    for r in range(len(noise)):
        row, count = noise[r][start:], 0
        for i in range(len(row)):
            count += abs(row[i]) < cut
        counts[r] = count
    return counts


@kernel
def beyond(noise: np.ndarray, start: int, floor: float) -> np.ndarray:
    """Return each row's values with |z| above the floor, from `start` on, padded with zeros."""
    out = np.zeros((len(noise), noise.shape[1] - start))
    longest = 0
    for r in range(len(noise)):
        row = noise[r][start:]
        found = positions(row, floor, math.inf)
        for k in range(len(found)):
            out[r, k] = row[found[k]]
        longest = max(longest, len(found))
    return out[:, :longest]


@kernel
def decide_direct(
    p: Table, job: Job, nulls: Drawn, signals: np.ndarray, steps: np.ndarray, out: Outcomes
) -> bool:
    """Fill `out`, or return False if a decision reaches the nulls' floor. `steps` is 0, …, n."""
    s, lead = signals.shape[1], score.POWERS
    size = nulls.z.shape[1] + s
    top, places, missed = np.empty(size), np.empty(s, np.int64), np.empty(s + 1)
    for j in range(s + 1):
        missed[j] = s - j
    poles, counts, sums = np.empty(lead + size), np.empty(lead + size), np.empty(lead)
    large_p = np.empty(len(job.cuts))
    for r in range(out.w.shape[1]):
        i, j = _above(nulls.z[r], nulls.floor, 1.0), _above(signals[r], nulls.floor, 1.0)
        x = _Sample(top[: i + j], places[:j], steps[1:], steps, steps, missed)
        _merge(nulls.z[r][:i], signals[r][:j], x.top, x.places)
        end = lead + _above(x.top, BULK, 1.0)
        score.tail_terms(p, x.top[: end - lead], poles[lead:])
        w = job.w
        if math.isnan(w):
            for k in range(lead):
                sums[k] = nulls.sums[r, k]
            score.add_bulk(sums, signals[r][_above(signals[r], BULK, 1.0) :])
            score.bulk_terms(p, sums, poles, counts)
            for k in range(lead, end):
                counts[k] = 1.0
            w = score.solve(poles[:end], counts[:end], 1 / job.n)
        for d in range(len(large_p)):
            large_p[d] = nulls.large_p[r, d] + missed[_reaching(signals[r], job.cuts[d])]
        if not _decide(p, job, w, large_p, x, poles[lead:end], out, r) and nulls.floor >= 0:
            return False
    return True


@kernel
def decide_binned(
    p: Table, job: Job, nulls: Entries, signals: Entries, null_p: np.ndarray, out: Outcomes
) -> None:
    """Fill `out`. null_p[replication, decision] counts the nulls with a p-value above λ."""
    m, s = nulls.z.shape[1], signals.z.shape[1]
    top, ranks, poles, counts = np.empty(m + s), np.empty(m + s), np.empty(m + s), np.empty(m + s)
    x = _Sample(
        top, np.empty(s, np.int64), ranks, np.empty(m + 1), np.empty(s + 1), np.empty(s + 1)
    )
    x.false[0] = x.true[0] = x.missed[s] = 0.0
    large_p = np.empty(len(job.cuts))
    for r in range(out.w.shape[1]):
        _merge(nulls.z[r], signals.z[r], top, x.places)
        i = j = 0
        for k in range(m + s):
            if j < s and x.places[j] == k:
                poles[k], counts[k] = signals.poles[r, j], signals.counts[r, j]
                x.true[j + 1] = x.true[j] + counts[k]
                j += 1
            else:
                poles[k], counts[k] = nulls.poles[r, i], nulls.counts[r, i]
                x.false[i + 1] = x.false[i] + counts[k]
                i += 1
            ranks[k] = x.false[i] + x.true[j]
        for j in range(s - 1, -1, -1):
            x.missed[j] = x.missed[j + 1] + signals.counts[r, j]
        w = score.solve(poles, counts, 1 / job.n) if math.isnan(job.w) else job.w
        for d in range(len(large_p)):
            large_p[d] = null_p[r, d] + x.missed[_reaching(signals.z[r], job.cuts[d])]
        _decide(p, job, w, large_p, x, poles, out, r)
