"""`preview`: what a config is likely to show, without drawing a sample."""

from collections.abc import Sequence

import pandas as pd

from thresholded_spectral.analysis.preview import preview_rows
from thresholded_spectral.analysis.wording import notes_text, numbered_reasons, plain_table
from thresholded_spectral.config.reader import load_config, parse_overrides
from thresholded_spectral.model.regime import RegimeModel
from thresholded_spectral.studies.datasets.table import describe_dataset
from thresholded_spectral.theory.schedule import Schedule


def preview(config_files: Sequence[str], overrides: Sequence[str]) -> str:
    rows: list[dict[str, str]] = []
    config = load_config(config_files, parse_overrides(overrides))
    described = [describe_dataset(dataset) for dataset in config.datasets]
    for regime in config.experiment_regimes:
        schedule = Schedule(RegimeModel(regime))
        schedule.check_runnable()
        rows += preview_rows(schedule)
    if not rows:
        return "\n".join(described) or "The config has no regimes or data sets to preview."
    table = pd.DataFrame(rows)
    numbers, notes = numbered_reasons(table)
    table = plain_table(table.drop(columns="reason").assign(notes=numbers))
    return "\n\n".join(
        ["Predicted by the diagonal model. No sample was drawn.", table, notes_text(notes), *described]
    )
