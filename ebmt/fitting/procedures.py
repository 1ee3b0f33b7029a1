"""The table of procedures, which `fit`, its summary, `simulate` and `error_rates` all read.

A procedure is a test that each value must pass by itself, then perhaps a step-up rule on the
p-values of those that pass. `rules` applies a row of the table to data.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from ebmt.arguments import choice, real


class Test(IntEnum):
    """What a value must have, at the level t."""

    L = 0  # ℓ ≤ t
    Q = 1  # q ≤ t
    M = 2  # m < t
    MEAN_L = 3  # a mean ℓ-value, over it and all the smaller ones, of at most t
    BONFERRONI = 4  # n·p ≤ t
    ALWAYS = 5
    NEVER = 6


class StepUp(IntEnum):
    """Reject the k smallest p-values, for the largest k with p₍ₖ₎ ≤ min(t·k/nulls, λ)."""

    NONE = 0
    BH = 1  # nulls = n, and λ = 1
    BY = 2  # nulls = n·(1 + 1/2 + … + 1/n), and λ = 1
    STOREY = 3  # nulls = (1 + #{p > λ})/(1 − λ), with λ = 1/2
    GUARD = 4  # the same, with λ = min(t, 1/2)


CODES = np.dtype([("test", np.int64), ("fallback", np.int64), ("step_up", np.int64)])
Codes = Any  # one record of type CODES: a procedure as kernels see it


@dataclass(frozen=True)
class Procedure:
    """A row of the table."""

    name: str
    test: Test
    fallback: Test | None = None  # takes the place of `test` where ŵ ≤ ω_n
    step_up: StepUp = StepUp.NONE
    max_level: float = 1  # not itself allowed

    @property
    def needs_sparsity(self) -> bool:
        """Whether it trusts the fitted prior, with no check by the p-values."""
        return self.step_up == StepUp.NONE

    @property
    def is_thresholding(self) -> bool:
        """Whether its cut-off on |z| depends on the data through ŵ alone."""
        return self.step_up == StepUp.NONE and self.test != Test.MEAN_L

    @cached_property
    def codes(self) -> Codes:
        """The record that kernels take."""
        fallback = self.test if self.fallback is None else self.fallback
        return np.array([(self.test, fallback, self.step_up)], CODES)[0]

    def largest_p(self, level: float) -> float:
        """Return λ, above which a p-value is not rejected, and counts towards the nulls."""
        if self.step_up == StepUp.GUARD:
            return min(level, 0.5)
        return 0.5 if self.step_up == StepUp.STOREY else 1.0

    def level(self, level: Any) -> float:
        """Return a level that this procedure takes, or say what is wrong."""
        level = real("level", level, "(0, 1)")
        if level >= self.max_level:
            raise ValueError(
                f"level must be a number in (0, {self.max_level}) for {self.name}; got {level}"
            )
        return level


PROCEDURES = (
    Procedure("guarded", Test.Q, step_up=StepUp.GUARD),
    Procedure("EBayesL", Test.L),
    Procedure("EBayesq", Test.Q),
    Procedure("EBayesq.0", Test.Q, fallback=Test.NEVER),
    Procedure("EBayesq.hybrid", Test.Q, fallback=Test.BONFERRONI),
    Procedure("MCI", Test.M, max_level=0.5),
    Procedure("SC", Test.MEAN_L),
    Procedure("BH", Test.ALWAYS, step_up=StepUp.BH),
    Procedure("Storey", Test.ALWAYS, step_up=StepUp.STOREY),
    Procedure("BY", Test.ALWAYS, step_up=StepUp.BY),
)
DEFAULT = PROCEDURES[0]
METHODS = tuple(row.name for row in PROCEDURES)

_BY_NAME = dict(zip(METHODS, PROCEDURES, strict=True))


def procedure(method: Any) -> Procedure:
    """Return the row that `method` names, in any letter case. An unknown name is an error."""
    return _BY_NAME[choice("method", method, METHODS)]
