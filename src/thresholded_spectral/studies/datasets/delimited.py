"""A file of delimited text, as numbered lines of cells."""

import csv
import io
from pathlib import Path
from typing import NamedTuple

import clevercsv

from thresholded_spectral.errors import InputError

MAX_BYTES = 50_000_000
DELIMITERS = [",", ";", "\t", "|", " "]
DETECTION_LINES = 30
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"}
NOT_TEXT = "this is not UTF-8 text: it has another encoding, or is not text at all. Save it as CSV in UTF-8."


class Line(NamedTuple):
    number: int
    cells: list[str]


def read_lines(path: Path) -> tuple[list[Line], str]:
    """The lines that hold anything, header first, and the delimiter."""
    text = _read_text(path)
    opening = "\n".join(text.lstrip().split("\n", DETECTION_LINES)[:DETECTION_LINES])
    dialect = clevercsv.Detector().detect(opening, delimiters=DELIMITERS)
    delimiter = (dialect.delimiter if dialect else "") or ","
    # Where spaces separate the cells, those at the end of a line separate nothing.
    source = map(str.rstrip, io.StringIO(text)) if delimiter == " " else io.StringIO(text)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    lines, start = [], 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                lines.append(Line(start, cells))
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {start} has a stray or unclosed quote ({error}). Mend it.") from error
    if not lines:
        raise InputError("the file is empty. It needs a header line and rows of numbers.")
    if delimiter == "\t" and len(lines[0].cells) == 1 and len(lines) > 1:
        # A header typed with spaces, over data exported with tabs.
        names = lines[0].cells[0].split()
        if len(names) == len(lines[1].cells):
            lines[0] = Line(lines[0].number, names)
    return lines, delimiter


def _read_text(path: Path) -> str:
    if path.suffix.lower() in WORKBOOKS:
        raise InputError("this is a workbook. Save the sheet as CSV, and give that file's path.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                f"the file is over the limit of {MAX_BYTES // 10**6} MB. Keep fewer rows or columns."
            )
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(
            f"the file cannot be read ({error.strerror}). Check `path`: it starts from the working folder."
        ) from error
    except UnicodeDecodeError as error:
        raise InputError(NOT_TEXT) from error
    if "\0" in text:
        raise InputError(NOT_TEXT)
    return text
