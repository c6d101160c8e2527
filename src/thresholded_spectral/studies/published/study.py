"""Tables 1 and 2 of Guo, Fan and Zhou (JMLR 17(89), 2016), rerun through the public classes.

Their q = 1 method is (6) with the `inverse` filter, and their RLS is Tikhonov's filter with γ = 0.
"""

from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from thresholded_spectral.arrays import Floats
from thresholded_spectral.estimators import ThresholdedSpectralRegressorCV
from thresholded_spectral.studies.published import REPETITIONS

FOLDS = 5
NOISE = 0.1
GRID = np.geomspace(1e-2, 1e-10, 60)
TEST_POINTS = np.linspace(0, 1, 1000)
KERNELS: dict[int, dict[str, Any]] = {
    1: {"kernel": "rbf", "gamma": 1 / 0.6**2},
    2: {"kernel": "laplacian", "gamma": 1.0},
}
# Each measure, with half a unit of the last digit that the tables print.
ROUNDING = {"nonzero_percent": 0.05, "rmse": 0.0005, "rls_rmse": 0.0005}
STANDARD_ERRORS = 4


def published_rows() -> pd.DataFrame:
    with (files("thresholded_spectral.studies.published") / "published-tables.csv").open() as file:
        return pd.read_csv(file)


def measure(rows: pd.DataFrame, seed: int, repetitions: range) -> pd.DataFrame:
    """Our measures, once for each repetition and `row` of the tables."""
    parts = []
    for (table, m), group in rows.groupby(["table", "m"]):
        for repetition in repetitions:
            random = np.random.default_rng([seed, table, m, repetition])
            values = _repetition(table, m, group["tau"].to_numpy(), random)
            parts.append(pd.DataFrame(values.T, columns=list(ROUNDING)).assign(row=group.index))
    return pd.concat(parts, ignore_index=True)


def summarise(rows: pd.DataFrame, measures: pd.DataFrame) -> pd.DataFrame:
    """The rows, with our figures beside theirs and whether each pair agrees."""
    result, by_row = rows.copy(), measures.groupby("row")
    for name in ROUNDING:
        result[f"our_{name}"], result[f"our_{name}_sd"] = by_row[name].mean(), by_row[name].std()
    return compare(result, len(measures) // len(rows))


def compare(rows: pd.DataFrame, repetitions: int) -> pd.DataFrame:
    """Two means agree within 4 combined standard errors, plus the tables' rounding."""
    result = rows.copy()
    for name, rounding in ROUNDING.items():
        variance = rows[f"{name}_sd"] ** 2 / REPETITIONS + rows[f"our_{name}_sd"] ** 2 / repetitions
        result[f"{name}_tolerance"] = STANDARD_ERRORS * np.sqrt(variance) + rounding
        result[f"{name}_agrees"] = (rows[f"our_{name}"] - rows[name]).abs() <= result[f"{name}_tolerance"]
    return result


def _targets(table: int, taus: Floats, x: Floats) -> Floats:
    if table == 1:
        return np.exp(-((x[:, None] - 1 / 3) ** 2) / 0.7**2)
    return np.abs(2 * x[:, None] - 1) ** taus


def _repetition(table: int, m: int, taus: Floats, random: np.random.Generator) -> Floats:
    """The measures of `ROUNDING`, for each τ. The τ share x, and so the decompositions, but not the noise."""
    x = random.uniform(size=m)
    labels = _targets(table, taus, x) + random.uniform(-NOISE, NOISE, (m, len(taus)))
    # The Gaussian kernel has about a dozen features above rounding, and the low-rank solver finds them all.
    solver = "low_rank" if table == 1 else "exact"
    shared = {**KERNELS[table], "cv": FOLDS, "fit_intercept": False, "solver": solver}
    sparse = ThresholdedSpectralRegressorCV(filter="inverse", thresholds=GRID, **shared)
    ridge = ThresholdedSpectralRegressorCV(regularizations=GRID, thresholds=[0], **shared)
    truth = _targets(table, taus, TEST_POINTS)
    errors = [
        np.sqrt(np.mean((model.fit(x[:, None], labels).predict(TEST_POINTS[:, None]) - truth) ** 2, axis=0))
        for model in (sparse, ridge)
    ]
    return np.array([100 * sparse.n_nonzero_ / m, *errors])
