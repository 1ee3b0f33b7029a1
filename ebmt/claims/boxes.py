"""The box on which a claim is proved: its declared domain, with some ends moved."""

from collections.abc import Mapping
from copy import copy
from decimal import Decimal

from ebmt.claims.ranges import Among, End, Formula, Range, spell

# For each variable that changes, another range or a pair of ends. None keeps a declared end.
Box = Mapping[str, Range | tuple[End | None, End | None]]

# For a weight: down to 1e-300, or 100 decades below the upper end if that is further.
FAR = ("far", None)


def _far_below(high: End, witnesses: Mapping[str, str]) -> str:
    top = Decimal(1 if isinstance(high, Formula) else spell(high, witnesses))
    if top >= Decimal("1e-200"):
        return "1e-300"
    mantissa, exponent = f"{top:e}".split("e")
    return f"{mantissa}e{int(exponent) - 100}"


def as_written(end: End) -> End:
    """Read a float as the decimal that was typed, so that the range shown is the range proved."""
    return str(end).removesuffix(".0") if isinstance(end, int | float) else end


def require_box(box: Box, variables: Mapping[str, Range]) -> None:
    if not isinstance(box, Mapping):
        raise ValueError(f"certify must be a dict from variables to their ends; got {box!r}")
    for name, change in box.items():
        if name not in variables:
            raise ValueError(f"certify names {name!r}, but the variables are {list(variables)}")
        is_pair = isinstance(change, tuple) and len(change) == 2
        if not isinstance(change, Range) and (not is_pair or isinstance(variables[name], Among)):
            raise ValueError(f"certify needs a range or two ends for {name}; got {change!r}")


def ranges(
    variables: Mapping[str, Range], box: Box, witnesses: Mapping[str, str]
) -> dict[str, Range]:
    """Return the range of each variable in the box."""
    found: dict[str, Range] = {}
    for name, declared in variables.items():
        change = box.get(name, declared)
        base, (low, high) = (
            (declared, change) if isinstance(change, tuple) else (change, (None,) * 2)
        )
        if isinstance(base, Among):
            found[name] = Among(*(str(as_written(value)) for value in base.values))
            continue
        found[name] = moved = copy(base)
        moved.high = as_written(base.high if high is None else high)
        moved.low = as_written(base.low if low is None else low)
        if low == FAR[0]:
            moved.low = _far_below(moved.high, witnesses)
    return found
