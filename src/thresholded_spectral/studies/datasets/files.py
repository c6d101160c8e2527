"""The table in a text file or workbook: its column names, and its cells as text."""

import io
import re
from dataclasses import dataclass, field
from pathlib import Path

import chardet
import numpy as np
import pandas as pd
from python_calamine import CalamineError

from thresholded_spectral.config.datasets import Dataset
from thresholded_spectral.errors import InputError
from thresholded_spectral.studies.datasets.columns import NUMBER, plain_name

MAX_BYTES = 50_000_000
MAX_ROWS = 100_000
OPENING_LINES = 200
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
# Of two that fit a file equally well, the earlier is taken.
DELIMITERS = "\t;|, "
# A table of numbers has too few letters to tell more encodings apart: "größe" would pass for Chinese.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
AS_TEXT = {"header": None, "dtype": object, "na_filter": False}


@dataclass(order=True)
class Header:
    """One guess at a header. The best has most rows with a number for a target, then most numbers."""

    targets: int = 0
    numbers: int = 0
    aligned: bool = False
    line: int = 0
    names: tuple[str, ...] = field(default=(), compare=False)


def read_grid(dataset: Dataset) -> tuple[pd.DataFrame, Header, str]:
    """The cells by line number, the header among them, and the delimiter or the sheet's description."""
    content = _content(dataset.path)
    if Path(dataset.path).suffix.lower() in WORKBOOKS:
        sheets = _sheets(content)
        headers = {name: _header(grid[:OPENING_LINES], dataset) for name, grid in sheets.items()}
        if len(tables := [name for name in headers if headers[name].targets]) > 1:
            raise InputError(f"{len(tables)} sheets could hold it: {tables}. Save one as a file of its own.")
        sheet = max(headers, key=headers.__getitem__)
        return sheets[sheet], headers[sheet], f"sheet {sheet!r}"
    guess = chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=ENCODINGS, no_match_encoding=None)
    text = io.TextIOWrapper(io.BytesIO(content), guess["encoding"] or "utf-8", errors="replace").read()
    if "\0" in text or (not guess["encoding"] and "\ufffd" in text):
        raise InputError("it is not UTF-8, UTF-16 or cp1252 without NULs. Unpack it, or save it as UTF-8.")
    opening = "\n".join(text.lstrip("\n").split("\n", OPENING_LINES)[:OPENING_LINES])
    headers = {each: _header(_split(opening, each, on_bad_lines="skip"), dataset) for each in DELIMITERS}
    delimiter = max(headers, key=headers.__getitem__)
    grid = _split(text, delimiter, on_bad_lines="error")
    return grid, _header(grid[:OPENING_LINES], dataset), delimiter


def aligned(grid: pd.DataFrame, width: int) -> pd.Series:
    """Which lines have a cell for each of so many columns, and no value beyond them."""
    return (grid.count(axis=1) >= width) & ~grid.iloc[:, width:].any(axis=1)


def _content(path: str) -> bytes:
    if path == "sklearn:diabetes":
        from sklearn.datasets import load_diabetes

        return load_diabetes(scaled=False, as_frame=True).frame.to_csv(index=False).encode()
    if path.startswith("sklearn:"):
        raise InputError("the only bundled data set is sklearn:diabetes. For other data, give a file's path.")
    file = Path(path).expanduser()
    try:
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over the limit of {MAX_BYTES // 10**6} MB. Keep fewer rows or columns.")
        return file.read_bytes()
    except OSError as error:
        remedy = "Check `path`: it starts from the working folder."
        raise InputError(f"it cannot be read ({error.strerror}). {remedy}") from error


def _sheets(content: bytes) -> dict[str, pd.DataFrame]:
    try:
        sheets = pd.read_excel(io.BytesIO(content), None, engine="calamine", **AS_TEXT)
    except CalamineError as error:
        raise InputError(f"it cannot be opened as a workbook ({error}). Save it as CSV.") from error
    return {name: _tidy(sheet.map(str).astype(object), sheet.index + 1) for name, sheet in sheets.items()}


def _split(text: str, delimiter: str, on_bad_lines: str) -> pd.DataFrame:
    if delimiter == " ":
        text = "\n".join(re.sub("[ \t]+", " ", line.strip()) for line in text.split("\n"))
    # pandas must be told the longest line's width. A quoted cell may hold delimiters and line breaks.
    lines = re.sub(rf'(?m)(^|[{delimiter}]) *("[^"]*")+', r"\1x", text).split("\n")
    width = 1 + max(line.count(delimiter) for line in lines)
    if sum(bool(line.strip(DELIMITERS)) for line in lines) > OPENING_LINES + MAX_ROWS:
        raise InputError(f"it is over the limit of {MAX_ROWS:,} rows. Keep a random part.")
    if width * len(lines) > 2 * MAX_BYTES:
        raise InputError(f"it has {len(lines):,} lines, one with {width:,} cells. Delete notes and padding.")
    # The C engine would pad a short line with blanks, which hides shifted cells. This one pads with None.
    options = {"engine": "python", "skip_blank_lines": False, "skipinitialspace": True, **AS_TEXT}
    source = io.StringIO(text)
    try:
        grid = pd.read_csv(source, sep=delimiter, names=range(width), on_bad_lines=on_bad_lines, **options)
    except pd.errors.ParserError as error:
        line = 1 + text.count("\n", 0, text.rfind('"', 0, source.tell()))
        raise InputError(f"a quote on or above line {line} is stray or unclosed ({error}).") from error
    # A row with cells of several lines takes up as many lines of the file.
    heights = np.array([1 + "".join(filter(None, row)).count("\n") for row in grid.to_numpy()], dtype=int)
    return _tidy(grid, 1 + heights.cumsum() - heights)


def _tidy(grid: pd.DataFrame, lines: pd.Index) -> pd.DataFrame:
    grid = grid.apply(lambda column: column.str.strip()).set_axis(lines)
    return grid[grid.any(axis=1)]


def _header(opening: pd.DataFrame, dataset: Dataset) -> Header:
    """The best of the lines that name the target: a title or a category may name it too."""
    numeric = opening.map(lambda cell: bool(cell and NUMBER.fullmatch(cell))).astype(bool)
    lines = {line: np.trim_zeros(row.dropna().tolist(), "b") for line, row in opening.iterrows()}
    target = plain_name(dataset.target)

    def scored(line: int, names: list[str]) -> Header:
        below, fits = numeric.loc[line + 1 :], aligned(opening.loc[line + 1 :], len(names))
        places = [place for place, name in enumerate(names) if plain_name(name) == target]
        targets = below[fits].filter(places).any(axis=1).sum()
        uncommented = (names[0].removeprefix("# "), *names[1:])
        return Header(targets, below.to_numpy().sum(), fits.all(), line, uncommented)

    # Where the table starts if no line names the target. A title is one cell of text, or a comment.
    table = [line for line, cells in lines.items() if cells[0] != "#" and (cells[1:] or numeric[0][line])]
    if not table:
        return Header()
    if dataset.names:
        return scored(table[0] - 1, list(dataset.names))
    guesses = [(table[0], lines[table[0]])]
    for line, cells in lines.items():
        # numpy.savetxt puts a # before the names, and they may be typed with another delimiter than the data.
        typed = re.split(r"[\s,]+", " ".join(cells).lstrip("# ")) if cells[0] == "#" or not cells[1:] else []
        for names in (cells, typed):
            if len(names) > 1 and target in map(plain_name, names):
                guesses.append((line, names))
    return max(scored(line, names) for line, names in guesses)
