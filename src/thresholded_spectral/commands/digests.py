"""Digests of settings, files and code. They depend on content alone, never on a path or a time."""

import ast
import hashlib
import json
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
# Parsing only these statements, not whole modules, keeps Snakemake's start quick.
IMPORT = re.compile(r"^ *(from [\w.]+ import (?:\([^)]*\)|.*)|import [\w.]+(?: as \w+)?$)", re.MULTILINE)
DISTRIBUTIONS = {"sklearn": "scikit-learn", "ruamel": "ruamel.yaml"}


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_digest(entry: str) -> str:
    """Of all that a module imports, such as `figures.ratio`, or one function, as `commands.simulate:fit`."""
    files, libraries = dependencies(entry)
    return digest(list(map(_source_digest, sorted(files))), list(map(library_version, sorted(libraries))))


def dependencies(entry: str) -> tuple[set[Path], set[str]]:
    """The package's files that `entry` reaches by imports, with the data beside them, and the libraries."""
    module, _, function = entry.partition(":")
    (start,) = _module_files(module)
    source = start.read_text(encoding="utf-8")
    if function:
        # What the module's other functions import for themselves does not count.
        parts = (part for part in ast.parse(source).body if getattr(part, "name", function) == function)
        source = "\n".join(map(ast.unparse, parts))
    files, libraries, waiting = {start}, set(), list(_imports(source))
    while waiting:
        top, _, rest = waiting.pop().partition(".")
        if top == PACKAGE.name:
            for path in set(_module_files(rest)) - files:
                files.add(path)
                waiting += _imports_of(path)
        elif top not in sys.stdlib_module_names:
            libraries.add(DISTRIBUTIONS.get(top, top))
    return files.union(*(_data_files(path.parent) for path in files)), libraries


def source_digests(files: Iterable[Path]) -> dict[str, str]:
    return {path.relative_to(PACKAGE).as_posix(): _source_digest(path) for path in files}


@cache
def library_version(name: str) -> str:
    from importlib.metadata import version

    return version(name)


def _imports(source: str) -> Iterator[str]:
    """The names that may be modules: `from a import b` gives a and a.b."""
    for statement in ast.parse("\n".join(IMPORT.findall(source))).body:
        if isinstance(statement, ast.ImportFrom):
            yield from (
                statement.module or "",
                *(f"{statement.module}.{each.name}" for each in statement.names),
            )
        elif isinstance(statement, ast.Import):
            yield from (each.name for each in statement.names)


@cache
def _imports_of(path: Path) -> list[str]:
    return list(_imports(path.read_text(encoding="utf-8")))


@cache
def _module_files(module: str) -> list[Path]:
    stem = PACKAGE.joinpath(*module.split("."))
    return [path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()]


@cache
def _data_files(folder: Path) -> list[Path]:
    return [*folder.glob("[!.]*.csv"), *folder.glob("templates/[!.]*[!~]")]


_source_digest = cache(file_digest)
