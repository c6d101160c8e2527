"""Numbers and verdicts as they read in sentences and short tables."""

import math
import re
from collections.abc import Callable, Iterable

import pandas as pd

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(SUPERSCRIPTS)


def number(value: float) -> str:
    """A few digits, with a power of ten where it helps: 0.294, 512, 10¹⁸, 2.5·10⁻⁷."""
    if pd.isna(value):
        return "–"
    if 100 <= abs(value) < 1e4:
        return f"{value:.0f}"
    if value == 0 or math.isinf(value) or 1e-3 <= abs(value) < 100:
        return f"{value:.3g}".replace("inf", "∞")
    digits, power = f"{value:.1e}".split("e")
    return ("" if digits == "1.0" else f"{float(digits):g}·") + power_of_ten(int(power))


def exponent(value: float) -> str:
    return "–" if pd.isna(value) else f"{round(value, 3) + 0:.3f}"


def rounded_up(bound: float, decimals: int = 3) -> str:
    """An upper bound that stays true when it is rounded."""
    return "–" if pd.isna(bound) else f"{math.ceil(bound * 10**decimals) / 10**decimals:.{decimals}f}"


def span(values: Iterable[float], write: Callable[[float], str] = number) -> str:
    present = [value for value in values if not pd.isna(value)] or [math.nan]
    return " to ".join(dict.fromkeys([write(min(present)), write(max(present))]))


def listing(words: Iterable[str], limit: int = 6) -> str:
    words = list(dict.fromkeys(words))
    if len(words) > limit:
        words = [*words[: limit - 1], f"{len(words) - limit + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def numbered_reasons(rates: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Each row's reason as note numbers, and the notes: a verdict never stands without its reason."""
    sentences = [re.split(r"(?<=\.) ", reason) for reason in rates["reason"]]
    notes = list(dict.fromkeys(sentence for row in sentences for sentence in row))
    return [", ".join(str(notes.index(sentence) + 1) for sentence in row) for row in sentences], notes


def notes_text(notes: Iterable[str]) -> str:
    return "\n".join(f"{number}. {note}" for number, note in enumerate(notes, start=1))


def plain_table(table: pd.DataFrame) -> str:
    """Left-aligned columns, for a terminal."""
    from tabulate import tabulate

    return tabulate(table.to_numpy().tolist(), headers=list(table.columns), disable_numparse=True)
