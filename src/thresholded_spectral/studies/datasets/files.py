"""Text files and workbooks, as numbered lines of cells."""

import csv
import io
from collections.abc import Iterator
from typing import NamedTuple

import chardet
import pandas as pd
from python_calamine import CalamineError

from thresholded_spectral.errors import InputError

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
# A table of numbers has too few letters to tell more encodings apart: "größe" would pass for Chinese.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


class Line(NamedTuple):
    number: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """The number of cells up to the last that holds anything."""
        return next((place for place in range(len(self.cells), 0, -1) if self.cells[place - 1]), 0)

    def fills(self, width: int) -> bool:
        """Whether it has a cell for each of so many columns, and no value beyond them."""
        return self.extent <= width <= len(self.cells)


def decode(content: bytes) -> str:
    encoding = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=ENCODINGS, no_match_encoding=None
    )["encoding"]
    if encoding is None:
        raise InputError(
            "it is not text in UTF-8, UTF-16 or cp1252. Unpack it if it is compressed, give a workbook "
            "its suffix, such as .xlsx, or save it as CSV in UTF-8."
        )
    return content.decode(encoding, errors="replace")


def text_lines(text: str, delimiter: str, strict: bool = True) -> Iterator[Line]:
    """The lines that hold anything. A space as the delimiter stands for any run of spaces and tabs."""
    source: Iterator[str] = io.StringIO(text, newline=None)
    if delimiter == " ":
        source = (line.strip().replace("\t", " ") for line in source)
    # pandas.read_csv would pad a short line as if its last cells were empty, which hides shifted cells.
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            if any(cells := list(map(str.strip, cells))):
                yield Line(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"line {start} has a stray or unclosed quote ({error}). Mend it.") from error


def workbook_lines(content: bytes) -> dict[str, list[Line]]:
    """The rows that hold anything, by sheet. A number's text reads back as the same number."""
    try:
        sheets = pd.read_excel(
            io.BytesIO(content), None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
    except CalamineError as error:
        raise InputError(
            f"it cannot be opened as a workbook ({error}). Save it again without a password or, "
            "if it is text, give it the suffix .csv."
        ) from error
    return {
        name: [
            Line(number, cells)
            for number, row in enumerate(sheet.to_numpy(), 1)
            if any(cells := [str(cell).strip() for cell in row])
        ]
        for name, sheet in sheets.items()
    }
