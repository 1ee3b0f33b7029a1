"""The box on which a claim is proved: its declared domain, with some ends moved."""

from collections.abc import Mapping
from copy import copy
from decimal import Decimal

from ebmt.claims.ranges import Among, End, Formula, Range, spell
from ebmt.claims.witnesses import Witness

# For each variable that changes, another range or a pair of ends. None keeps a declared end.
Box = Mapping[str, Range | tuple[End | None, End | None]]

# For a weight: down to 1e-300, or 100 decades below the upper end if that is further.
FAR = ("far", None)


def _far_below(high: End) -> str:
    top = Decimal(1 if isinstance(high, Formula) else spell(high, {}))
    if top >= Decimal("1e-200"):
        return "1e-300"
    mantissa, exponent = f"{top:e}".split("e")
    return f"{mantissa}e{int(exponent) - 100}"


def as_written(end: End, witnesses: Mapping[str, str]) -> End:
    """Return an end as the decimal that is shown, so that the range shown is the range proved.

    A float is read as it was typed. A witness is not left to be looked up by its symbol, which a
    variable or a constant may also bear.
    """
    if isinstance(end, Witness):
        return witnesses[end.symbol]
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
        declared = variables[name].low, variables[name].high
        ends = (change.low, change.high) if isinstance(change, Range) else change
        if any(isinstance(end, Witness) and end not in declared for end in ends):
            raise ValueError(f"certify cannot bring a new witness for {name}; give its value")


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
            found[name] = Among(*(str(as_written(value, witnesses)) for value in base.values))
            continue
        found[name] = moved = copy(base)
        moved.high = as_written(base.high if high is None else high, witnesses)
        moved.low = as_written(base.low if low is None else low, witnesses)
        if low == FAR[0]:
            moved.low = _far_below(moved.high)
    return found
