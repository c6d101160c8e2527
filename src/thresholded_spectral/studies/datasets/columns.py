"""The columns that a data set's keys choose. Each function adds what is wrong to `causes`."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from thresholded_spectral.config import Dataset
from thresholded_spectral.studies.datasets.cells import is_number
from thresholded_spectral.studies.datasets.refusal import counted, listed, quoted

COMMENT_MARK = re.compile(r"^#\s*(?=\S)")
# pandas saves its index without a name, and calls that column "Unnamed: 0" when it reads the file back.
INDEX_NAME = re.compile(r"(Unnamed: 0(\.\d+)?)?")
MAX_NAME_PIECES = 5


class Choice(NamedTuple):
    """Columns by their place. `target` is None only if `causes` says why."""

    features: list[int]
    target: int | None
    indexes: list[int]


def plain_name(name: str) -> str:
    """A name without the differences that people do not mean: letter case, spacing, a leading #."""
    name = unicodedata.normalize("NFKC", COMMENT_MARK.sub("", name.strip())).casefold()
    return " ".join(name.replace(",", ", ").split())


def choose_columns(names: Sequence[str], cells: pd.DataFrame, dataset: Dataset, causes: list[str]) -> Choice:
    targets = _find("target", [dataset.target], names, causes)
    target = targets[0] if targets else None
    key = "features" if dataset.features else "exclude"
    named = _find(key, dataset.features or dataset.exclude or (), names, causes)
    if target in named:
        causes.append(f"the target {dataset.target!r} is also under `{key}`. Remove it there.")
    if dataset.features:
        return Choice([place for place in named if place != target], target, [])

    others = [place for place in cells if place not in {*targets, *named}]
    filled = [place for place in others if names[place] or (cells[place] != "").any()]
    first_named = next((place for place in cells if not INDEX_NAME.fullmatch(names[place])), 0)
    indexes = [place for place in filled if place < first_named and _is_index(cells[place])]
    if unnamed := [place for place in filled if not names[place] and place not in indexes]:
        causes.append(
            f"it has {counted(len(unnamed), 'column')} with values but no name: "
            f"{listed(f'column {place + 1}' for place in unnamed)}. "
            "Name each, or list the columns to use under `features`."
        )
    return Choice([place for place in filled if names[place] and place not in indexes], target, indexes)


def _find(key: str, wanted: Sequence[str], names: Sequence[str], causes: list[str]) -> list[int]:
    by_plain_name: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        if name:
            by_plain_name.setdefault(plain_name(name), []).append(place)
    found, unknown = [], []
    for name in dict.fromkeys(_rejoined(wanted, set(by_plain_name))):
        similar = by_plain_name.get(plain_name(name), [])
        places = [place for place in similar if names[place] == name.strip()] or similar
        if len(places) > 1 and key != "exclude":
            causes.append(f"{len(places)} columns are named {name!r}. Rename all but one.")
        if not places:
            unknown.append(name)
        found += places
    if unknown:
        causes.append(
            f"no column is named {listed(map(quoted, unknown))}. "
            f"Correct `{key}`: the columns are {listed(quoted(name) for name in names if name)}."
        )
    return list(dict.fromkeys(found))


def _rejoined(pieces: Sequence[str], known: set[str]) -> Iterator[str]:
    """The names, with any such as "Dose, mg" whole again that a config's list split at the comma."""
    while pieces:
        runs = (pieces[:length] for length in range(MAX_NAME_PIECES, 1, -1))
        split_names = (
            run
            for run in runs
            if plain_name(", ".join(run)) in known and not known.issuperset(map(plain_name, run))
        )
        run = next(split_names, pieces[:1])
        yield ", ".join(run)
        pieces = pieces[len(run) :]


def _is_index(cells: pd.Series) -> bool:
    """Row labels all differ, or count up in runs as those of joined tables do. Fractions are measurements."""
    if cells.str.fullmatch(r"[0-9]+").all():
        return cells.is_unique or (cells.astype(float).diff() == 1).mean() > 0.5
    return cells.is_unique and cells.map(is_number).mean() < 0.5
