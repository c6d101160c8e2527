"""Call a rule's function from a shell: its keyword arguments are the command's options."""

import argparse
import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NewType, get_args

from thresholded_spectral.commands.digests import PACKAGE, source_digests
from thresholded_spectral.commands.files import discard, partial_path, read_json
from thresholded_spectral.commands.folder import OutputFolder
from thresholded_spectral.errors import InputError

# A path to write to. The function is given another beside it, which takes its place once all are whole.
Output = NewType("Output", Path)
# Names the file of each source file's digest as the run began.
SOURCES_VARIABLE = "THRESHOLDED_SPECTRAL_SOURCES"


def main(*functions: Callable[..., None]) -> None:
    parser = argparse.ArgumentParser()
    commands = parser.add_subparsers(required=True)
    for function in functions:
        command = commands.add_parser(function.__name__, description=function.__doc__)
        command.set_defaults(function=function)
        command.add_argument("--stamp", type=Path, help="record the outputs under this stamp's key")
        for name, kind in function.__annotations__.items():
            if name not in ("return", "stamp"):
                many = bool(get_args(kind))
                item = get_args(kind)[0] if many else kind
                command.add_argument(
                    f"--{name.replace('_', '-')}",
                    type=Path if item is Output else item,
                    nargs="*" if many else None,
                    required=True,
                )
    try:
        _call(**vars(parser.parse_args()))
    except InputError as error:
        sys.exit(f"Error: {error}")
    # Or Python would search all that was imported for garbage, just before it exits.
    gc.freeze()


def _call(function: Callable[..., None], stamp: Path | None, **arguments: Any) -> None:
    partials: dict[Path, Path] = {}
    for name, kind in function.__annotations__.items():
        if name == "stamp":
            arguments[name] = stamp
        elif kind is Output:
            arguments[name] = partials.setdefault(arguments[name], partial_path(arguments[name]))
        elif kind == list[Output]:
            arguments[name] = [partials.setdefault(path, partial_path(path)) for path in arguments[name]]
    try:
        function(**arguments)
        _refuse_edited_code()
        for path, partial in partials.items():
            if stamp:
                folder = folder_of(stamp)
                folder.record(folder.name(path), stamp.stem, partial)
            partial.replace(path)
    finally:
        for partial in partials.values():
            discard(partial)


def folder_of(stamp: Path) -> OutputFolder:
    """A stamp lies in work/stamps/ of its output folder."""
    return OutputFolder(stamp.parents[2])


def _refuse_edited_code() -> None:
    """Results of new code must not be stored under the old code's key."""
    if sources := os.environ.get(SOURCES_VARIABLE):
        loaded = (Path(getattr(module, "__file__", None) or "") for module in list(sys.modules.values()))
        now = source_digests(path for path in loaded if path.is_relative_to(PACKAGE))
        for name, _ in now.items() - read_json(Path(sources)).items():
            raise InputError(f"{name} was edited during the run. Run again.")
