"""A data set's features and target as numbers, or the reason why it has none."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thresholded_spectral.arrays import MAX_MAGNITUDE, Floats
from thresholded_spectral.config.datasets import Dataset
from thresholded_spectral.errors import InputError
from thresholded_spectral.studies.datasets.delimited import Line, read_lines

DIABETES = "sklearn:diabetes"
MIN_ROWS = 20
MAX_ROWS = 100_000
MAX_FEATURES = 1000
# A comma that cannot separate thousands, as that of 1,234 can.
DECIMAL_COMMA = re.compile(r"[+-]?(?![1-9]\d{0,2},\d{3}$)\d*,\d+([eE][+-]?\d+)?")
THOUSANDS_POINT = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+")
SHOWN_NAMES = 12


class Table(NamedTuple):
    feature_names: tuple[str, ...]
    features: Floats
    target: Floats


def read_dataset(dataset: Dataset) -> Table:
    """Every row and every chosen column, or an `InputError`: nothing that holds a value is dropped."""
    try:
        return _table(dataset)
    except InputError as error:
        raise InputError(f"Data set {dataset.name!r} ({dataset.path}): {error}") from error


def _table(dataset: Dataset) -> Table:
    bundled = dataset.path.startswith("sklearn:")
    (header, *rows), delimiter = (
        _bundled(dataset.path) if bundled else read_lines(Path(dataset.path).expanduser())
    )
    target = _find(dataset.target, header)
    names = header.cells[: max(place for place, name in enumerate(header.cells, 1) if name)]
    _require_aligned(len(names), rows)
    cells = [row.cells for row in rows]
    if dataset.features is None:
        features = [
            place
            for place in range(len(names))
            if place != target and (names[place] or any(row[place] for row in cells))
        ]
    else:
        features = [_find(name, header) for name in dataset.features]
    _require_usable(names, features, target, len(rows))

    places = [*features, target]
    chosen = [row[place] for row in cells for place in places]
    decimal_comma = delimiter != "," and any(map(DECIMAL_COMMA.fullmatch, chosen))
    if delimiter != "," and not decimal_comma:
        _require_decimal_points(chosen)
    numbers = np.array([_number(cell, decimal_comma) for cell in chosen]).reshape(len(rows), len(places))
    faults = ~(np.abs(numbers) <= MAX_MAGNITUDE)
    if faults.any():
        row, column = np.argwhere(faults)[0]
        cell = cells[row][places[column]]
        remedy = _remedy(cell, faults[row].all(), faults[:, column].all(), places[column] == target)
        raise InputError(f"line {rows[row].number}, column {names[places[column]]!r} {remedy}")
    if np.ptp(numbers[:, -1]) == 0:
        raise InputError(f"the target {names[target]!r} is the same in every row. Choose another `target`.")
    if np.ptp(numbers[:, -1]) < 1 / MAX_MAGNITUDE:
        raise InputError(f"the target {names[target]!r} varies by under {1 / MAX_MAGNITUDE:g}. Rescale it.")
    if not np.ptp(numbers[:, :-1], axis=0).any():
        raise InputError("every feature is the same in every row. Choose other `features`.")
    return Table(tuple(names[place] for place in features), numbers[:, :-1], numbers[:, -1])


def _bundled(path: str) -> tuple[list[Line], str]:
    if path != DIABETES:
        raise InputError(f"the only bundled data set is {DIABETES}. For other data, give a file's path.")
    from sklearn.datasets import load_diabetes

    data = load_diabetes(scaled=False)
    rows = [[*data.feature_names, "target"], *np.column_stack([data.data, data.target]).tolist()]
    return [Line(number, list(map(str, row))) for number, row in enumerate(rows, 1)], ","


def _find(name: str, header: Line) -> int:
    """The column of this name, or failing that, of this name in another letter case."""
    places = [place for place, cell in enumerate(header.cells) if cell and cell == name.strip()] or [
        place
        for place, cell in enumerate(header.cells)
        if cell and cell.casefold() == name.strip().casefold()
    ]
    if len(places) > 1:
        raise InputError(f"{len(places)} columns are named {name!r}. Rename all but one.")
    if not places:
        shown = ", ".join(repr(cell[:40]) for cell in header.cells[:SHOWN_NAMES])
        more = ", ..." if len(header.cells) > SHOWN_NAMES else ""
        raise InputError(
            f"no column is named {name!r}. Line {header.number} is read as the header, and holds "
            f"{shown}{more}. Correct the name, or delete any title or notes above the column names."
        )
    return places[0]


def _require_aligned(width: int, rows: Sequence[Line]) -> None:
    """A line of another length may have shifted its cells, even if the chosen columns still hold numbers."""
    for number, cells in rows:
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                f"line {number} has {len(cells)} cell(s), but the header names {width}. "
                "Give each column a name and each row one cell a column, "
                "and remove any note or thousands separator."
            )


def _require_usable(names: Sequence[str], features: Sequence[int], target: int, rows: int) -> None:
    if target in features:
        raise InputError(f"the target {names[target]!r} is also among `features`. Remove it there.")
    for place in features:
        if not names[place]:
            raise InputError(
                f"column {place + 1} has values but no name. Name it or, if it numbers the rows, "
                "leave it out by listing the others under `features`."
            )
    if not 1 <= len(features) <= MAX_FEATURES:
        raise InputError(
            f"it has {len(features):,} feature columns, and must have from 1 to {MAX_FEATURES:,}. "
            "Check the columns and `features`."
        )
    if rows < MIN_ROWS:
        raise InputError(
            f"it has {rows} rows of data, and nested cross-validation needs {MIN_ROWS}. Add rows."
        )
    if rows > MAX_ROWS:
        raise InputError(
            f"it has {rows:,} rows, and the limit is {MAX_ROWS:,}. "
            "Keep a random part, or fit ThresholdedSpectralRegressorCV yourself."
        )


def _require_decimal_points(cells: Sequence[str]) -> None:
    """Whole numbers that are saved as 4.216 and 816 show no decimal comma to warn of their points."""
    dotted = [cell for cell in cells if "." in cell]
    if dotted and all(map(THOUSANDS_POINT.fullmatch, dotted)):
        raise InputError(
            f"every point, as in {dotted[0]!r}, may separate either thousands or decimals. Remove thousands "
            "separators; if these are decimals, save the file with commas between its cells."
        )


def _number(cell: str, decimal_comma: bool) -> float:
    # float() reads a label such as 2024_01 as one number. Beside decimal commas, a point may mark thousands.
    if "_" in cell or (decimal_comma and "." in cell):
        return math.nan
    try:
        return float(cell.replace(",", ".") if decimal_comma else cell)
    except ValueError:
        return math.nan


def _remedy(cell: str, whole_row: bool, whole_column: bool, is_target: bool) -> str:
    found = f"holds {cell[:40]!r}" if cell else "is empty"
    if re.fullmatch(r"[+-]?\d+([.,\s']\d+)+", cell):
        return (
            f"{found}, where this file's separators are ambiguous. "
            "Write every number like 1234.5: a decimal point, and no thousands separator."
        )
    if whole_column:
        remedy = (
            "choose another `target`" if is_target else "leave it out by listing the others under `features`"
        )
        return f"{found}, and the column has no numbers. Code it as numbers, or {remedy}."
    if whole_row:
        return f"{found}, and the line has no numbers. Delete it if it holds units, notes or a second header."
    return (
        f"{found}, but must hold a number (under {MAX_MAGNITUDE:g} in size). Correct it, or delete the row."
    )
