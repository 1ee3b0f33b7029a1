"""Refuses, before it starts, a study that could not finish or would come out wrong."""

import itertools
import math
from concurrent.futures import Executor

from ebmt.fast.functions import m_tilde, w_star
from ebmt.fast.threads import thread_count
from ebmt.simulation.bins import score_error
from ebmt.simulation.checks import require_memory
from ebmt.simulation.settings import Settings
from ebmt.slabs import PAPER_SLABS

_LARGEST_SCORE_ERROR = 1e-3


def _require_resolution(settings: Settings) -> None:
    """Refuse a steep Laplace slab at an n where m̃ is lost in the rounding of the score."""
    slabs = [slab for slab in settings.slab if slab not in PAPER_SLABS and settings.w is None]
    for (n, s, _, binned), slab in itertools.product(settings.populations, slabs):
        if binned and n > 1e15 and max(s, 1) < 0.1 * n * m_tilde(1, slab):
            error = score_error(n, s, w_star(n, max(s, 1), slab), slab)
            if not abs(error) < _LARGEST_SCORE_ERROR:
                raise ValueError(
                    f"the binned sampler cannot resolve the score of {slab} at n = {n:g} and "
                    f"s = {s:g}: use a smaller a or n, or fix w"
                )


def require_feasible(settings: Settings, executor: object, bytes_per_cell: float) -> None:
    """Raise a ValueError for a bad executor, too little memory or too little resolution."""
    if executor is not None and not isinstance(executor, Executor):
        raise ValueError(
            "executor must be a concurrent.futures.Executor, such as a Dask client's "
            f"get_executor(); got {executor!r:.60}"
        )
    settings.require_room(thread_count() if executor is None else 1)
    cells = math.prod(settings.shape)
    block = max(population.block for population in settings.populations)
    require_memory(
        cells * (bytes_per_cell * len(settings.populations) + 80 * block * thread_count()),
        "the results are too many; use fewer cells, or fewer replications in replicate",
    )
    _require_resolution(settings)
