"""The stated point of a false claim, in any arithmetic. It refutes only from inside the domain."""

from collections.abc import Callable
from typing import Any

from ebmt.claims.boxes import as_written
from ebmt.claims.declare import Claim
from ebmt.claims.ranges import Among, End, call, resolve
from ebmt.claims.relations import Increasing
from ebmt.claims.sampler import NEXT

KIND = "counter-example"


class Outside(ValueError):
    """The stated point is not known to lie in the claim's domain."""


def locate(claim: Claim, model: Any, not_negative: Callable[[Any], bool]) -> dict[str, Any]:
    """Return the scope at the stated point. `not_negative` is true only where that is certain."""
    scope, stated = claim.scope(model), claim.counter_example or {}
    witnesses = claim.witness_values(model.slab)

    def number(end: End, at: dict[str, Any]) -> Any:
        found = resolve(as_written(end, witnesses), at)
        return model.num(found) if isinstance(found, int | float) else found

    def require_inside(at: dict[str, Any]) -> None:
        for name, range_ in claim.variables.items():
            if isinstance(range_, Among):
                offsets = [at[name] - number(value, at) for value in range_.values]
                inside = any(not_negative(d) and not_negative(-d) for d in offsets)
            else:
                low, high = number(range_.low, at), number(range_.high, at)
                inside = not_negative(at[name] - low) and not_negative(high - at[name])
            if not inside:
                raise Outside(f"{claim.name}: the counter-example's {name} is outside the domain")
        if claim.given and not not_negative(call(claim.given.function, at)):
            raise Outside(f"{claim.name}: the counter-example breaks {claim.given.text}")

    for name in claim.variables:
        if name not in stated:
            raise ValueError(f"{claim.name}: the counter-example needs a value for {name}")
        scope[name] = number(stated[name], scope)
    require_inside(scope)
    if isinstance(relation := claim.relation(scope), Increasing):
        # A monotonicity is broken only by a second point of the domain, further along.
        along = relation.along
        scope[NEXT] = later = number(stated.get(NEXT, stated[along]), scope)
        try:
            require_inside(scope | {along: later})
            step = later - scope[along]
            is_beyond = not_negative(step) and not not_negative(-step)
        except Outside:
            is_beyond = False
        if not is_beyond:
            raise Outside(f'{claim.name}: the counter-example needs a "{NEXT}" {along} in range')
    return scope
