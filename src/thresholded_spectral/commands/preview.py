"""`preview`: what a config is likely to show, without drawing a sample."""

from collections.abc import Sequence

import pandas as pd

from thresholded_spectral.analysis.preview import preview_rows
from thresholded_spectral.analysis.wording import notes_text, numbered_reasons, plain_table
from thresholded_spectral.config.reader import load_config, parse_overrides
from thresholded_spectral.model.regime import Regime
from thresholded_spectral.theory.schedule import Schedule


def preview(config_files: Sequence[str], overrides: Sequence[str]) -> str:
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
