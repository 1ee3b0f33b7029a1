"""The one place where a kernel asks which slab it has.

numba cannot cache a function that is passed as an argument, so a slab's record carries its kind.
Each formula below calls the function of that name in the slab's folder, for x ≥ 0.
"""

from types import ModuleType
from typing import Any

from ebmt.fast.jit import Kernel, inlined, specialised
from ebmt.fast.table import KINDS, Table
from ebmt.slabs.custom import fast as custom_fast
from ebmt.slabs.laplace import fast as laplace_fast
from ebmt.slabs.quasi_cauchy import fast as quasi_cauchy_fast

FAST = (quasi_cauchy_fast, laplace_fast, custom_fast)

quasi_cauchy: Kernel  # bound in each copy of the switch
laplace: Kernel
custom: Kernel


def _switch(p: Table, *arguments: Any) -> Any:
    # `table` makes no other kind.
    if p.kind == 0:
        return quasi_cauchy(p, *arguments)  # noqa: F821
    if p.kind == 1:
        return laplace(p, *arguments)  # noqa: F821
    return custom(p, *arguments)  # noqa: F821


def formula(modules: tuple[ModuleType, ...], name: str) -> Kernel:
    """Return the kernel that calls `name` in the module of the slab at hand."""
    cases = {kind: getattr(module, name) for kind, module in zip(KINDS, modules, strict=True)}
    return inlined(specialised(_switch, name, cases))


log_gamma = formula(FAST, "log_gamma")
log_g = formula(FAST, "log_g")
log_ratio = formula(FAST, "log_ratio")
slope = formula(FAST, "slope")
log_excess = formula(FAST, "log_excess")
log_tail_ratio = formula(FAST, "log_tail_ratio")
minus_ratio = formula(FAST, "minus_ratio")
guess_ratio_root = formula(FAST, "guess_ratio_root")
guess_tail_root = formula(FAST, "guess_tail_root")
m1_at_0 = formula(FAST, "m1_at_0")
