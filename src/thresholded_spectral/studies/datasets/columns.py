"""The columns that a data set's keys choose, as numbers or categories. What is wrong goes to `causes`."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import inf
from unicodedata import normalize

import pandas as pd

from thresholded_spectral.arrays import MAX_MAGNITUDE
from thresholded_spectral.config.datasets import Dataset

MAX_CATEGORIES = 20
# Stricter than float(), which reads a label such as 2024_01 as one number.
NUMBER = re.compile(r"[+\-−]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+\-−]?\d+)?|(?a:true|false)", re.IGNORECASE)
# Such as 1,234.5, $5 or 12%: a quantity that categories would rob of its order.
QUANTITY = r"\W*\d[\d.,'’\s]*\W*"
MISSING = {"", "?", "na", "n/a", "nan", "<na>", "null", "#n/a", "#div/0!", "#value!", "#ref!", "#num!"}


def plain_name(name: str) -> str:
    """A name without the differences that people do not mean: letter case, spacing, a leading #."""
    return "".join(normalize("NFKC", name).casefold().split()).removeprefix("#")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], shown: int = 12) -> str:
    items = list(items)
    return ", ".join(items[:shown]) + (f" and {len(items) - shown:,} more" if items[shown:] else "")


def located(faulty: pd.DataFrame, cells: pd.DataFrame, names: Sequence[str]) -> str:
    """How many cells of each column are faulty, and its first."""
    parts = []
    for place in faulty.columns[faulty.any()]:
        found = cells.loc[faulty[place], place]
        first = repr(found.iloc[0][:40]) if found.iloc[0] else "a blank"
        parts.append(f"{len(found):,} in {names[place]!r} (first {first} on line {found.index[0]})")
    return listed(parts)


def _find(key: str, wanted: Sequence[str], names: Sequence[str], causes: list[str]) -> list[int]:
    """The places of the columns that a key names."""
    plain, found, unknown = list(map(plain_name, names)), [], []
    while wanted:
        # A config's list splits a name such as "Dose, mg" at its comma.
        joined = (n for n in range(5, 1, -1) if plain_name(",".join(wanted[:n])) in plain)
        pieces = next((n for n in joined if not set(map(plain_name, wanted[:n])) <= set(plain)), 1)
        name, wanted = ", ".join(wanted[:pieces]).strip(), wanted[pieces:]
        similar = [place for place, each in enumerate(plain) if names[place] and each == plain_name(name)]
        places = [place for place in similar if names[place] == name] or similar
        if not places:
            unknown.append(repr(name))
        if len(places) > 1 and key != "exclude":
            causes.append(f"{len(places)} columns are named {name!r}. Rename all but one.")
        found += places
    if unknown:
        known = listed(repr(name[:40]) for name in names)
        remedy = f"Correct `{key}`, or give `names` for a file with no header"
        causes.append(f"no column is named {listed(unknown)}. {remedy}: the columns are {known}.")
    return list(dict.fromkeys(found))


def choose(
    cells: pd.DataFrame, names: Sequence[str], dataset: Dataset, causes: list[str]
) -> tuple[list[int], list[int]]:
    """The places of the features, and of the target."""
    targets = _find("target", [dataset.target], names, causes)
    key = "features" if dataset.features else "exclude"
    named = _find(key, dataset.features or dataset.exclude or (), names, causes)
    if set(targets) & set(named):
        causes.append(f"the target {dataset.target!r} is also under `{key}`. Remove it there.")
    if not dataset.features:
        # pandas saves its index first, without a name, and calls it "Unnamed: 0" if it is saved again.
        labels = cells[0].is_unique or cells[0][:2].tolist() == ["0", "1"]
        if not names[0] and labels and not cells[0].str.fullmatch(r"-?\d*[.,]\d+(e.\d+)?").any():
            named += [place for place, name in enumerate(names) if not place or name.startswith("Unnamed: 0")]
        named = [place for place in cells if place not in named and (names[place] or cells[place].any())]
    if unnamed := listed(f"column {place + 1}" for place in named if not names[place]):
        causes.append(f"it has values but no name in {unnamed}. Name each, or list the `features`.")
    return [place for place in named if names[place] and place not in targets], targets


def convert(cells: pd.DataFrame, names: Sequence[str], delimiter: str, causes: list[str]) -> pd.DataFrame:
    """Each column as numbers or categories, with NaN for a missing value only. Other text is left out."""
    proven = _proven_mark("\n".join(cells.to_numpy().ravel()))
    mark = proven or ("," if delimiter == ";" else ".")
    columns, texts = {}, []
    unreadable = pd.DataFrame(False, cells.index, cells.columns)
    for place, column in cells.items():
        numbers = _numbers(column, mark).where(lambda read: read.abs() <= MAX_MAGNITUDE)
        words = column[numbers.isna()]
        words = words[~words.str.lower().isin(MISSING)]
        if numbers.notna().any() or words.str.fullmatch(QUANTITY).all():
            faulty = words.index[~words.str.lower().isin(["none", "-", "."])]
            unreadable.loc[faulty, place] = True
            # Without proof, three decimals throughout are a format, but 4.216 beside 816 is not.
            if not proven and delimiter in ("\t", ";", "|", " "):
                marked = column[numbers.notna()].str.contains(mark, regex=False)
                unreadable.loc[marked.index[marked & ~marked.all()], place] = True
            # An unreadable cell must not pass for a missing one.
            columns[place] = numbers.mask(unreadable[place], inf)
        elif words.nunique() <= min(MAX_CATEGORIES, len(column) / 2):
            columns[place] = words.str.normalize("NFC").str.split().str.join(" ").astype(object)
        else:
            texts.append(f"{names[place]!r} has {words.nunique():,}, such as {words.iloc[0][:40]!r}")
    if texts:
        causes.append(
            f"text has too many values for categories (over {MAX_CATEGORIES}, or over half the rows): "
            f"{listed(texts)}. Write plain numbers, or leave each column out with `exclude` or `features`."
        )
    if unreadable.any(axis=None):
        causes.append(
            f"it has {counted(unreadable.sum().sum(), 'unreadable cell')} among its numbers: "
            f"{located(unreadable, cells, names)}. Write each like -1234{mark}5, under {MAX_MAGNITUDE:g} in "
            "size and with no thousands separator: 2.075 is surely decimal only with commas between the "
            "cells. Delete any row of units, and give `names` only for a file with no header."
        )
    return pd.DataFrame(columns, cells.index)


def _proven_mark(text: str) -> str | None:
    """The decimal mark, if a line such as 0.075 or 2.07 shows it. That of 2.075 could separate thousands."""
    for mark in ",.":
        decimal = rf"(?im)^[+\-−]?(?![1-9]\d?\d?[.,]\d\d\d$)(\d+[{mark}]\d*|[{mark}]\d+)(e.?\d+)?$"
        if mark in text and re.search(decimal, text):
            return mark
    return None


def _numbers(column: pd.Series, mark: str) -> pd.Series:
    # astype keeps every bit of a long number, which to_numeric does not in pandas 2.
    if mark == "." and re.fullmatch("[0-9.eE+-]*", "".join(column.to_numpy())):
        # Most columns hold nothing but plain numbers, and are read several times faster so.
        with suppress(ValueError):
            return column.astype(float)
    other_mark = "," if mark == "." else "."
    text = column[column.str.fullmatch(NUMBER) & ~column.str.contains(other_mark, regex=False)]
    text = text.str.lower().str.replace(",", ".").str.replace("−", "-")
    return text.mask(text == "true", "1").mask(text == "false", "0").astype(float).reindex(column.index)
