"""A data set's features and target as numbers, or every reason why it has none."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from thresholded_spectral.arrays import MAX_MAGNITUDE, Floats
from thresholded_spectral.config.datasets import Dataset
from thresholded_spectral.errors import InputError
from thresholded_spectral.studies.datasets import faults
from thresholded_spectral.studies.datasets.cells import (
    Column,
    ambiguous_columns,
    categories,
    coded,
    coded_width,
    decimal_mark,
    read_column,
)
from thresholded_spectral.studies.datasets.columns import choose_columns
from thresholded_spectral.studies.datasets.files import Line
from thresholded_spectral.studies.datasets.layout import Layout, read_layout
from thresholded_spectral.studies.datasets.refusal import counted, listed, quoted, refuse

MIN_ROWS = 20
MAX_FEATURES = 1000


class Table(NamedTuple):
    feature_names: tuple[str, ...]
    features: Floats
    target: Floats


def read_dataset(dataset: Dataset) -> Table:
    """The chosen columns as numbers, or an `InputError` that lists every cause."""
    return _read(dataset)[0]


def describe_dataset(dataset: Dataset) -> str:
    """One line that says what `read_dataset` reads, codes and leaves out, or the same `InputError`."""
    table, notes = _read(dataset)
    rows, features = table.features.shape
    size = f"{counted(rows, 'row')}, {counted(features, 'feature')}, target {dataset.target!r}"
    return f"Data set {dataset.name!r}: {'; '.join([size, *notes])}."


def _read(dataset: Dataset) -> tuple[Table, list[str]]:
    try:
        return _table(read_layout(dataset), dataset)
    except InputError as error:
        raise InputError(f"Data set {dataset.name!r} ({dataset.path}): {error}") from error


def _table(layout: Layout, dataset: Dataset) -> tuple[Table, list[str]]:
    cells, misaligned = _aligned_cells(layout)
    causes = list(faults.line_faults(misaligned, cells))
    choice = choose_columns(layout.names, cells, dataset, causes)
    if cells.empty or len(choice.features) > MAX_FEATURES:
        refuse([*causes, *_size_faults(len(layout.rows), 0, len(choice.features))])

    places = choice.features if choice.target is None else [*choice.features, choice.target]
    mark = decimal_mark(cells[places])
    columns = [read_column(layout.names[place], cells[place], mark) for place in places]
    features, targets = columns[: len(choice.features)], columns[len(choice.features) :]
    causes += faults.column_faults(features, targets)
    causes += faults.cell_faults(columns, ambiguous_columns(columns, mark, layout.delimiter), mark)

    usable = [column for column in columns if column.kind in {"numbers", "categories"}]
    incomplete = pd.DataFrame(dict(enumerate(column.missing for column in usable)), cells.index).any(axis=1)
    if dataset.missing == "drop":
        rows = cells.index[~incomplete]
    else:
        rows = cells.index
        causes += faults.missing_faults(usable, incomplete.sum())
    dropped = len(cells) - len(rows)
    width = sum(coded_width(column, rows) for column in features)
    causes += _size_faults(len(layout.rows) - dropped, dropped, width)
    if not features and not causes:
        causes.append("it has no column to predict from. Check the file, `features` and `exclude`.")
    causes += _constant_faults(features, targets, rows)
    refuse(causes)

    frame = pd.concat([coded(column, rows) for column in features], axis=1)
    target = targets[0].numbers.loc[rows].to_numpy(copy=True)
    table = Table(tuple(frame.columns), np.array(frame, order="C"), target)
    return table, list(_notes(layout, mark, len(choice.indexes), features, rows))


def _aligned_cells(layout: Layout) -> tuple[pd.DataFrame, list[Line]]:
    """The rows by line number, and the lines of another length, whose cells may have shifted."""
    width = len(layout.names)
    aligned, misaligned = {}, []
    for line in layout.rows:
        if line.fills(width):
            aligned[line.number] = line.cells[:width]
        else:
            misaligned.append(line)
    return pd.DataFrame(list(aligned.values()), list(aligned), range(width), dtype=object), misaligned


def _size_faults(rows: int, dropped: int, features: int) -> Iterator[str]:
    if rows < MIN_ROWS:
        after = f" after dropping {dropped:,} with missing values" if dropped else ""
        yield (
            f"it has {counted(rows, 'row')} of data{after}, and nested cross-validation needs {MIN_ROWS}. "
            f"Add rows{', or leave out the columns with most gaps' if dropped else ''}."
        )
    if features > MAX_FEATURES:
        yield (
            f"it has {features:,} features, and the limit is {MAX_FEATURES:,}, each category counted. "
            "Choose fewer with `features` or `exclude`."
        )


def _constant_faults(features: Sequence[Column], targets: Sequence[Column], rows: pd.Index) -> Iterator[str]:
    if len(rows) < MIN_ROWS:
        return
    for target in targets:
        spread = np.ptp(target.numbers.loc[rows].to_numpy())
        if spread == 0:
            yield f"the target {target.name!r} is the same in every row. Choose another `target`."
        elif spread < 1 / MAX_MAGNITUDE:
            yield f"the target {target.name!r} varies by under {1 / MAX_MAGNITUDE:g}. Rescale it."
    values = (column.cells if column.numbers.isna().any() else column.numbers for column in features)
    if features and all(column.loc[rows].nunique() == 1 for column in values):
        yield "every feature is the same in every row. Choose other `features`."


def _notes(
    layout: Layout, mark: str, indexes: int, features: Sequence[Column], rows: pd.Index
) -> Iterator[str]:
    if layout.sheet:
        yield f"sheet {layout.sheet!r}"
    if mark == ",":
        yield "decimal commas"
    if categorical := [column for column in features if column.kind == "categories"]:
        yield "coded as categories: " + listed(
            f"{quoted(column.name)} ({counted(categories(column, rows).nunique(), 'value')})"
            for column in categorical
        )
    if dropped := len(layout.rows) - len(rows):
        yield f"dropped {counted(dropped, 'row')} with missing values"
    if indexes:
        yield f"left out {counted(indexes, 'unnamed index column')}"
    if layout.skipped:
        yield f"skipped {counted(layout.skipped, 'line')} above the table"
