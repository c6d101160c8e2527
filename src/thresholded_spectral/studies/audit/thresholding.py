"""The abstract's claim, sparsity at no cost in rate, against the classical algorithm at the same λ."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from thresholded_spectral.analysis.curves import root_mean_square
from thresholded_spectral.config.tuning_names import PAPER, SHARP, UNTHRESHOLDED
from thresholded_spectral.studies.audit.shared.proof import ProofSample
from thresholded_spectral.studies.audit.shared.variants import variant
from thresholded_spectral.theory.schedule import Schedule

TUNINGS = (PAPER, SHARP, UNTHRESHOLDED)


def with_its_tunings(schedule: Schedule) -> Schedule:
    return variant(schedule, tunings=TUNINGS)


def measure(sample: ProofSample, schedule: Schedule, size: int) -> list[tuple[float, int]]:
    """Each run's error and support."""
    every = [run.parameters(size) for run in schedule.runs if size in schedule.sizes_of.get(run, ())]
    return [(sample.error(parameters), sample.support(parameters)) for parameters in every]


def rows(measured: list[list[tuple[float, int]]], schedule: Schedule, size: int) -> Iterator[dict[str, Any]]:
    for run, (errors, supports) in zip(
        schedule.runs_at(size), np.transpose(measured, (1, 2, 0)), strict=True
    ):
        keys = {
            "regime": schedule.settings.name,
            "filter": run.filter.name,
            "tuning": run.tuning.name,
            "m": size,
        }
        yield keys | {"error_rms": root_mean_square(errors), "nonzero_mean": supports.mean()}


def table(all_rows: list[dict[str, Any]]) -> pd.DataFrame:
    curves = pd.DataFrame(all_rows)
    by_regime = (own for _, own in curves.groupby("regime", sort=False))
    curves = pd.concat(own[own["tuning"] == tuning] for own in by_regime for tuning in TUNINGS)
    classical = curves[curves["tuning"] == UNTHRESHOLDED].drop(columns="tuning")
    both = curves.merge(classical, how="left", on=["regime", "filter", "m"], suffixes=("", "_classical"))
    return both.assign(
        error_ratio=both["error_rms"] / both["error_rms_classical"],
        support_ratio=both["nonzero_mean"] / both["nonzero_mean_classical"],
    ).drop(columns=["error_rms_classical", "nonzero_mean_classical"])
