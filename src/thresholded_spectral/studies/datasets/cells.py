"""What the cells of a table hold: numbers, categories, missing values, or text that is none of these."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from thresholded_spectral.arrays import MAX_MAGNITUDE, Floats

MAX_CATEGORIES = 20
# Stricter than float(), which reads a label such as 2024_01 as one number.
NUMBER = re.compile(r"[+\-−]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+\-−]?\d+)?")
PLAIN_CHARACTERS = re.compile(r"[0-9.eE+-]*")
# A number whose mark could as well separate thousands: 2.075, but not 0.075 or 2.07.
THOUSANDS = re.compile(r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}")
# Such as 1,234.5, $5, 12% or (3): a quantity that categories would rob of its order.
DECORATED_NUMBER = re.compile(r"\W*\d[\d.,'’\s]*\W*")
MISSING = {"", "?", "na", "n/a", "nan", "<na>", "null", "#n/a", "#div/0!", "#value!", "#ref!", "#num!"}
# Among categories, these are values.
MISSING_NUMBER = MISSING | {"none", "-", "."}
TRUTH_VALUES = {"true": 1.0, "false": 0.0}

Kind = Literal["numbers", "categories", "text", "empty"]


class Column(NamedTuple):
    """One column. Its series are indexed by line number."""

    name: str
    kind: Kind
    cells: pd.Series
    numbers: pd.Series
    missing: pd.Series

    @property
    def unreadable(self) -> pd.Series:
        """Which cells of a column of numbers hold something else."""
        return self.numbers.isna() & ~self.missing & (self.kind == "numbers")


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def decimal_mark(cells: pd.DataFrame) -> str:
    """The point or the comma, whichever more of the numbers have. Any with the other is unreadable."""
    flat = cells.to_numpy().ravel()
    commas = sum(is_number(cell) for cell in flat if "," in cell)
    return "," if commas and commas > sum(is_number(cell) for cell in flat if "." in cell) else "."


def read_column(name: str, cells: pd.Series, mark: str) -> Column:
    # Each distinct cell is read once.
    codes, distinct = pd.factorize(cells.to_numpy())
    numbers = _numbers(distinct, mark)
    numbers[np.abs(numbers) > MAX_MAGNITUDE] = np.nan
    words = set(distinct[np.isnan(numbers)])
    values = {word for word in words if word.lower() not in MISSING}
    kind: Kind
    if len(words) < len(distinct) or (values and all(map(DECORATED_NUMBER.fullmatch, values))):
        kind = "numbers"
    elif not values:
        kind = "empty"
    else:
        kind = "categories" if len(values) <= min(MAX_CATEGORIES, len(cells) / 2) else "text"
    markers = MISSING_NUMBER if kind == "numbers" else MISSING
    missing = cells.isin([word for word in words if word.lower() in markers])
    return Column(name, kind, cells, pd.Series(numbers[codes], cells.index), missing)


def _numbers(cells: NDArray[np.object_], mark: str) -> Floats:
    if mark == "." and PLAIN_CHARACTERS.fullmatch("".join(cells)):
        # Most columns hold nothing but plain numbers, and NumPy converts those several times faster.
        with suppress(ValueError):
            return cells.astype(float)
    return np.array([_number(cell, mark) for cell in cells], dtype=float)


def _number(cell: str, mark: str) -> float:
    if not is_number(cell) or ("," if mark == "." else ".") in cell:
        return TRUTH_VALUES.get(cell.lower(), np.nan)
    return float(cell.replace(",", ".").replace("−", "-"))


def ambiguous_columns(columns: Sequence[Column], mark: str, delimiter: str) -> list[Column]:
    """The columns whose marks may separate thousands, if no number in the table shows that they do not."""
    if mark == "." and delimiter in {",", ""}:
        return []

    def marked(column: Column) -> Iterable[bool]:
        return (mark in cell for cell in column.cells[column.numbers.notna()])

    numbers = (cell for column in columns for cell in column.cells[column.numbers.notna()].unique())
    if any(mark in cell and not THOUSANDS.fullmatch(cell) for cell in numbers):
        return []
    # Three decimals throughout are a format, where the mark suits the delimiter. 4.216 beside 816 is not.
    usual = mark == ("," if delimiter == ";" else ".")
    return [column for column in columns if any(marked(column)) and not (usual and all(marked(column)))]


def categories(column: Column, rows: pd.Index) -> pd.Series:
    """A text column's values in these rows. Those that look alike, as accents and spaces can, are one."""
    cells = column.cells.loc[rows]
    spelling = {cell: " ".join(normalize("NFC", cell).replace("\0", " ").split()) for cell in set(cells)}
    return pd.Series([spelling[cell] for cell in cells], rows, dtype=object)


def coded_width(column: Column, rows: pd.Index) -> int:
    """The number of features that a column becomes. Two categories need only one."""
    count = categories(column, rows).nunique() if column.kind == "categories" else 1
    return 1 if count == 2 else count


def coded(column: Column, rows: pd.Index) -> pd.DataFrame:
    """These rows as features: the numbers, or a column of 0 and 1 for each category."""
    if column.kind == "numbers":
        return column.numbers.loc[rows].to_frame(column.name)
    indicators = pd.get_dummies(categories(column, rows), column.name, "=", dtype=float)
    return indicators.iloc[:, -coded_width(column, rows) :]
