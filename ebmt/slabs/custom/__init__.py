"""A slab from its log density."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ebmt.arguments import real, shown
from ebmt.slabs.base import Slab

if TYPE_CHECKING:
    from ebmt.slabs.custom.curves import Curve


class CustomSlab(Slab):
    """Any symmetric slab, given by the logarithm of its density.

    It serves wherever a slab is taken, except on the certified back end. g, Ḡ, g₋ and the
    thresholds are found by quadrature, to a relative error below 1e-10.

    Parameters
    ----------
    log_density : callable
        ``log_density(m, x)`` is log γ(x), up to a constant, for one number x of either sign. Write
        it with arithmetic, ``abs``, ``m.exp``, ``m.expm1``, ``m.log``, ``m.log1p``, ``m.sqrt``,
        ``m.minimum``, ``m.maximum``, ``m.phi``, ``m.Phi_bar``, ``m.pi`` and ``m.num("0.1")``. It is
        worked out in many digits, so it may cancel or overflow float64.
    kappa : float
        The tail index κ, in [1, 2]. It is 2 for tails like a power, and 2 − b for tails like
        exp(−``|x|``^b). Only the lemmas use it.
    name : str
        What tables call the slab.

    Raises
    ------
    ValueError
        If the density is not symmetric, not integrable, or not finite and positive everywhere. Also
        if it is a hundred times narrower than the noise, or still oscillates far out.

    Examples
    --------
    >>> import ebmt
    >>> cauchy = ebmt.CustomSlab(lambda m, x: -m.log1p(x * x), kappa=2, name="Cauchy")
    >>> print(f"{cauchy.gamma_0:.6f} {cauchy.Lambda:.6f} {ebmt.zeta(0.001, cauchy):.6f}")
    0.318310 1.000000 4.477337
    >>> list(ebmt.CustomSlab(lambda m, x: -x * x / 8, kappa=1).broken_assumptions)
    ['A45', 'A46', 'A50', 'A51']
    """

    folder = "custom"

    def __init__(
        self, log_density: Callable[[Any, Any], Any], kappa: float, name: str = "custom"
    ) -> None:
        from ebmt.slabs.custom.density import tabulate  # loads mpmath

        self._kappa = real("kappa", kappa, "[1, 2]")
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f'name must be text, such as "Cauchy"; got {shown(name)}')
        self._name, self._log_density = name, log_density
        self.log_gamma: Curve = tabulate(log_density)
        # By content, so that a copy in another process finds the tables that it built before.
        self._key = name, self._kappa, self.log_gamma.digest()

    @property
    def log_density(self) -> Callable[[Any, Any], Any]:
        """The function that was given."""
        return self._log_density

    @property
    def kappa(self) -> float:
        return int(self._kappa) if self._kappa.is_integer() else self._kappa

    @cached_property
    def Lambda(self) -> float:
        """The steepest slope of log γ, or of log g if γ has a cusp at 0. It may be inf."""
        return self.formulas("shape").Lambda(self)

    @property
    def gamma_0(self) -> float:
        return math.exp(self.log_gamma(0.0))

    @cached_property
    def broken_assumptions(self) -> dict[str, str]:
        """Which of (45) to (47), (50) and (51) its far tail breaks, by ID, and how."""
        return self.formulas("shape").broken_assumptions(self)

    def draw(self, random: np.random.Generator, size: int) -> np.ndarray:
        return self.formulas("shape").draw(self, random, size)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CustomSlab) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __getstate__(self) -> dict[str, Any]:
        import cloudpickle  # pickle itself cannot carry a lambda

        return vars(self) | {"_log_density": cloudpickle.dumps(self._log_density)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        import cloudpickle

        vars(self).update(state, _log_density=cloudpickle.loads(state["_log_density"]))

    def __repr__(self) -> str:
        return f"<CustomSlab {self._name!r}, kappa={self.kappa}, {self._key[2]}>"

    def __str__(self) -> str:
        return self._name
