"""The paper's symbols in ASCII, for an output whose encoding lacks them."""

import codecs
import unicodedata

ERRORS = "ebmt-spell-out"  # for `errors=`

_SIGNS = {
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≳": ">~",
    "−": "-",
    "→": "->",
    "∞": "inf",
    "√": "sqrt",
    "′": "'",
    "∧": "min",
    "⋆": "*",
    "·": "*",
    "×": "x",
    "±": "+-",
    "\N{COMBINING MACRON}": "_bar",
    "\N{COMBINING TILDE}": "_tilde",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "_hat",
}


def _spelled(character: str) -> str:
    if character.isascii() or character in _SIGNS:
        return _SIGNS.get(character, character)
    name = unicodedata.name(character, f"U+{ord(character):04X}")
    if (parts := unicodedata.normalize("NFKD", character)) != character:
        is_raised = unicodedata.decomposition(character).startswith("<super>")
        return "^" * is_raised + "".join(map(_spelled, parts))
    if name.startswith("GREEK"):
        letter = name.split()[-1].replace("LAMDA", "LAMBDA")
        return letter.title() if "CAPITAL" in name else letter.lower()
    return f"<{name.lower()}>"


def spelled(text: str) -> str:
    """Return text in ASCII, with "chi <= xi" for "χ ≤ ξ"."""
    return "".join(map(_spelled, text))


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return spelled(error.object[error.start : error.end]), error.end


codecs.register_error(ERRORS, _spell_out)
