"""Committed values for "there exist C and ω₀". `ebmt search` finds how far each can be pushed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import ClassVar

from ebmt.slabs import CAUCHY, LAPLACE, Slab


def _is_positive(text: str) -> bool:
    try:
        return Decimal(text).is_finite() and Decimal(text) > 0
    except InvalidOperation:
        return False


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
    others : dict
        Its values under further slabs, such as ``{Laplace(2): "3"}``.
    every : str
        Its value under every slab that is not named.
    """

    symbol: str
    cauchy: str = ""
    laplace: str = ""
    limit: str = ""
    others: Mapping[Slab, str] = field(default_factory=dict, hash=False, kw_only=True)
    every: str = field(default="", kw_only=True)
    bolder: ClassVar[int]  # the direction, ±1, in which a value claims more

    def __post_init__(self) -> None:
        if not self.committed:
            raise ValueError(
                f"the witness {self.symbol} has no value; "
                f'write {type(self).__name__}("{self.symbol}", cauchy="2", laplace="3")'
            )
        for value in self.committed:
            if not _is_positive(value):
                raise ValueError(f"the witness {self.symbol} must be positive; got {value!r}")

    @property
    def _by_slab(self) -> dict[Slab, str]:
        named = {CAUCHY: self.cauchy, LAPLACE: self.laplace, **self.others}
        return {slab: str(value) for slab, value in named.items() if value != ""}

    @property
    def committed(self) -> list[str]:
        """Its values, whatever the slab."""
        return [*self._by_slab.values(), *([str(self.every)] if self.every != "" else [])]

    def has_value(self, slab: Slab) -> bool:
        return self.every != "" or slab in self._by_slab

    def value(self, slab: Slab) -> str:
        if not self.has_value(slab):
            raise ValueError(
                f"the witness {self.symbol} has no value for the {slab} slab; give it one with "
                "cauchy=, laplace=, others= or every=, or let check(..., slab=) search for one"
            )
        return self._by_slab.get(slab, str(self.every))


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
