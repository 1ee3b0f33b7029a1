"""What every slab provides."""

from abc import ABC, abstractmethod
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import ClassVar

import numpy as np


class Slab(ABC):
    """The prior's law for a non-zero mean. Slabs are immutable, hashable and can be pickled.

    A slab is a folder of `ebmt.slabs`, with a module of formulas for each back end that it serves.
    """

    folder: ClassVar[str]

    @property
    @abstractmethod
    def kappa(self) -> float:
        """The tail index κ, such that Ḡ(y) is of the order of g(y)·y^(κ−1)."""

    @property
    @abstractmethod
    def Lambda(self) -> float:
        """The Lipschitz constant Λ of log γ, which also bounds the slope of log g."""

    @property
    @abstractmethod
    def gamma_0(self) -> float:
        """The height γ(0) of the slab."""

    @property
    def broken_assumptions(self) -> dict[str, str]:
        """Which of the paper's assumptions it is known to break, by ID, and how."""
        return {}

    @abstractmethod
    def draw(self, random: np.random.Generator, size: int) -> np.ndarray:
        """Return independent draws from the slab."""

    def has_formulas(self, backend: str) -> bool:
        """Whether this slab's folder has a module for a back end, such as "certified"."""
        folder = f"ebmt.slabs.{self.folder}"
        return bool(find_spec(folder) and find_spec(f"{folder}.{backend}"))

    def formulas(self, backend: str) -> ModuleType:
        """Return this slab's module for a back end, which is loaded on first use."""
        if not self.has_formulas(backend):
            raise ValueError(f"the {self} slab has no formulas for the {backend} back end")
        return import_module(f"ebmt.slabs.{self.folder}.{backend}")


def require_slab(slab: object) -> Slab:
    """Return `slab`, or say what a slab is."""
    if not isinstance(slab, Slab):
        raise ValueError(
            "slab must be ebmt.QuasiCauchy(), ebmt.Laplace(a) or an ebmt.CustomSlab; "
            f"got {slab!r:.60}"
        )
    return slab
