"""The output folder: which of its files a run made, and so may replace or remove.

Each output has a record in `.made/`, written before the output takes its name. It lies outside `work/`,
which users may delete.
"""

import fcntl
import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

from thresholded_spectral.commands.digests import digest, file_digest
from thresholded_spectral.commands.files import read_json, write_json
from thresholded_spectral.errors import InputError


class Record(NamedTuple):
    """The key of the settings and code that made an output, its checksum, and which working folder ran."""

    key: str = ""
    sha256: str = ""
    runner: str = ""


class OutputFolder:
    """Outputs are named by their paths within it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.records = path / ".made"
        # Relative, so that it survives a move of both folders.
        self._runner = digest(os.path.relpath(Path.cwd().resolve(), path.resolve()))

    def name(self, path: str | Path) -> str:
        return Path(path).relative_to(self.path).as_posix()

    def record(self, name: str, key: str = "", content: Path | None = None) -> None:
        record = Record(key, file_digest(content) if content else "", self._runner)
        write_json(record._asdict(), self.records / f"{name}.json")

    def made(self) -> dict[str, Record]:
        """The files here that a run made."""
        records = {}
        for path in self.records.rglob("[!.]*.json"):
            name = path.relative_to(self.records).as_posix().removesuffix(".json")
            if (self.path / name).is_file():
                records[name] = Record()
                # A damaged record still says that the file is ours.
                with suppress(ValueError, TypeError):
                    records[name] = Record(**read_json(path))
        return records

    def intact(self) -> dict[str, str]:
        """The key of each output that is still as it was made."""
        made = self.made().items()
        return {name: record.key for name, record in made if record.sha256 == file_digest(self.path / name)}

    def refuse_others_files(
        self, outputs: Iterable[str], inputs: Iterable[Path], ours: Iterable[str]
    ) -> None:
        """A run may write or remove only files that a run made, and never an input."""
        outputs, ours = sorted(outputs), set(ours)
        touched = {(self.path / name).resolve() for name in (*outputs, *ours)}
        for path in inputs:
            if path.resolve() in touched:
                raise InputError(
                    f"{path} is an input, and a run would overwrite or remove it as an output. "
                    "Rename or move it, or name another folder under 'results'."
                )
        for path in (self.path / name for name in outputs if name not in ours):
            if os.path.lexists(path):
                raise InputError(
                    f"{path} was not made by a run in this folder, and a run would overwrite it. "
                    "Rename or move it, or name another folder under 'results'."
                )

    def clear(self, keys: Mapping[str, str]) -> Path | None:
        """Remove each output that does not have its key in `keys`, or is damaged.

        One that was edited, or made from another working folder, moves to a folder that is returned.
        """
        intact, aside = self.intact(), self.path / "replaced" / time.strftime("%Y-%m-%d-%H%M%S")
        for name, record in self.made().items():
            if name in intact and intact[name] == keys.get(name):
                continue
            if name in intact and record.runner == self._runner:
                (self.path / name).unlink()
            else:
                (aside / name).parent.mkdir(parents=True, exist_ok=True)
                (self.path / name).rename(aside / name)
            (self.records / f"{name}.json").unlink()
        return aside if aside.exists() else None

    def lock(self) -> None:
        """Keep other runs out until this process ends, however it ends."""
        self.records.mkdir(parents=True, exist_ok=True)
        _hold(self.records.resolve() / "lock")


@cache
def _hold(path: Path) -> IO[str]:
    """The cache keeps the file open, and lets one process ask twice."""
    file = path.open("w")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        raise InputError(
            f"Another run is writing to {path.parents[1]}. Wait for it, or name another under 'results'."
        ) from None
    except OSError:
        pass  # Some cluster file systems have no locks.
    return file
