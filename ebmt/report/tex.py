"""One more `Model`, whose numbers are formulas in TeX.

It keeps every term where the declaration wrote it and only tidies signs and stacked fractions.
Computer algebra would reorder and cancel, and the reader is to see what is checked.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, NoReturn

from ebmt.claims.declare import symbol
from ebmt.symbolic import Exact

# How tightly a formula holds together. A part that holds less than its place needs is bracketed.
ANY, SUM, NEGATIVE, PRODUCT, OPERATOR, POWER, ATOM = range(7)

_FUNCTIONS = {
    "phi": r"\phi(#)",
    "Phi_bar": r"\bar\Phi(#)",
    "Phi_bar_inv": r"\bar\Phi^{-1}(#)",
    "gamma": r"\gamma(#)",
    "g": "g(#)",
    "G_bar": r"\bar G(#)",
    "g_minus": "g_-(#)",
    "log_g_slope": r"(\log g)'(#)",
    "beta": r"\beta(#)",
    "beta_w": r"\beta(#, #)",
    "l_value": r"\ell(#; #)",
    "q_value": "q(#; #)",
    "m_value": "m(#; #)",
    "r": "r(#, #)",
    "xi": r"\xi(#)",
    "zeta": r"\zeta(#)",
    "chi": r"\chi(#)",
    "m_tilde": r"\tilde m(#)",
    "m1": "m_1(#, #)",
    "m2": "m_2(#, #)",
    "f_n": "f_n(#; #)",
    "w0": "w_0(#, #)",
    "w_star": r"w^\star(#, #)",
    "u_star": r"u^\star(#; #)",
    "minimum": r"\min(#, #)",
    "maximum": r"\max(#, #)",
}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma"
_GREEK += " tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_TALL = re.compile(r"\\frac|\\int")
_FRACTION, _MINUS = r"\frac{#}{#}", "-#"
_SHORT = 30  # characters of TeX that fit in an exponent, or on one line of a fraction
_WORTH_A_NAME = 48  # characters, for a part that is repeated
_LONG = 150  # characters, for a formula whose repeated parts get names
_NINES = 6  # from this many, 0.999999 is written as 1 − 10⁻⁶


class Node(NamedTuple):
    """A template with a # for each part, and how tightly each part must hold there."""

    template: str
    holds: int = ATOM
    parts: tuple[Node, ...] = ()
    needs: tuple[int, ...] = ()

    def text(self, names: Mapping[Node, str] = {}, need: int = ANY, flat: bool = False) -> str:
        """Return TeX, with some parts under their `names`. A `flat` fraction has a slash."""
        if self in names:
            return names[self]
        template, holds, _, needs = self
        is_small = need <= NEGATIVE and not any(part.parts for part in self.parts)
        if template == _FRACTION and (flat or is_small):
            above = ATOM if _ends_in_log(self.parts[0]) else PRODUCT
            template, holds, needs = "#/#", NEGATIVE, (above, POWER)
        pieces = template.split("#")
        text = pieces[0]
        for part, part_need, after in zip(self.parts, needs, pieces[1:], strict=True):
            text += part.text(names, part_need, flat or text.endswith("^{")) + after
        if self.parts and template.endswith("#)") and _TALL.search(text):
            head = template.rindex("(", 0, template.index("#"))
            text = rf"{text[:head]}\left({text[head + 1 : -1]}\right)"
        if holds >= need:
            return text
        return rf"\left({text}\right)" if _TALL.search(text) else f"({text})"

    def walk(self, names: Collection[Node] = ()) -> Iterator[Node]:
        """Yield every part at every depth, but none inside a named one or an integral."""
        for part in self.parts:
            yield part
            if part not in names and not part.template.startswith(r"\int"):
                yield from part.walk(names)


def _ends_in_log(x: Node) -> bool:
    """Whether what follows could be read as a part of a logarithm's argument."""
    return _ends_in_log(x.parts[-1]) if x.holds == PRODUCT and x.parts else x.holds == OPERATOR


def _node(template: str, holds: int, *parts: Node, needs: Sequence[int] = ()) -> Node:
    return Node(template, holds, parts, tuple(needs) or (ANY,) * len(parts))


def number(value: str | float) -> Node:
    """Return a decimal as it would be printed."""
    exact = Decimal(value if isinstance(value, str) else repr(float(value)))
    if exact.is_signed() and exact:
        return _negative(number(str(exact.copy_abs())))
    if exact.is_infinite():
        return Node(r"\infty")
    if re.fullmatch(rf"0\.9{{{_NINES},}}", str(exact)):
        return Node(f"1 - 10^{{{exact.as_tuple().exponent}}}", SUM)
    if not exact or -5 < exact.adjusted() < 5:
        return Node(f"{exact.copy_abs().normalize():f}")
    digits, _, exponent = f"{exact:e}".partition("e")
    power, digits = f"10^{{{int(exponent)}}}", re.sub(r"\.?0*$", "", digits)
    return Node(power, POWER) if digits == "1" else Node(rf"{digits} \cdot {power}", PRODUCT)


