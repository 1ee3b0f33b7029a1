"""A dry run of a declaration, which finds the usual slips and says what to write instead."""

import difflib
import traceback
from collections.abc import Callable, Collection
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn

from ebmt.claims.declare import AnyClaim, CaseClaim, Claim
from ebmt.claims.ranges import Among, End, Formula, Range, Span, Weight, call, parameters, spell
from ebmt.claims.relations import Increasing, Relation
from ebmt.model import Model
from ebmt.slabs import Slab

_VOCABULARY = [name for name in vars(Model) if not name.startswith("_")]
_NUMPY_NAMES = {"absolute": "abs(x)", "fabs": "abs(x)", "power": "x ** y", "square": "x ** 2"}
_OPERATORS = {"add", "subtract", "multiply", "divide"}  # reached by a NumPy scalar on the left


class _StandIn:
    """A number that allows what every back end allows, and nothing else."""

    def __init__(self, slips: list[str]) -> None:
        self._slips = slips

    def _refuse(self, advice: str) -> NoReturn:
        # It is noted too, since a function that was given this number may reword the error.
        self._slips.append(advice)
        raise TypeError(advice)

    def _arithmetic(self, *others: Any) -> "_StandIn":
        return self

    def _compare(self, *others: Any) -> NoReturn:
        self._refuse(
            "a claim cannot compare or branch. Return Le(a, b) for a <= b and Eq(a, b) for a == b; "
            "write m.minimum and m.maximum for min and max"
        )

    def _convert(self, *arguments: Any, **options: Any) -> NoReturn:
        callers = [frame.name for frame in traceback.extract_stack() if frame.name in _VOCABULARY]
        name = callers[0] if callers else "chi"
        self._refuse(
            "a claim's numbers are not floats, so use the model's functions: "
            f"write m.{name}(...) for ebmt.{name}(...), and m.log(x) for math.log(x)"
        )

    def __array_ufunc__(self, ufunc: Any, *arguments: Any, **options: Any) -> "_StandIn":
        name = ufunc.__name__
        if name in _OPERATORS:
            return self
        instead = _NUMPY_NAMES.get(name, f"m.{name}(x)" if name in _VOCABULARY else "")
        self._refuse(
            f"a claim's numbers are not NumPy's, so for np.{name}(x) write "
            + (instead or "a formula in the model's functions, such as m.exp and m.log")
        )

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _arithmetic
    __truediv__ = __rtruediv__ = __pow__ = __neg__ = __abs__ = _arithmetic
    __le__ = __lt__ = __ge__ = __gt__ = __eq__ = __ne__ = __bool__ = _compare
    __float__ = __int__ = __array__ = _convert

    def __rpow__(self, base: Any) -> NoReturn:
        self._refuse(f"write m.num({base!r}) ** x for {base!r} ** x")


class _StandInModel:
    """A `Model` whose every function returns the stand-in."""

    def __init__(self, slab: Slab, number: _StandIn, read: set[str]) -> None:
        self.slab, self._number, self._read = slab, number, read

    def integral(self, f: Callable[[Any], Any], *knots: Any) -> _StandIn:
        f(self._number)
        return self._number

    def __getattr__(self, name: str) -> Any:
        if name not in _VOCABULARY:
            near = " or ".join(f"m.{n}" for n in difflib.get_close_matches(name, _VOCABULARY))
            self._number._refuse(f"the model has no {name}; try {near or ', '.join(_VOCABULARY)}")
        self._read.add(name)
        is_constant = isinstance(vars(Model)[name], property)
        return self._number if is_constant else lambda *arguments, **options: self._number


def _require_arguments(claim: AnyClaim, function: Any, known: Collection[str], advice: str) -> None:
    for name in parameters(function):
        if name not in known:
            raise ValueError(f"{claim.name}: {name} has no range or value; {advice.format(name)}")


def _run(claim: Claim, slab: Slab, read: set[str]) -> Relation:
    """Run a claim and its formulas on stand-ins, and note what they `read` of the model."""
    slips: list[str] = []
    number = _StandIn(slips)
    scope = claim.scope(_StandInModel(slab, number, read))

    def run(formula: object) -> None:
        if isinstance(formula, Formula):
            advice = "declare {} before the range whose formula uses it"
            _require_arguments(claim, formula.function, scope, advice)
            call(formula.function, scope)

    try:
        for name, range_ in claim.variables.items():
            for end in (range_.low, range_.high, range_.centre if isinstance(range_, Span) else 0):
                run(end)
            scope[name] = number
        run(claim.given)
        run(claim.ties)
        advice = "add {0}=Span(0, 1), {0}=Weight() or a witness to the decorator (the model is m)"
        _require_arguments(claim, claim.function, scope, advice)
        relation = claim.relation(scope)
    except (TypeError, ValueError) as error:
        if not slips:
            raise
        raise ValueError(f"{claim.name}: {slips[0]}") from error
    if not isinstance(relation, Relation):
        raise ValueError(f"{claim.name}: return a relation, such as Le(a, b) for a <= b")
    if isinstance(relation, Increasing) and not (
        isinstance(relation.along, str) and relation.along in claim.variables
    ):
        names = ", ".join(f'"{name}"' for name in claim.variables)
        raise ValueError(f"{claim.name}: a monotonicity names its variable, one of {names}")
    return relation


def rehearse(claim: Claim, slab: Slab) -> Relation:
    """Return the relation that a claim states, between stand-ins."""
    return _run(claim, slab, set())


def reads(claim: Claim, slab: Slab) -> set[str]:
    """Return the names of the model's that a claim and its domain use."""
    read: set[str] = set()
    _run(claim, slab, read)
    return read


def _require_ends(where: str, range_: Range, witnesses: dict[str, str]) -> None:
    kind = type(range_).__name__

    def value(end: End) -> Decimal | None:
        if isinstance(end, Formula):
            return None
        try:
            found = Decimal(str(end) if isinstance(end, int | float) else spell(end, witnesses))
            bottom, top = map(Decimal, range_.bounds[1:-1].split(","))
            closed = [bottom] * (range_.bounds[0] == "[") + [top] * (range_.bounds[-1] == "]")
            if bottom < found < top or found in closed:
                return found
        except (InvalidOperation, TypeError):
            pass
        shown = spell(end, witnesses) if isinstance(end, str) else end
        raise ValueError(
            f"{where}: the ends of a {kind} are numbers in {range_.bounds}; got {shown}"
        )

    low, high = value(range_.low), value(range_.high)
    if low is not None and high is not None and low > high and not isinstance(range_, Among):
        a, b = (spell(end, witnesses) for end in (range_.high, range_.low))
        if range_.open_low != range_.open_high:
            cut, end = (b, "low") if range_.open_low else (a, "high")
            raise ValueError(
                f'{where} lies beyond the cut at {cut}; give a farther {end}=Cut("...")'
            )
        right = f"Weight({b}, low={a})" if isinstance(range_, Weight) else f"{kind}({a}, {b})"
        raise ValueError(f"{where} has its ends reversed; write {right}")


def require_sound(claim: AnyClaim, slab: Slab) -> None:
    """Raise a ValueError that says what to write, unless the declaration can be judged."""
    if isinstance(claim, CaseClaim):
        advice = "a claim with listed cases takes only slab, seed and its witnesses"
        _require_arguments(claim, claim.function, ["slab", "seed", *claim.constants], advice)
        return
    for name, range_ in claim.variables.items():
        _require_ends(f"{claim.name}: the range of {name}", range_, claim.witness_values(slab))
    rehearse(claim, slab)
