"""What a run shows on the targets that are worst for it: further columns of both tables, and the verdicts."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from thresholded_spectral.analysis.curves import (
    Series,
    quantile_standard_error,
    rms_standard_error,
    root_mean_square,
)
from thresholded_spectral.analysis.evidence import predicted_evidence, worst_window
from thresholded_spectral.analysis.rates import INTERVAL, first_size, resampled_rates
from thresholded_spectral.analysis.slopes import decay_rate
from thresholded_spectral.analysis.verdicts import Evidence, Verdict, rate_verdict, sparsity_verdict
from thresholded_spectral.arrays import Floats
from thresholded_spectral.theory.hypotheses import check_hypotheses
from thresholded_spectral.theory.reasons import NOT_APPLICABLE, VACUOUS, Reason, worded
from thresholded_spectral.theory.schedule import Schedule
from thresholded_spectral.theory.theorems import minimax_exponent


def worst_curve_columns(schedule: Schedule, series: Series, curve: pd.DataFrame) -> dict[str, Any]:
    errors, level = series["worst_error"], 1 - schedule.settings.delta
    quantiles = np.quantile(errors, level, axis=1)
    last_indices = [series[name] for name in ("last_index", "worst_last_index", "hardest_last_index")]
    last_quantiles = np.quantile(last_indices, level, axis=2, method="inverted_cdf")
    return {
        "worst_error_rms": root_mean_square(errors),
        "worst_error_quantile": quantiles,
        "worst_error_predicted": [schedule.worst_error(series.run, size) for size in series.sizes.tolist()],
        "worst_within_bound_share": series.share_within_bound("hardest_last_index"),
        "worst_error_rms_se": rms_standard_error(errors),
        "worst_error_quantile_se": quantile_standard_error(errors, level),
        "worst_ratio": quantiles / curve["bound_shape"],
        "last_index_quantile": last_quantiles[0],
        "worst_last_index": last_quantiles.max(axis=0),
    }


def judge(schedule: Schedule, series: Series, curve: pd.DataFrame) -> tuple[dict[str, Any], Evidence]:
    """The further columns of a run's row in rates.csv, and the evidence on its rate."""
    settings, run, sizes = schedule.settings, series.run, series.sizes
    predicted = curve["worst_error_predicted"].to_numpy()
    inside = worst_window(schedule, sizes, predicted)

    def rate(column: str) -> float:
        values: Floats = curve[column].to_numpy()[inside]
        return float(decay_rate(sizes[inside], np.where(values > 0, values, math.nan)))

    exponents, margins = resampled_rates(schedule, series["worst_error"][inside], curve[inside])
    low, high = np.quantile(margins, INTERVAL)
    evidence = predicted_evidence(schedule, run, sizes, predicted)
    always_zero = evidence.always_zero and not series["worst_last_index"].any()
    evidence = replace(evidence, margin_low=low, margin_high=high, always_zero=always_zero)
    on_rate, on_sparsity = rate_verdict(evidence), _on_sparsity(schedule, series, always_zero)
    hypotheses = check_hypotheses(run.filter, run.tuning)
    reasons = list(dict.fromkeys([*hypotheses.reasons, *on_rate.reasons, *on_sparsity.reasons]))
    has_minimax = settings.theorem in ("1.5", "1.7") and schedule.regime.decay.holds
    columns = {
        "hypotheses": hypotheses.status,
        "rate_verdict": on_rate.word,
        "sparsity_verdict": on_sparsity.word,
        "reason": worded(reasons, hypotheses.facts),
        "reason_codes": " ".join(reason.code for reason in reasons),
        "worst_exponent": rate("worst_error_rms"),
        "worst_exponent_se": exponents.std(),
        "worst_exponent_predicted": rate("worst_error_predicted"),
        "bound_exponent": rate("bound_shape") if run.tuning.claims_rate else math.nan,
        "worst_margin": rate("worst_ratio"),
        "worst_margin_low": low,
        "worst_margin_high": high,
        "worst_margin_se": margins.std(),
        "worst_window_from": first_size(sizes[inside]),
        "worst_window_to": first_size(sizes[inside][::-1]),
        "worst_support_exponent": -rate("worst_last_index"),
        "far_margin": evidence.far_margin,
        "exponent_minimax": minimax_exponent(settings.alpha, settings.r) if has_minimax else math.nan,
    }
    return columns, evidence


def _on_sparsity(schedule: Schedule, series: Series, always_zero: bool) -> Verdict:
    tuning = series.run.tuning
    if not tuning.claims_sparsity or series.sizes[-1] < tuning.sparse_from:
        return Verdict(NOT_APPLICABLE, (Reason.NO_SPARSITY_CLAIMED,))
    targets = [series["last_index"], *([] if tuning.knows_target else [series["hardest_last_index"]])]
    if not np.any(targets) and (always_zero or tuning.knows_target):
        return Verdict(VACUOUS, (Reason.ALWAYS_ZERO,))
    return sparsity_verdict(targets, series.claimed_bounds, schedule.settings.delta, tuning.knows_target)
