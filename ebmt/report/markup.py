"""Text and TeX as HTML. Whatever a user wrote stays text."""

import re
from html import escape

# Sphinx's MathJax and Jupyter's each look for one of these, even inside a part that they skip.
_MATH = "math notranslate nohighlight tex2jax_process mathjax_process"
_WITH_EXPONENT = re.compile(r"(?<![\w.#])-?\d[\d.]*e[-+]?\d+")
_BRACKETED = r"\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)"  # to a depth of three
_RAISED = re.compile(rf"\^(?:{_BRACKETED}|([^\W_]+))")
_LOWERED = re.compile(r"(?<=[^\W_])_([^\W_])(?![^\W_])")


def text(plain: str) -> str:
    """Escape text, and keep a number such as 1e-300 on one line."""
    whole = r'<span class="ebmt-number" style="white-space:nowrap">\g<0></span>'
    return _WITH_EXPONENT.sub(whole, escape(plain, quote=False))


def scripts(plain: str) -> str:
    """The same for a formula in plain Unicode, with w^c raised and f_n lowered."""
    raised = _RAISED.sub(lambda m: f"<sup>{m[1] or m[2]}</sup>", text(plain))
    return _LOWERED.sub(r"<sub>\1</sub>", raised)


def display(tex: str) -> str:
    return rf'<div class="{_MATH}">\[{escape(tex, quote=False)}\]</div>'


def inline(sentence: str) -> str:
    """Return a sentence of ours, in which $...$ marks mathematics."""
    span = rf'<span class="{_MATH}">\\(\1\\)</span>'
    return re.sub(r"\$([^$]*)\$", span, escape(sentence, quote=False))
