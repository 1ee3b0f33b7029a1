"""Refuses, before it starts, a study that could not finish or would come out wrong."""

import itertools
import math
from concurrent.futures import Executor

import numpy as np

from ebmt.arguments import require_memory
from ebmt.fast.functions import m1, m_tilde
from ebmt.fast.threads import thread_count
from ebmt.simulation.bins import SIGNAL_WIDTH, score_error
from ebmt.simulation.settings import SINGLE_SIGNALS_UP_TO, Settings
from ebmt.slabs import PAPER_SLABS, Slab

_LARGEST_SCORE_ERROR = 1e-3

# To the score, binning the signals is like adding this variance to them, or this much to μ².
_BLUR = SIGNAL_WIDTH**2 / 12
_LARGEST_BLUR = 1e-2  # as a share of what it is added to


def _nulls_resolved(n: float, s: float, mu: float, slab: Slab) -> bool:
    """Whether m̃ survives the rounding of the score, where signals at μ will put ŵ."""
    if slab in PAPER_SLABS or n <= 1e15 or s == n:
        return True
    w = np.geomspace(1 / n, 1, 100)
    # By chance, the largest null can count as much as one strong signal: 1/w.
    past_root = w[(n - s) * m_tilde(w, slab) >= np.maximum(s * m1(mu, w, slab), 1 / w)]
    return not len(past_root) or abs(score_error(n, s, past_root[0], slab)) < _LARGEST_SCORE_ERROR


def _signals_resolved(n: float, s: float, mu: float, slab: Slab) -> bool:
    """Whether the blur is small beside μ², or the noise of the score, or its mean at w = 1/n."""
    if s <= SINGLE_SIGNALS_UP_TO or _LARGEST_BLUR * max(mu * mu, math.sqrt(n) / s) > _BLUR:
        return True
    scale = m_tilde(1 / n, slab)
    return bool(s * (m1(math.sqrt(_BLUR), 1 / n, slab) + scale) < _LARGEST_BLUR * n * scale)


def _require_resolution(settings: Settings) -> None:
    """Refuse a study whose ŵ would come from the errors of the binned sampler."""
    mu = min(map(abs, settings.mu))  # the weakest signals give the least ŵ, and the least m̃
    for (n, s, _, binned), slab in itertools.product(settings.populations, settings.slab):
        if binned and not (_nulls_resolved(n, s, mu, slab) and _signals_resolved(n, s, mu, slab)):
            raise ValueError(
                f"the binned sampler cannot resolve the score of {slab} at n = {n:g}, s = {s:g} "
                f"and mu = {mu:g}: use a wider slab, a smaller n or stronger signals, or fix w"
            )


def require_feasible(settings: Settings, executor: object, bytes_per_cell: float) -> None:
    """Raise a ValueError for a bad executor, too little memory or too little resolution."""
    if executor is not None and not isinstance(executor, Executor):
        raise ValueError(
            "executor must be a concurrent.futures.Executor, such as a Dask client's "
            f"get_executor(); got {executor!r:.60}"
        )
    settings.require_room(thread_count() if executor is None else 1)
    block = max(population.block for population in settings.populations)
    require_memory(
        settings.cells * (bytes_per_cell * len(settings.populations) + 80 * block * thread_count()),
        "the results are too many; use fewer cells, or fewer replications in replicate",
    )
    if settings.w is None and settings.theta is None:  # a vector is too short to need it
        _require_resolution(settings)