def _letter(character: str) -> str:
    if character.isascii():
        return character
    name = unicodedata.name(character, "").replace("LAMDA", "LAMBDA")
    word = name.split(" ")[-1].title() if "CAPITAL" in name else name.split(" ")[-1].lower()
    return word if word in _GREEK.split() else ""


def name(text: str) -> Node:
    """Return a variable's name or a witness's symbol. Only its letters and digits reach TeX."""
    if len(ratio := text.split("_per_")) == 2:
        return _quotient(*map(name, ratio))
    primes = "'" * text.count("′")
    plain = "".join(map(_letter, unicodedata.normalize("NFKD", symbol(text))))
    words = re.findall(r"[A-Za-z]+|\d+", plain) or ["x"]

    def word(part: str) -> str:
        if part in _GREEK.split():
            return r"\varepsilon" if part == "epsilon" else f"\\{part}"
        return part if len(part) == 1 or part.isdigit() else rf"\mathit{{{part}}}"

    index = f"_{{{','.join(map(word, words[1:]))}}}" if words[1:] else ""
    return Node(word(words[0]) + index + primes, POWER if primes else ATOM)


_ZERO, _ONE = Node("0"), Node("1")


def negated(x: Node) -> Node | None:
    """Return y if x is −y."""
    return x.parts[0] if x.template == _MINUS else None


def _negative(x: Node) -> Node:
    if x.template == r"\log #" and x.parts[0].holds == ATOM and x.parts[0].template[0] not in "012":
        return _log(_quotient(_ONE, x.parts[0]))
    return negated(x) or _node(_MINUS, NEGATIVE, x, needs=[NEGATIVE])


def _sum(a: Node, b: Node) -> Node:
    if b.holds == SUM and b.parts:  # so that no sign follows a plus
        return b._replace(parts=(_sum(a, b.parts[0]), b.parts[1]))
    return _difference(a, y) if (y := negated(b)) else _node("# + #", SUM, a, b)


def _difference(a: Node, b: Node) -> Node:
    if b == _ZERO or a == _ZERO:
        return a if b == _ZERO else _negative(b)
    is_signed = negated(b) is not None
    return _node("# - #", SUM, a, b, needs=[SUM, PRODUCT if is_signed else NEGATIVE])


def _product(a: Node, b: Node) -> Node:
    if _ONE in (a, b):
        return b if a == _ONE else a
    if a == b:
        return _power(a, Node("2"))
    if y := negated(a):
        return _negative(_product(y, b))
    if a.parts and not (b.parts or b.holds < ATOM) and b.template[0].isdigit():
        return _product(b, a)
    if b.template == _FRACTION and b.parts[0] == _ONE:
        return _quotient(a, b.parts[1])
    if a.template == r"#\,#" and a.parts[1] == b:
        return _product(a.parts[0], _power(b, Node("2")))
    dotted = b.text(need=PRODUCT)[0].isdigit() or _ends_in_log(a)
    return _node(r"# \cdot #" if dotted else r"#\,#", PRODUCT, a, b, needs=[PRODUCT, PRODUCT])


def _quotient(a: Node, b: Node) -> Node:
    if y := negated(a):
        return _negative(_quotient(y, b))
    if a.template == _FRACTION:
        return _quotient(a.parts[0], _product(a.parts[1], b))
    if a.holds == PRODUCT and len(a.parts) == 2 and a.parts[1].template == _FRACTION:
        factor, (above, below) = a.parts[0], a.parts[1].parts
        return _product(factor, _quotient(above, _product(below, b)))
    if b.template == _FRACTION:
        return _quotient(_product(a, b.parts[1]), b.parts[0])
    return a if b == _ONE else _node(_FRACTION, POWER, a, b)


def _power(a: Node, b: Node) -> Node:
    return a if b == _ONE else _node("#^{#}", POWER, a, b, needs=[ATOM, ANY])


def _log(x: Node) -> Node:
    is_bare = x.holds == ATOM or x.holds == OPERATOR
    return _node(r"\log #" if is_bare else r"\log(#)", OPERATOR if is_bare else POWER, x)


def _exp(x: Node) -> Node:
    if x == _ONE:
        return Node("e")
    return _power(Node("e"), x) if len(x.text()) < _SHORT else _node(r"\exp(#)", ATOM, x)


def absolute(x: Node) -> Node:
    return _node(r"\left|#\right|" if _TALL.search(x.text()) else r"\lvert #\rvert ", ATOM, x)


def node(value: Any) -> Node:
    """Return a formula or a plain number as a node."""
    return value.node if isinstance(value, Tex) else number(value)


