"""The window of sizes, and slopes on log-log axes over it."""

import numpy as np
from numpy.typing import NDArray

from thresholded_spectral.arrays import Floats, Integers

WINDOW_DECADES = 6
RESAMPLES = 1000


def has_left_zero(support: float | Floats) -> NDArray[np.bool_]:
    return np.greater_equal(support, 0.5)


def top_decades(sizes: Integers, decades: int = WINDOW_DECADES) -> NDArray[np.bool_]:
    return sizes >= -(-sizes[-1] // 10**decades)


def window(sizes: Integers, support: Floats, decades: int = WINDOW_DECADES) -> NDArray[np.bool_]:
    """The top decades, where the estimator has left zero."""
    return top_decades(sizes, decades) & has_left_zero(support)


def slope_weights(sizes: Integers | Floats) -> Floats:
    """The least-squares slope on log m is these weights times the ordinates. Two sizes are needed."""
    centred = np.log(sizes) - np.log(sizes).mean()
    return centred / (centred @ centred)


def decay_rate(sizes: Integers | Floats, values: Floats) -> Floats:
    """Minus the slope of log `values` on log m, along the last axis. NaN for under two sizes."""
    if len(sizes) < 2:
        return np.full(values.shape[:-1], np.nan)
    return -np.log(values) @ slope_weights(sizes)


def bootstrap(errors: Floats, quantile: float, seed: int) -> tuple[Floats, Floats]:
    """Resampled root mean squares and quantiles, each with shape (resamples, sizes).

    Samples of different sizes are independent, so each size is resampled by itself.
    """
    random = np.random.default_rng(seed)
    roots, quantiles = np.empty((2, RESAMPLES, len(errors)))
    for place, row in enumerate(errors):
        resampled = random.choice(row, (RESAMPLES, len(row)))
        roots[:, place] = np.sqrt(np.vecdot(resampled, resampled) / len(row))
        quantiles[:, place] = np.quantile(resampled, quantile, axis=1, overwrite_input=True)
    return roots, quantiles
