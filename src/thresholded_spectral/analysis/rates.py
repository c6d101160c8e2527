"""Exponents and verdicts: the rows of rates.csv."""

import math
from typing import Any

import numpy as np
import pandas as pd

from thresholded_spectral.analysis.curves import Series, series_keys
from thresholded_spectral.analysis.slopes import WINDOW_DECADES, bootstrap, decay_rate, has_left_zero, window
from thresholded_spectral.analysis.verdicts import predicted_margin, rate_verdict, sparsity_verdict
from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.filters import get_filter
from thresholded_spectral.theory.diagonal import limiting_exponent
from thresholded_spectral.theory.hypotheses import check_hypotheses
from thresholded_spectral.theory.schedule import UNTHRESHOLDED, Schedule

INTERVAL = (0.025, 0.975)


def rate_row(schedule: Schedule, series: Series, curve: pd.DataFrame) -> dict[str, Any]:
    settings, theorem, sizes = schedule.settings, schedule.theorem, series.sizes
    support, errors, predicted = (
        curve[key].to_numpy() for key in ("nonzero_mean", "error_rms", "error_predicted")
    )
    inside = window(sizes, support)

    def rate(values: Floats) -> float:
        return float(decay_rate(sizes[inside], values[inside]))

    exponents, margins = _resampled_rates(schedule, series.errors[inside], curve[inside])
    # At large m the bootstrap alone is falsely narrow: the choice of window moves the exponent far more.
    others = (window(sizes, support, WINDOW_DECADES + change) for change in (-1, 0, 1))
    ends = [*np.quantile(exponents, INTERVAL), *(decay_rate(sizes[other], errors[other]) for other in others)]
    margin_low, margin_high = np.quantile(margins, INTERVAL)
    on_rate = rate_verdict(
        theorem,
        series.filter,
        series.tuning,
        sizes=sizes,
        support=support,
        predicted=predicted,
        margin_interval=(margin_low, margin_high),
    )
    on_sparsity = sparsity_verdict(
        series.tuning, series.last_index, curve["sparsity_bound"].to_numpy(), settings.delta
    )
    hypotheses = check_hypotheses(schedule, get_filter(series.filter), series.tuning)
    reasons = dict.fromkeys(filter(None, (hypotheses.reason, on_rate.reason, on_sparsity.reason)))
    return series_keys(schedule, series) | {
        "theorem": settings.theorem,
        "hypotheses": hypotheses.status,
        "theta": math.nan if series.tuning == UNTHRESHOLDED else theorem.theta,
        "exponent": rate(errors),
        "exponent_low": np.fmin.reduce(ends) if inside.sum() > 1 else math.nan,
        "exponent_high": np.fmax.reduce(ends) if inside.sum() > 1 else math.nan,
        "exponent_predicted": rate(predicted),
        "margin": rate(curve["ratio"].to_numpy()),
        "rate_verdict": on_rate.word,
        "sparsity_verdict": on_sparsity.word,
        "reason": " ".join(reasons),
        "exponent_se": exponents.std(),
        "exponent_limit": _limit(schedule, series),
        "margin_se": margins.std(),
        "margin_low": margin_low,
        "margin_high": margin_high,
        "margin_predicted": predicted_margin(theorem, sizes, support, predicted),
        "support_exponent": -rate(support),
        "support_exponent_bound": 1 / (settings.alpha * theorem.mu) if settings.alpha else math.nan,
        "window_from": _first(sizes[inside]),
        "window_to": _first(sizes[inside][::-1]),
        "first_nonzero": _first(sizes[has_left_zero(support)]),
    }


def _resampled_rates(schedule: Schedule, errors: Floats, curve: pd.DataFrame) -> tuple[Floats, Floats]:
    """Bootstrap values of the exponent and the margin. One repetition shows no spread, so gives NaN."""
    settings = schedule.settings
    if settings.repetitions == 1:
        return np.array([math.nan]), np.array([math.nan])
    roots, quantiles = bootstrap(errors, 1 - settings.delta, settings.seed)
    sizes = curve["m"].to_numpy()
    return decay_rate(sizes, roots), decay_rate(sizes, quantiles / curve["bound_shape"].to_numpy())


def _limit(schedule: Schedule, series: Series) -> float:
    settings, spectral_filter = schedule.settings, get_filter(series.filter)
    derived = (
        settings.theorem in ("1.5", "1.7") and schedule.regime.decay.holds and settings.coefficients is None
    )
    if not derived or series.tuning == UNTHRESHOLDED or not spectral_filter.regularizes:
        return math.nan
    return limiting_exponent(settings.alpha, settings.r, spectral_filter.qualification)


def _first(sizes: np.ndarray) -> Any:
    return int(sizes[0]) if len(sizes) else pd.NA
