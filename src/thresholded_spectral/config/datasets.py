"""A data set as a config states it."""

from typing import Annotated

from thresholded_spectral.config.fields import DISTINCT, Name, Section, several


class Dataset(Section):
    """A table of the user's own data."""

    name: Name
    """The data set's name in tables and figures."""
    path: str
    """Delimited text with a header, or `sklearn:diabetes`."""
    target: str
    """The column to predict."""
    features: Annotated[tuple[str, ...], DISTINCT, several(str)] | None = None
    """The columns to predict from. By default, all others."""
