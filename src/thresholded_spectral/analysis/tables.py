"""A regime's tables, and how tables are stored."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from thresholded_spectral.analysis.curves import curve_table, split_series
from thresholded_spectral.analysis.rates import rate_row
from thresholded_spectral.simulation.repetitions import simulate
from thresholded_spectral.theory.schedule import Schedule

Tables = dict[str, pd.DataFrame]

# Read as they stand: a regime may be named NA or 0.50, and a float cannot hold every size.
TEXT_COLUMNS = ("regime", "tuning", "theorem", "dataset")
SIZE_COLUMNS = ("window_from", "window_to", "first_nonzero")


def analyse(schedule: Schedule, rows: np.ndarray) -> Tables:
    curves, rates = [], []
    for series in split_series(schedule, rows):
        curves.append(curve_table(schedule, series))
        rates.append(rate_row(schedule, series, curves[-1]))
    return {
        "curves": pd.concat(curves, ignore_index=True),
        "rates": pd.DataFrame(rates).astype(dict.fromkeys(SIZE_COLUMNS, "Int64")),
        "regimes": pd.DataFrame([_regime_row(schedule)]),
    }


def run_experiment(schedule: Schedule, in_full: bool = False) -> Tables:
    """Draw, fit and analyse one regime in this process."""
    return analyse(schedule, simulate(schedule, range(schedule.settings.repetitions), in_full=in_full))


def joined(parts: Iterable[Mapping[str, pd.DataFrame]]) -> Tables:
    parts = list(parts)
    return {name: pd.concat([part[name] for part in parts], ignore_index=True) for name in parts[0]}


def write_table(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, index=False, float_format="%.12g", lineterminator="\n")


def read_table(path: Path) -> pd.DataFrame:
    types = dict.fromkeys(TEXT_COLUMNS, "str") | dict.fromkeys(SIZE_COLUMNS, "Int64")
    return pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""])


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
