"""A data set as a config states it."""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from thresholded_spectral.config.fields import WHOLE, WORD, Name, Section, several


def _not_empty(columns: tuple[str, ...]) -> tuple[str, ...]:
    if not columns:
        raise ValueError("The list is empty. Give at least one column, or remove the key.")
    return columns


def _all_different(names: tuple[str, ...]) -> tuple[str, ...]:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"{name!r} is given {count} times. Give each column its own name.")
    return names


# Repeats are kept: `[Dose, mg, Weight, mg]` may be two names with commas, which only the file can tell.
Columns = Annotated[tuple[str, ...], several(str)]
SomeColumns = Annotated[Columns, AfterValidator(_not_empty)]


class Dataset(Section):
    """A table of the user's own data."""

    name: Name
    """The data set's name in tables and figures."""
    path: str
    """Delimited text, a workbook, or `sklearn:diabetes`."""
    target: str
    """The column to predict."""
    features: SomeColumns | None = None
    """The columns to predict from. By default, all others."""
    exclude: Columns | None = None
    """The columns to leave out, in place of `features`."""
    names: Annotated[SomeColumns, AfterValidator(_all_different)] | None = None
    """The name of every column, in order, for a file with no header."""
    missing: Annotated[Literal["refuse", "drop"], WORD] = "refuse"
    """Whether a missing value in a column that is used refuses the file or drops its row."""
    max_rank: Annotated[int, Field(ge=1, le=12_000), WHOLE] | None = None
    """A cap on the rank of each fit, which trades accuracy for time. By default the rank rises as needed."""

    @model_validator(mode="after")
    def _choose_columns_one_way(self) -> Self:
        if self.features and self.exclude:
            raise ValueError("`features` and `exclude` both choose the columns. Keep one of them.")
        return self
