"""Repetitions, summarised at each size: the rows of curves.csv."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.theory.schedule import Schedule


@dataclass(frozen=True)
class Series:
    """One filter and tuning's measurements, with shape (sizes, repetitions)."""

    filter: str
    tuning: str
    sizes: Integers
    errors: Floats
    nonzero: Integers
    last_index: Integers
    blocks: Integers


def split_series(schedule: Schedule, fits: pd.DataFrame) -> Iterator[Series]:
    """The fits, in the order of the regime's filters and tunings."""
    runs = dict(iter(fits.sort_values(["m", "repetition"]).groupby(["filter", "tuning"])))
    for name in schedule.settings.filters:
        for tuning in schedule.settings.tunings:
            if (own := runs.get((name, tuning))) is not None:
                columns = (
                    own[column].to_numpy().reshape(-1, schedule.settings.repetitions)
                    for column in ("error", "nonzero", "last_index", "block")
                )
                yield Series(name, tuning, own["m"].unique(), *columns)


def root_mean_square(errors: Floats) -> Floats:
    return np.sqrt(np.mean(errors**2, axis=-1))


def standard_error(values: np.ndarray) -> Floats:
    """Of the mean along the last axis. One value has none."""
    count = values.shape[-1]
    return values.std(axis=-1, ddof=1) / np.sqrt(count) if count > 1 else np.full(values.shape[:-1], np.nan)


def rms_standard_error(errors: Floats) -> Floats:
    return standard_error(errors**2) / (2 * root_mean_square(errors))


def quantile_standard_error(errors: Floats, level: float) -> Floats:
    """From the neighbouring quantiles, but at least a normal law's: a few neighbours may crowd by chance."""
    step = math.sqrt(level * (1 - level) / errors.shape[-1])
    below, above = np.quantile(errors, np.clip([level - step, level + step], 0, 1), axis=-1)
    normal = NormalDist()
    if_normal = standard_error(errors) * math.sqrt(level * (1 - level)) / normal.pdf(normal.inv_cdf(level))
    return np.maximum((above - below) / 2, if_normal)


def series_keys(schedule: Schedule, series: Series) -> dict[str, Any]:
    return {"regime": schedule.settings.name, "filter": series.filter, "tuning": series.tuning}


def repetition_table(schedule: Schedule, series: Series) -> pd.DataFrame:
    count = series.errors.shape[1]
    return pd.DataFrame(
        series_keys(schedule, series)
        | {
            "m": np.repeat(series.sizes, count),
            "repetition": np.tile(np.arange(count), len(series.sizes)),
            "error": series.errors.ravel(),
            "nonzero": series.nonzero.ravel(),
            "last_index": series.last_index.ravel(),
        }
    )


def curve_table(schedule: Schedule, series: Series) -> pd.DataFrame:
    theorem, delta = schedule.theorem, schedule.settings.delta
    sizes = series.sizes.tolist()
    estimators = {size: schedule.estimator(series.filter, series.tuning, size) for size in sizes}
    predicted = np.array([schedule.predicted_error(each, size) for size, each in estimators.items()])
    noiseless = np.array([schedule.predicted_error(each, size, noise=0) for size, each in estimators.items()])
    bounds = np.array([theorem.sparsity_bound(size) for size in sizes])
    shapes = np.array([theorem.bound_shape(size) for size in sizes])
    low, high = np.quantile(series.errors, [delta, 1 - delta], axis=1)
    return pd.DataFrame(
        series_keys(schedule, series)
        | {
            "m": series.sizes,
            "regularization": [each.regularization for each in estimators.values()],
            "threshold": [each.threshold for each in estimators.values()],
            "error_rms": root_mean_square(series.errors),
            "error_quantile": high,
            "error_predicted": predicted,
            "bias_share": (noiseless / predicted) ** 2,
            "nonzero_mean": series.nonzero.mean(axis=1),
            "last_index_max": series.last_index.max(axis=1),
            "sparsity_bound": bounds,
            "within_bound_share": (series.last_index <= bounds[:, None]).mean(axis=1),
            "error_quantile_low": low,
            "error_rms_se": rms_standard_error(series.errors),
            "error_quantile_se": quantile_standard_error(series.errors, 1 - delta),
            "nonzero_se": standard_error(series.nonzero),
            "bound_shape": shapes,
            "ratio": high / shapes,
            "solver_block": series.blocks.max(axis=1),
        }
    )
