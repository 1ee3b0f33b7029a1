"""Committed values for "there exist C and ω₀". `ebmt search` finds how far each can be pushed."""

from dataclasses import dataclass
from typing import ClassVar

from ebmt.slabs import Laplace, Slab


@dataclass(frozen=True)
class Witness:
    """A positive number per slab, as a decimal string.

    Parameters
    ----------
    symbol : str
        Its name in the statement.
    cauchy, laplace : str
        Its value under the quasi-Cauchy slab and under Laplace(1/2).
    limit : str
        The boldest value that makes sense. The search stops there.
    """

    symbol: str
    cauchy: str = ""
    laplace: str = ""
    limit: str = ""
    bolder: ClassVar[int]  # the direction, ±1, in which a value claims more

    def value(self, slab: Slab) -> str:
        value = self.laplace if isinstance(slab, Laplace) else self.cauchy
        if not value:
            raise ValueError(f"the witness {self.symbol} has no value for the {slab} slab")
        return value


@dataclass(frozen=True)
class Upper(Witness):
    """A constant for which larger is safer, such as the C of an upper bound."""

    limit: str = "1e-12"
    bolder = -1


@dataclass(frozen=True)
class Lower(Witness):
    """A constant for which smaller is safer, such as the c of a lower bound."""

    limit: str = "1e12"
    bolder = 1


@dataclass(frozen=True)
class Onset(Witness):
    """The ω₀ of "for all w ≤ ω₀"."""

    limit: str = "1"
    bolder = 1


@dataclass(frozen=True)
class FromN(Witness):
    """The N₀ of "for all n ≥ N₀"."""

    limit: str = "3"
    bolder = -1
