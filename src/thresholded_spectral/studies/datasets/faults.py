"""What keeps a table's lines and cells from being read: each kind of fault once, with counts and a remedy."""

import re
from collections.abc import Iterator, Sequence

import pandas as pd

from thresholded_spectral.arrays import MAX_MAGNITUDE
from thresholded_spectral.studies.datasets.cells import MAX_CATEGORIES, Column
from thresholded_spectral.studies.datasets.files import Line
from thresholded_spectral.studies.datasets.refusal import counted, listed, quoted

SUMMARY_LABEL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)
LEAVE_OUT = "leave each out with `exclude` or `features`"


def line_faults(misaligned: Sequence[Line], cells: pd.DataFrame) -> Iterator[str]:
    if misaligned:
        shown = listed(f"line {line.number} has {len(line.cells)}" for line in misaligned)
        yield (
            f"it has {counted(cells.shape[1], 'column name')}, but another number of cells in "
            f"{counted(len(misaligned), 'line')}: {shown}. Give each column a name and each row one cell "
            "a column, and remove any note or thousands separator."
        )
    for place, cell in cells.iloc[-1].items() if len(cells) else ():
        if SUMMARY_LABEL.fullmatch(cell) and (cells[place] == cell).sum() == 1:
            yield (
                f"line {cells.index[-1]} is labelled {cell!r}, like a summary of the others. "
                "Delete it or, if it is data, relabel it."
            )


def column_faults(features: Sequence[Column], targets: Sequence[Column]) -> Iterator[str]:
    for target in targets:
        if target.kind != "numbers":
            yield f"the target {target.name!r} has no numbers. Code it as numbers, or change `target`."
    if empty := [quoted(column.name) for column in features if column.kind == "empty"]:
        yield f"it has {counted(len(empty), 'column')} without values: {listed(empty)}. Fill or {LEAVE_OUT}."
    if texts := [column for column in features if column.kind == "text"]:
        shown = listed(
            f"{quoted(column.name)} has {column.cells[~column.missing].nunique():,}, "
            f"such as {quoted(column.cells[~column.missing].iloc[0])}"
            for column in texts
        )
        yield (
            f"it has {counted(len(texts), 'text column')} with too many values for categories (over "
            f"{MAX_CATEGORIES}, or over half the rows): {shown}. Write plain numbers, or {LEAVE_OUT}."
        )


def cell_faults(columns: Sequence[Column], ambiguous: Sequence[Column], mark: str) -> Iterator[str]:
    numeric = [column for column in columns if column.numbers.notna().any()]
    # A row of units is one fault, and not one in every column.
    wordy = pd.Index([])
    if len(numeric) > 1:
        no_number = pd.concat([column.numbers.isna() for column in numeric], axis=1).all(axis=1)
        some_text = pd.concat([column.unreadable for column in numeric], axis=1).any(axis=1)
        wordy = no_number.index[no_number & some_text]
    if len(wordy):
        yield (
            f"it has {counted(len(wordy), 'line')} without a readable number: "
            f"{listed(f'line {number}' for number in wordy)}. Delete units, notes and second headers, "
            "and give `names` only for a file with no header."
        )
    unreadable = [
        (column.name, column.cells[column.unreadable].drop(wordy, errors="ignore")) for column in columns
    ]
    if count := sum(len(cells) for _, cells in unreadable):
        yield (
            f"it has {counted(count, 'unreadable cell')} among its numbers: {_located(unreadable)}. "
            f"Write each like -1234{mark}5, with no unit or thousands separator and under {MAX_MAGNITUDE:g} "
            "in size, or leave the column out. For categories, put a letter in every value."
        )
    if ambiguous:
        marked = [
            (column.name, column.cells[column.cells.str.contains(mark, regex=False)]) for column in ambiguous
        ]
        yield (
            f"every {mark!r} may separate either thousands or decimals: {_located(marked)}. Remove thousands "
            "separators. If these are decimals, save them with points, and with commas between the cells."
        )


def missing_faults(columns: Sequence[Column], incomplete_rows: int) -> Iterator[str]:
    missing = [(column.name, column.cells[column.missing]) for column in columns]
    if count := sum(len(cells) for _, cells in missing):
        yield (
            f"it has {counted(count, 'missing value')} in {counted(incomplete_rows, 'row')}: "
            f"{_located(missing)}. Fill them in, set `missing: drop` to drop those rows, "
            "or leave the column out."
        )


def _located(cells_by_column: Sequence[tuple[str, pd.Series]]) -> str:
    return listed(
        f"{len(cells):,} in {quoted(name)} (first {quoted(cells.iloc[0]) if cells.iloc[0] else 'a blank'} "
        f"on line {cells.index[0]})"
        for name, cells in cells_by_column
        if len(cells)
    )
