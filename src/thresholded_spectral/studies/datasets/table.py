"""A data set's features and target as numbers, or every reason why it has none."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from thresholded_spectral.arrays import MAX_MAGNITUDE, Floats
from thresholded_spectral.config.datasets import Dataset
from thresholded_spectral.errors import InputError
from thresholded_spectral.studies.datasets import files
from thresholded_spectral.studies.datasets.columns import NUMBER, choose, convert, counted, listed, located

MIN_ROWS = 20
MAX_FEATURES = 1000
SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}
TOO_WIDE = "it has {:,} features, and the limit is {:,}, each category counted. Choose fewer `features`."


class Table(NamedTuple):
    feature_names: tuple[str, ...]
    features: Floats
    target: Floats


def read_dataset(dataset: Dataset) -> Table:
    """The chosen columns as numbers, or an `InputError` that lists every cause."""
    return _read(dataset)[0]


def describe_dataset(dataset: Dataset) -> str:
    """One line that says what `read_dataset` reads, codes and leaves out, or the same `InputError`."""
    return f"Data set {dataset.name!r}: {'; '.join(_read(dataset)[1])}."


def _read(dataset: Dataset) -> tuple[Table, list[str]]:
    try:
        return _table(dataset, *files.read_grid(dataset))
    except InputError as error:
        raise InputError(f"Data set {dataset.name!r} ({dataset.path}): {error}") from error


def _table(dataset: Dataset, grid: pd.DataFrame, header: files.Header, form: str) -> tuple[Table, list[str]]:
    names, rows = header.names, grid.loc[header.line + 1 :]
    if len(names) < 2:
        raise InputError("it is empty or has only one column. It needs a target and features.")
    if len(rows) > files.MAX_ROWS:
        raise InputError(f"it is over the limit of {files.MAX_ROWS:,} rows. Keep a random part.")
    cells = rows[files.aligned(rows, len(names))].reindex(columns=range(len(names))).astype(object)
    causes = list(_line_faults(grid, header, cells))
    features, targets = choose(cells, names, dataset, causes)
    if len(features) > MAX_FEATURES:
        _refuse([*causes, TOO_WIDE.format(len(features), MAX_FEATURES)])

    values = convert(cells[features + targets], names, form, causes)
    missing = values.isna()
    if dropped := missing.any(axis=1).sum():
        if dataset.missing == "drop":
            values = values.dropna()
        else:
            causes.append(
                f"it has {counted(missing.sum().sum(), 'missing value')} in {counted(dropped, 'row')}: "
                f"{located(missing, cells, names)}. Fill them in, set `missing: drop` to drop those rows, "
                "or leave the column out."
            )
    if (count := len(rows) - len(cells) + len(values)) < MIN_ROWS:
        after = f" after dropping {len(rows) - count:,}" if count < len(rows) else ""
        causes.append(f"it has {count} rows of data{after}, and nested cross-validation needs {MIN_ROWS}.")
    coded = [_coded(values[place], names[place]) for place in features if place in values]
    if (width := sum(part.shape[1] for part in coded)) > MAX_FEATURES:
        causes.append(TOO_WIDE.format(width, MAX_FEATURES))
    if len(values) >= MIN_ROWS:
        causes += _variation_faults(values, features, targets, dataset.target)
    _refuse(causes)

    frame = pd.concat(coded, axis=1)
    notes = [f"{len(frame):,} rows, {counted(width, 'feature')}, target {dataset.target!r}"]
    notes += [form] if form.startswith("sheet") else []
    if categorical := listed(repr(names[place]) for place in values.select_dtypes(object)):
        notes.append(f"coded as categories: {categorical}")
    if unused := [place for place in cells if place not in values and cells[place].any()]:
        notes.append("left out " + listed(repr(names[place] or f"column {place + 1}") for place in unused))
    notes += [f"dropped {counted(dropped, 'row')} with missing values"] if dropped else []
    notes += [f"the data start on line {rows.index[0]}"] if rows.index[0] > 2 else []
    return Table(tuple(frame), np.array(frame, float, order="C"), np.array(values[targets[0]])), notes


def _line_faults(grid: pd.DataFrame, header: files.Header, cells: pd.DataFrame) -> Iterator[str]:
    lengths = grid.loc[header.line + 1 :].drop(cells.index).count(axis=1)
    if shown := listed(f"line {line} has {length}" for line, length in lengths.items()):
        yield (
            f"it has {len(header.names)} column names, but another number of cells in "
            f"{counted(len(lengths), 'line')}: {shown}. Give each column a name and each row one cell "
            "a column, and remove any note or thousands separator."
        )
    if cells.empty:
        return
    # A sorted sheet may have its header among the data, which would then pass for titles.
    above, first = grid.loc[: header.line - 1], cells.iloc[0].str.fullmatch(NUMBER)
    numeric = above.apply(lambda column: column.str.fullmatch(NUMBER, na=False)).astype(bool)
    stray = above.index[numeric[first.index[first]].all(axis=1)]
    if first.any() and len(stray):
        yield f"it has {counted(len(stray), 'line')} of numbers above the header. Move line {header.line} up."
    for place, label in cells.iloc[-1].items():
        if label.lower().rstrip(":") in SUMMARIES and (cells[place] == label).sum() == 1:
            yield f"line {cells.index[-1]} is labelled {label!r}, like a summary. Delete or relabel it."


def _variation_faults(
    values: pd.DataFrame, features: list[int], targets: list[int], name: str
) -> Iterator[str]:
    for _, target in values.filter(targets).items():
        if target.dtype == object:
            yield f"the target {name!r} has no numbers. Code it as numbers, or change `target`."
        elif target.nunique() == 1 and np.isfinite(target).all():
            yield f"the target {name!r} is the same in every row. Choose another `target`."
        elif float(target.max()) - float(target.min()) < 1 / MAX_MAGNITUDE:
            yield f"the target {name!r} varies by under {1 / MAX_MAGNITUDE:g}. Rescale it."
    if all(place in values and values[place].nunique() == 1 for place in features):
        yield "it has no feature that differs between rows. Check the file, `features` and `exclude`."


def _coded(column: pd.Series, name: str) -> pd.DataFrame:
    """A column of numbers as it is, or one of 0 and 1 for each category. Two categories need only one."""
    if column.dtype != object:
        return column.to_frame(name)
    return pd.get_dummies(column, prefix=name, prefix_sep="=", drop_first=column.nunique() == 2)


def _refuse(causes: list[str]) -> None:
    if causes:
        heading = [f"it has {len(causes)} problems."] if len(causes) > 1 else []
        raise InputError("\n  - ".join(heading + causes))
