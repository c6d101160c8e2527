"""Where a file's table is: its sheet or delimiter, and its header, the line that names the target."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean, mode
from typing import NamedTuple

from thresholded_spectral.config import Dataset
from thresholded_spectral.errors import InputError
from thresholded_spectral.studies.datasets import files
from thresholded_spectral.studies.datasets.cells import is_number
from thresholded_spectral.studies.datasets.columns import COMMENT_MARK, plain_name
from thresholded_spectral.studies.datasets.files import Line
from thresholded_spectral.studies.datasets.refusal import counted, listed, quoted

DIABETES = "sklearn:diabetes"
MAX_BYTES = 50_000_000
MAX_ROWS = 100_000
# Of two that fit a file equally well, the earlier is taken.
DELIMITERS = ["\t", ";", "|", ",", " "]
OPENING_LINES = 200


class Layout(NamedTuple):
    names: list[str]
    rows: list[Line]
    skipped: int
    delimiter: str = ""
    sheet: str = ""


class Fit(NamedTuple):
    """How much an opening looks like the data set's table. The greater of two is the better."""

    has_columns: bool
    aligned_share: float
    number_share: float


def read_layout(dataset: Dataset) -> Layout:
    if dataset.path.startswith("sklearn:"):
        return _layout(_bundled_lines(dataset.path), dataset)
    path = Path(dataset.path).expanduser()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over the limit of {MAX_BYTES // 10**6} MB. Keep fewer rows or columns.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"it cannot be read ({error.strerror}). Check `path`: it starts from the working folder."
        ) from error
    if path.suffix.lower() in files.WORKBOOK_SUFFIXES:
        return _workbook_layout(files.workbook_lines(content), dataset)
    return _text_layout(files.decode(content), dataset)


def _bundled_lines(path: str) -> list[Line]:
    if path != DIABETES:
        raise InputError(f"the only bundled data set is {DIABETES}. For other data, give a file's path.")
    from sklearn.datasets import load_diabetes

    frame = load_diabetes(scaled=False, as_frame=True).frame
    rows = [frame.columns, *frame.to_numpy()]
    return [Line(number, list(map(str, row))) for number, row in enumerate(rows, 1)]


def _text_layout(text: str, dataset: Dataset) -> Layout:
    def fit(delimiter: str) -> Fit:
        return _fit(list(islice(files.text_lines(text, delimiter, strict=False), OPENING_LINES)), dataset)

    delimiter = max(DELIMITERS, key=fit)
    # A file with too many rows is refused without reading the rest.
    lines = list(islice(files.text_lines(text, delimiter), OPENING_LINES + MAX_ROWS + 1))
    return _layout(lines, dataset)._replace(delimiter=delimiter)


def _workbook_layout(sheets: dict[str, list[Line]], dataset: Dataset) -> Layout:
    fits = {name: _fit(lines[:OPENING_LINES], dataset) for name, lines in sheets.items()}
    tables = [name for name, fit in fits.items() if fit.has_columns and fit.number_share]
    if len(tables) > 1:
        raise InputError(
            f"{len(tables)} sheets could hold it: {listed(map(quoted, tables))}. "
            "Save the one that you mean as a file of its own."
        )
    sheet = max(fits, key=fits.__getitem__)
    return _layout(sheets[sheet], dataset)._replace(sheet=sheet)


def _fit(opening: Sequence[Line], dataset: Dataset) -> Fit:
    width, rows = _width(opening), opening
    if width < 2:
        return Fit(False, 0, 0)
    if dataset.names:
        has_columns = any(line.fills(len(dataset.names)) for line in opening)
        width = len(dataset.names) if has_columns else width
        rows = [line for line in opening if not _is_title(line)]
    elif header := _header(opening, dataset.target):
        has_columns, width = True, header.extent
        rows = [line for line in opening if line.number > header.number]
    else:
        has_columns = False
    cells = [cell for line in rows for cell in line.cells if cell]
    if not cells:
        return Fit(has_columns, 0, 0)
    return Fit(has_columns, fmean(line.fills(width) for line in rows), fmean(map(is_number, cells)))


def _width(opening: Sequence[Line]) -> int:
    """The usual number of cells in a line, titles and comments aside."""
    extents = [line.extent for line in opening if line.extent > 1 and not line.cells[0].startswith("#")]
    return mode(extents[::-1]) if extents else max((line.extent for line in opening), default=0)


def _header(opening: Sequence[Line], target: str) -> Line | None:
    """The first line that names the target and has the table's width, or failing that, another width."""
    width = _width(opening)
    lines = [_uncommented(line, width) for line in opening]
    # A header may be typed with spaces over data that has another delimiter.
    typed = [
        _uncommented(Line(line.number, re.split(r"[\s,]+", line.cells[0])), width)
        for line in opening
        if line.extent == 1
    ]
    candidates = [
        *(line for line in lines if line.extent == width and not any(map(is_number, line.cells))),
        *(line for line in lines if line.extent >= width),
        *(line for line in typed if line.extent == width),
        *(line for line in lines if 1 < line.extent < width),
    ]
    return next((line for line in candidates if plain_name(target) in map(plain_name, line.cells)), None)


def _uncommented(line: Line, width: int) -> Line:
    """A header without the # that `numpy.savetxt` puts before it."""
    first, *others = line.cells
    if first == "#" and line.extent > width:
        return Line(line.number, others)
    return Line(line.number, [COMMENT_MARK.sub("", first), *others])


def _layout(lines: list[Line], dataset: Dataset) -> Layout:
    opening = lines[:OPENING_LINES]
    width = _width(opening)
    if width < 2:
        raise InputError(
            f"it {'has only one column' if lines else 'is empty'}. It needs a target and features, "
            "separated by commas, semicolons, tabs, bars or spaces."
        )
    if dataset.names:
        names = [name.strip() for name in dataset.names]
        skipped = start = next((place for place, line in enumerate(opening) if not _is_title(line)), 0)
    else:
        header = _header(opening, dataset.target) or _likely_header(opening, width, dataset.target)
        names = header.cells[: header.extent]
        skipped = sum(line.number < header.number for line in opening)
        start = skipped + 1
        if above := [line for line in opening[:skipped] if line.extent >= width and _is_data(line)]:
            raise InputError(
                f"it has {counted(len(above), 'line')} of numbers above the header on line {header.number}, "
                f"first on line {above[0].number}. Move the header to the top, or delete them."
            )
    if len(lines) - start > MAX_ROWS:
        raise InputError(
            f"it is over the limit of {MAX_ROWS:,} rows. "
            "Keep a random part, or fit ThresholdedSpectralRegressorCV yourself."
        )
    return Layout(names, lines[start:], skipped)


def _likely_header(opening: Sequence[Line], width: int, target: str) -> Line:
    """The header of a file in which no line names the target, so that the refusal can list its names."""
    line = next(line for line in opening if line.extent >= width)
    if any(map(is_number, line.cells)):
        raise InputError(
            f"no column is named {target!r}, and the table begins on line {line.number} with "
            f"{listed(map(quoted, line.cells))}. If it has no header, list its {width} columns under "
            "`names`. Otherwise correct `target`."
        )
    return _uncommented(line, width)


def _is_title(line: Line) -> bool:
    first = line.cells[0]
    return first.partition(" ")[0] == "#" or (line.extent == 1 and not is_number(first))


def _is_data(line: Line) -> bool:
    return not _is_title(line) and 2 * sum(map(is_number, line.cells)) > line.extent
