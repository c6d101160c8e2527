"""Files that are whole or absent, and a clear error for a work file that is neither."""

import json
import os
import shutil
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from thresholded_spectral.errors import InputError


def partial_path(path: Path) -> Path:
    """Where a file is written, under its own name, before it takes its place."""
    partial = path.parent / f".partial-{os.getpid()}" / path.name
    partial.parent.mkdir(parents=True, exist_ok=True)
    return partial


def discard(partial: Path) -> None:
    shutil.rmtree(partial.parent, ignore_errors=True)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(value: Any, path: Path) -> Path:
    """Leaves the file alone if it holds this already."""
    content = (json.dumps(value, indent=1, ensure_ascii=False) + "\n").encode()
    if not (path.is_file() and path.read_bytes() == content):
        partial = partial_path(path)
        partial.write_bytes(content)
        partial.replace(path)
        discard(partial)
    return path


def read_arrays(path: Path, *names: str) -> dict[str, Any]:
    """Those of the named arrays that a work file has, or all. Its format has checksums, so damage shows."""
    import numpy as np

    with path.open("rb") as file, suppress(BadZipFile, zlib.error, EOFError, OSError, ValueError):
        stored = np.lib.npyio.NpzFile(file)
        arrays = {name: stored[name] for name in names or stored.files if name in stored}
        if stored.files and all(isinstance(each, np.ndarray) for each in arrays.values()):
            return arrays
    raise InputError(f"{path} is damaged. Delete it, and run again to make it anew.")
