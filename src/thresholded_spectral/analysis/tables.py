"""A regime's tables."""

import math
from typing import Any

import numpy as np
import pandas as pd

from thresholded_spectral.analysis.curves import curve_table, repetition_table, split_series
from thresholded_spectral.analysis.rates import rate_row
from thresholded_spectral.analysis.storage import SIZE_COLUMNS, Tables
from thresholded_spectral.simulation.repetitions import fit_repetitions
from thresholded_spectral.theory.schedule import Schedule


def analyse_regime(schedule: Schedule, fits: pd.DataFrame) -> Tables:
    """`fits` has one row for each size, filter, tuning and repetition, in any order."""
    repetitions, curves, rates = [], [], []
    for series in split_series(schedule, fits):
        repetitions.append(repetition_table(schedule, series))
        curves.append(curve_table(schedule, series))
        rates.append(rate_row(schedule, series, curves[-1]))
    return {
        "repetitions": pd.concat(repetitions, ignore_index=True),
        "curves": pd.concat(curves, ignore_index=True),
        "rates": pd.DataFrame(rates).astype({name: "Int64" for name in SIZE_COLUMNS if name in rates[0]}),
        "regimes": pd.DataFrame([_regime_row(schedule)]),
    }


def run_experiment(schedule: Schedule, in_full: bool = False) -> Tables:
    """Draw, fit and analyse one regime in this process."""
    fits = fit_repetitions(schedule, range(schedule.settings.repetitions), in_full=in_full)
    return analyse_regime(schedule, pd.DataFrame(fits))


def _regime_row(schedule: Schedule) -> dict[str, Any]:
    settings, regime = schedule.settings, schedule.regime
    logarithms = {
        "d1": regime.decay.log_lower,
        "d2": regime.decay.log_upper,
        "c0_paper": schedule.log_constant("paper"),
        "c0_calibrated": schedule.log_constant("calibrated"),
    }
    with np.errstate(over="ignore"):
        constants = {name: np.exp(value) for name, value in logarithms.items()}
    return {
        "regime": settings.name,
        "theorem": settings.theorem,
        **{key: getattr(settings, key) or math.nan for key in ("alpha", "alpha_lower", "beta", "r")},
        **{
            key: getattr(settings, key)
            for key in ("decay", "noise", "noise_kind", "points", "repetitions", "delta")
        },
        "eigenvalue_count": len(regime.log_eigenvalues),
        "top_m": schedule.sizes[-1],
        "sizes_left_out": len(settings.sizes) - len(schedule.sizes),
        "label_bound": regime.label_bound,
        "target_norm": regime.target_norm,
        **constants,
        "log10_d1": regime.decay.log_lower / math.log(10),
        "log10_d2": regime.decay.log_upper / math.log(10),
        "decay_fitted": regime.decay.fitted,
        "follows_decay": regime.decay.holds,
    }
