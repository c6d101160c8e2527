"""What the Snakefile does before any job: read the request, guard the folder, and write settings."""

import itertools
import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from thresholded_spectral.commands.digests import PACKAGE, source_digests
from thresholded_spectral.commands.files import read_json, write_json
from thresholded_spectral.commands.folder import OutputFolder
from thresholded_spectral.commands.migration import outputs_of_first_release
from thresholded_spectral.commands.runner import SOURCES_VARIABLE
from thresholded_spectral.commands.work import WorkFiles
from thresholded_spectral.config.request import Request
from thresholded_spectral.errors import InputError

_imports = itertools.count()


def request_variable() -> str:
    """The environment variable that names a run's saved request. Each `module` import has its own."""
    return f"THRESHOLDED_SPECTRAL_REQUEST_{next(_imports)}"


def saved_request(variable: str) -> Request:
    return Request.model_validate(read_json(Path(os.environ[variable])))


def prepare(
    work: WorkFiles,
    variable: str,
    stamps: Mapping[str, Path],
    logs: Sequence[str],
    inputs: Sequence[Path],
    dry_run: bool,
) -> set[Path]:
    """Refuse what cannot run, then write what jobs read. Returns the stamps whose outputs are out of date.

    `stamps` has each output's stamp, whose name is its key. No output is removed here: this may be a dry run.
    """
    folder = OutputFolder(work.folder.parent)
    is_new = not folder.records.exists()
    inherited = outputs_of_first_release(folder.path) if is_new else []
    outputs = [*stamps, *(logs if is_new and not inherited else ())]
    folder.refuse_others_files(outputs, inputs, [*folder.made(), *inherited])
    for path, check in work.checks.items():
        if not path.exists():
            check()
    saved = {
        variable: work.settings_file(work.request.model_dump(mode="json")),
        SOURCES_VARIABLE: work.settings_file(source_digests(PACKAGE.rglob("[!.]*.py"))),
    }
    os.environ.update({name: str(path) for name, path in saved.items()})
    try:
        if not dry_run:
            folder.lock()
            # Draws that a killed run left.
            for path in work.folder.glob(f"draws/{'[0-9a-f]' * 16}/*.npy"):
                path.unlink()
        for name in inherited:
            folder.record(name)
        for path, value in work.settings.items():
            write_json(value, path)
        return _write_stamps(folder, stamps)
    except OSError as error:
        raise InputError(
            f"key 'results': {error.filename}: {error.strerror}. Name a writable folder."
        ) from None


def _write_stamps(folder: OutputFolder, stamps: Mapping[str, Path]) -> set[Path]:
    keys, intact = {name: stamp.stem for name, stamp in stamps.items()}, folder.intact()
    stale = [name for name in folder.made() if name not in keys or intact.get(name) != keys[name]]
    outdated = {stamp for name, stamp in stamps.items() if intact.get(name) != keys[name]}
    # The rule `provenance` clears the folder. A figure whose code alone has changed waits for its own rule.
    if any(name not in keys or name not in intact or name.endswith(".csv") for name in stale):
        outdated.add(stamps["provenance.json"])
    for stamp in set(stamps.values()):
        clears = stamp == stamps["provenance.json"]
        if clears or stamp in outdated or not stamp.exists():
            # With the time, since Snakemake overlooks a newer input that has the same checksum.
            write_json({"asked_at": time.time_ns(), "keys": keys if clears else {}}, stamp)
    return outdated


def closing_message(folder: Path, stamps: Mapping[str, Path]) -> str:
    """The verdicts, and where to find the outputs that are of this run's settings."""
    places = {
        "Verdicts in full": "rates.csv",
        "Data sets": "datasets.csv",
        "Published table": "published.csv",
        "Figures": "figures",
        "Report": "report.html",
    }
    intact = OutputFolder(folder).intact()
    made = {name.partition("/")[0] for name, stamp in stamps.items() if intact.get(name) == stamp.stem}
    lines = [(folder / "summary.txt").read_text(encoding="utf-8")] if "summary.txt" in made else []
    lines += [f"{label}: {folder / name}" for label, name in places.items() if name in made]
    return "\n".join(["", *lines, ""])