def _lift(function: Callable[..., Node]) -> Callable[..., Tex]:
    return lambda *arguments: Tex(function(*map(node, arguments)))


def _swapped(function: Callable[[Node, Node], Node]) -> Callable[..., Tex]:
    return _lift(lambda a, b: function(b, a))


class Tex:
    """A number of the model."""

    def __init__(self, node: Node) -> None:
        self.node = node

    __add__, __radd__ = _lift(_sum), _swapped(_sum)
    __sub__, __rsub__ = _lift(_difference), _swapped(_difference)
    __mul__, __rmul__ = _lift(_product), _swapped(_product)
    __truediv__, __rtruediv__ = _lift(_quotient), _swapped(_quotient)
    __pow__, __neg__, __abs__ = _lift(_power), _lift(_negative), _lift(absolute)

    def _branch(self, *other: object) -> NoReturn:
        raise TypeError("a formula has no value to branch on")

    __bool__ = __eq__ = __ne__ = _branch


class AnySlab:
    """A slab with the letter κ for its tail index. Asking which slab it is raises a TypeError."""

    kappa = Tex(Node(r"\kappa"))

    def _which(self, *other: object) -> NoReturn:
        raise TypeError("the formula depends on the slab")

    __eq__ = __ne__ = __getattr__ = _which


class TexModel(Exact):
    """See `ebmt.model.Model`. An integral's variable avoids the letters that are `taken`.

    Examples
    --------
    >>> m, w = TexModel(AnySlab()), Tex(name("w"))
    >>> print((2 * m.G_bar(m.zeta(w)) / (1 - w) ** 2).node.text())
    \\frac{2\\,\\bar G(\\zeta(w))}{(1 - w)^{2}}
    """

    def __init__(self, slab: Any, taken: Collection[str] = ()) -> None:
        self.slab, self._free = slab, [x for x in "uvyszpq" if x not in taken]
        self.pi, self.Lambda = Tex(Node(r"\pi")), Tex(Node(r"\Lambda"))
        self.infinity = Tex(number("inf"))
        self.exp, self.log = _lift(_exp), _lift(_log)
        self.expm1, self.log1p = lambda x: self.exp(x) - 1, lambda x: self.log(1 + x)
        self.sqrt = _lift(lambda x: _node(r"\sqrt{#}", POWER, x))
        for key, template in _FUNCTIONS.items():
            setattr(self, key, _lift(lambda *parts, t=template: _node(t, ATOM, *parts)))

    def num(self, value: Any) -> Tex:
        return Tex(node(value))

    def zeta_minus_xi(self, w: Tex) -> Tex:
        return vars(self)["zeta"](w) - vars(self)["xi"](w)

    def integral(self, f: Callable[[Tex], Tex], *knots: Tex) -> Tex:
        letter = self._free.pop(0)
        integrand = node(f(Tex(Node(letter))))
        self._free.insert(0, letter)
        parts = node(knots[0]), node(knots[-1]), integrand
        template = rf"\int_{{#}}^{{#}} #\,d{letter}"
        return Tex(_node(template, PRODUCT, *parts, needs=[ANY, ANY, NEGATIVE]))

    def _root(self, index: int, n: Tex, signals: Sequence[tuple[Tex, Tex]], nu: Tex) -> Tex:
        groups = ", ".join([r"# \text{ at } #"] * len(signals))
        parts = map(node, [n, *(x for pair in signals for x in pair), nu])
        return Tex(_node(f"w_{index}(#; {groups}; #)", ATOM, *parts))

    def w1(self, n: Tex, signals: Sequence[tuple[Tex, Tex]], nu: Tex) -> Tex:
        return self._root(1, n, signals, nu)

    def w2(self, n: Tex, signals: Sequence[tuple[Tex, Tex]], nu: Tex) -> Tex:
        return self._root(2, n, signals, nu)


def joined(template: str, *parts: Node) -> Node:
    """Return a relation between formulas, such as "# = #"."""
    return _node(template, ANY, *parts)


def with_names(formula: Node, taken: Collection[str]) -> list[str]:
    """Return a formula's TeX, then a definition for each long part that it repeats."""
    names: dict[Node, str] = {}

    def spelled_out(part: Node) -> str:
        return part.text({other: letter for other, letter in names.items() if other != part})

    for letter in (x for x in "ABDEFJUVW" if x not in taken):
        if max(len(spelled_out(part)) for part in (formula, *names)) < _LONG:
            break
        counts = Counter(part for top in (formula, *names) for part in top.walk(names))
        repeated = [part for part, count in counts.items() if count > 1 and part not in names]
        longest = max(repeated, key=lambda part: len(part.text(names)), default=None)
        if longest is None or len(longest.text(names)) < _WORTH_A_NAME:
            break
        names[longest] = letter
    return [formula.text(names), *(f"{names[part]} = {spelled_out(part)}" for part in names)]
