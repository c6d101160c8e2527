"""The abstract's claim, sparsity at no cost in rate, against the classical algorithm at the same λ."""

import pandas as pd

from thresholded_spectral.analysis.storage import Tables
from thresholded_spectral.analysis.tables import run_on_own_target
from thresholded_spectral.config.tuning_names import PAPER, SHARP, UNTHRESHOLDED
from thresholded_spectral.studies.audit.shared.variants import variant
from thresholded_spectral.theory.schedule import Schedule


def run(schedules: list[Schedule]) -> Tables:
    tunings = (PAPER, SHARP, UNTHRESHOLDED)
    curves = pd.concat(
        run_on_own_target(variant(each, tunings=tunings), in_full=True)["curves"] for each in schedules
    )
    curves = curves[["regime", "filter", "tuning", "m", "error_rms", "nonzero_mean"]]
    classical = curves[curves["tuning"] == UNTHRESHOLDED].drop(columns="tuning")
    table = curves.merge(classical, how="left", on=["regime", "filter", "m"], suffixes=("", "_classical"))
    table = table.assign(
        error_ratio=table["error_rms"] / table.pop("error_rms_classical"),
        support_ratio=table["nonzero_mean"] / table.pop("nonzero_mean_classical"),
    )
    return {"thresholding": table}
