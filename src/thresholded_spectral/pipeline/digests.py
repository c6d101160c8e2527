"""Digests of settings, code and libraries. They depend on content alone, never on a path or a time."""

import hashlib
import json
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


@cache
def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def code_files(entry: str) -> list[Path]:
    """The files of a module or subpackage, such as `figures/ratio` or `method`, its data included."""
    folder = PACKAGE / entry
    if not folder.is_dir():
        return [folder.with_suffix(".py")]
    return sorted(path for path in folder.rglob("[!.]*") if path.suffix in (".py", ".csv", ".html", ".css"))


@cache
def code_digest(entries: tuple[str, ...], libraries: tuple[str, ...]) -> str:
    return digest(list(map(_entry_digest, entries)), list(map(library_version, libraries)))


@cache
def _entry_digest(entry: str) -> str:
    return digest([file_digest(path) for path in code_files(entry)])


@cache
def library_version(name: str) -> str:
    return version(name)
