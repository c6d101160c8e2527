"""The abstract's claim, sparsity at no cost in rate, against the classical algorithm; and Remark 1.4."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso

from thresholded_spectral.analysis.storage import Tables
from thresholded_spectral.analysis.tables import run_experiment
from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.filters import get_filter
from thresholded_spectral.studies.audit.shared.ordinary import OrdinarySample
from thresholded_spectral.studies.audit.shared.variants import variant
from thresholded_spectral.theory.schedule import UNTHRESHOLDED, Estimator, Schedule

LIMIT_SIZE = 100
SHRINKING = np.geomspace(1e-1, 1e-10, 10)


def run(schedules: list[Schedule]) -> Tables:
    tunings = ("paper", "calibrated", UNTHRESHOLDED)
    curves = pd.concat(
        run_experiment(variant(each, tunings=tunings), in_full=True)["curves"] for each in schedules
    )
    curves = curves[["regime", "filter", "tuning", "m", "error_rms", "nonzero_mean"]]
    classical = curves[curves["tuning"] == UNTHRESHOLDED].drop(columns="tuning")
    table = curves.merge(classical, how="left", on=["regime", "filter", "m"], suffixes=("", "_classical"))
    table = table.assign(
        error_ratio=table["error_rms"] / table.pop("error_rms_classical"),
        support_ratio=table["nonzero_mean"] / table.pop("nonzero_mean_classical"),
    )
    return {"thresholding": table, "limits": pd.DataFrame(row for each in schedules for row in _limits(each))}


def _limits(schedule: Schedule) -> Iterator[dict[str, Any]]:
    """Distances from (6) to scikit-learn's solutions of the two limiting problems, on one sample."""
    sample = OrdinarySample(schedule.regime, LIMIT_SIZE, repetition=0)
    tikhonov = schedule.estimator("tikhonov", "calibrated", LIMIT_SIZE)
    # A cut at a tenth of the largest projection leaves something to compare, in any regime.
    tikhonov = tikhonov._replace(threshold=0.2 * np.abs(sample.features.projections).max())

    ridge = KernelRidge(alpha=LIMIT_SIZE * tikhonov.regularization, kernel="precomputed")
    classical = sample.function(ridge.fit(sample.gram, sample.labels).dual_coef_)
    lasso = Lasso(alpha=tikhonov.threshold / 2, fit_intercept=False, tol=1e-12)
    expansions = sample.features.expansions
    sparse = sample.function(expansions @ lasso.fit(sample.gram @ expansions, sample.labels).coef_)

    def row(limit: str, parameter: float, estimator: Estimator, solution: Floats) -> dict[str, Any]:
        distance = np.linalg.norm(sample.fit(estimator) - solution) / np.linalg.norm(solution)
        return {
            "regime": schedule.settings.name,
            "limit": limit,
            "parameter": parameter,
            "distance": distance,
        }

    for value in [*SHRINKING, 0]:
        yield row("threshold to 0", value, tikhonov._replace(threshold=value), classical)
    for value in SHRINKING:
        yield row("regularization to 0", value, tikhonov._replace(regularization=value), sparse)
    yield row("regularization to 0", 0, tikhonov._replace(filter=get_filter("inverse")), sparse)
