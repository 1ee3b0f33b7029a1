"""How an expansion is printed."""

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(base: str, power: str) -> str:
    if power.removeprefix("-").isdigit():
        return base if power == "1" else base + power.translate(_SUPERSCRIPTS)
    return f"{base}^({power})"


def multiple(coefficient: str, factor: str) -> str:
    if not factor:
        return coefficient
    if coefficient in ("1", "-1"):
        return coefficient.removesuffix("1") + factor
    is_sum = " + " in coefficient or " − " in coefficient
    return f"({coefficient})·{factor}" if is_sum else f"{coefficient}·{factor}"


def added(terms: list[str]) -> str:
    return " + ".join(terms).replace("+ -", "− ") or "0"
