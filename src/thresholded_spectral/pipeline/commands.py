"""What the user's commands do."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from thresholded_spectral.config.reader import DEFAULT_FILE, bundled, load_config, parse_value
from thresholded_spectral.errors import InputError


def run_workflow(config_files: Sequence[str], overrides: Sequence[str], arguments: Sequence[str]) -> int:
    """Run the packaged workflow in the working folder. `arguments` go to Snakemake, and come last to win."""
    # Snakemake reads the files too, but would answer a broken one with a traceback.
    load_config(config_files, parse_overrides(overrides))
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(bundled(Path("workflow/Snakefile")))]
    command += ["--configfiles", *config_files] if config_files else []
    command += ["--config", *overrides] if overrides else []
    return subprocess.call([*command, "--cores", "all", "--rerun-incomplete", *arguments])


def slurm_profile() -> list[str]:
    return ["--profile", str(bundled(Path("workflow/profiles/slurm")))]


def parse_overrides(overrides: Sequence[str]) -> dict[str, object]:
    pairs = [entry.partition("=") for entry in overrides]
    for key, separator, _ in pairs:
        if not separator:
            raise InputError(f"--config takes KEY=VALUE, not {key!r}. Put targets before --config.")
    return {key.strip(): parse_value(key, text) for key, _, text in pairs}


def initialise() -> str:
    """Copy the config, with its reference, schema and examples, into the working folder."""
    source = bundled(DEFAULT_FILE.parent)
    if DEFAULT_FILE.exists():
        raise InputError(f"{DEFAULT_FILE} exists already. Edit it, or move it away to start again.")
    for path in source.rglob("*.*"):
        copy = DEFAULT_FILE.parent / path.relative_to(source)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    return f"Wrote {DEFAULT_FILE}. Edit it, then use `thresholded-spectral preview` and `run`."


def preview(config_files: Sequence[str], overrides: Sequence[str]) -> str:
    import pandas as pd

    from thresholded_spectral.analysis.preview import preview_rows
    from thresholded_spectral.analysis.wording import notes_text, numbered_reasons, plain_table
    from thresholded_spectral.model.regime import Regime
    from thresholded_spectral.theory.schedule import Schedule

    rows: list[dict[str, str]] = []
    for regime in load_config(config_files, parse_overrides(overrides)).experiment_regimes:
        schedule = Schedule(Regime(regime))
        schedule.check_runnable()
        rows += preview_rows(schedule)
    if not rows:
        return "The config has no regimes to preview."
    table = pd.DataFrame(rows)
    numbers, notes = numbered_reasons(table)
    table = plain_table(table.drop(columns="reason").assign(notes=numbers))
    return f"Predicted by the diagonal model. No sample was drawn.\n\n{table}\n\n{notes_text(notes)}"
