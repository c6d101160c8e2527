"""The regression check: a run's curves and rates against stored ones, and against the predicted curve."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from thresholded_spectral.analysis.slopes import PREDICTED_FROM, decay_rate, slope_weights
from thresholded_spectral.config.regimes import RegimeSettings
from thresholded_spectral.simulation.trials import WORST_TOLERANCE, solver_tolerance
from thresholded_spectral.theory.schedule import CONTROL_RUN

KEYS = ["regime", "filter", "tuning"]
STANDARD_ERRORS = 5
ROUNDING = 1e-6
FORMULA_COLUMNS = ("regularization", "threshold", "bound_shape", "error_predicted")
# The search for the worst case stops within this.
WORST_ROUNDING = 1e-3
FAR_MARGIN_WITHIN = 1e-4
PREDICTED_WITHIN = 0.05

Move = tuple[Any, str, Any, Any, Any]


@dataclass
class Comparison:
    """`moves` has a row for each value that left its tolerance. `notes` say what was not compared."""

    moves: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    runs: int = 0


def compare(
    regimes: Sequence[RegimeSettings], now: Mapping[str, pd.DataFrame], reference: Mapping[str, pd.DataFrame]
) -> Comparison:
    comparison = Comparison()
    same_sizes: set[tuple[str, ...]] = set()
    curves, rates = _by_run(now["curves"]), _by_run(now["rates"])
    stored_curves, stored_rates = _by_run(reference["curves"]), _by_run(reference["rates"])
    stored_regimes = dict.fromkeys(reference["rates"]["regime"])
    for regime in regimes:
        if regime.name not in stored_regimes:
            comparison.notes.append(f"{regime.name}: no reference yet")
            continue
        for key in ((regime.name, name, tuning) for name in regime.filters for tuning in regime.tuning_names):
            label = ", ".join(key)
            if key not in stored_curves:
                comparison.notes += [f"{label}: no reference yet"] * (key in curves)
                continue
            stored, curve = (
                stored_curves[key].set_index("m"),
                curves.get(key, now["curves"][:0]).set_index("m"),
            )
            moves = list(_curve_moves(curve, stored[stored.index.isin(regime.sizes)]))
            if curve.index.equals(stored.index):
                same_sizes.add(key)
                moves += _rate_moves(rates[key].iloc[0], stored_rates[key].iloc[0], curve)
            else:
                comparison.notes.append(f"{label}: the sizes differ, so only the shared ones are compared")
            comparison.runs += 1
            comparison.moves += [_move(key, move) for move in moves]
    asked = {
        (each.name, name, tuning) for each in regimes for name in each.filters for tuning in each.tuning_names
    }
    comparison.notes += _left_out(key for key in stored_curves if key not in asked)
    if "worst_margin" not in reference["rates"]:
        comparison.notes.append(
            "The reference has no worst case, so its verdicts, of an older rule, are not compared."
        )
    elif "controls" in reference:
        comparison.moves += _control_moves(now["controls"], reference["controls"], same_sizes)
    return comparison


def _left_out(keys: Iterable[tuple[str, str, str]]) -> list[str]:
    filters: dict[tuple[str, str], list[str]] = {}
    for regime, name, tuning in keys:
        filters.setdefault((regime, tuning), []).append(name)
    return [
        f"{regime}, {tuning} ({', '.join(names)}): in the reference, but not run"
        for (regime, tuning), names in filters.items()
    ]


def _control_moves(
    now: pd.DataFrame, stored: pd.DataFrame, runs: set[tuple[str, ...]]
) -> Iterator[dict[str, Any]]:
    """A planted false claim that was caught must be caught again."""
    caught = now.set_index(["regime", "control"])["caught"]
    for row in stored.itertuples():
        key = (row.regime, *CONTROL_RUN)
        if key in runs and row.caught and not caught.get((row.regime, row.control), False):
            yield _move(key, ("", f"control {row.control}", "caught", "not caught", ""))


def _move(key: tuple[str, ...], move: Move) -> dict[str, Any]:
    return dict(zip([*KEYS, "m", "quantity", "reference", "now", "allowed"], (*key, *move), strict=True))


def _by_run(table: pd.DataFrame) -> dict[tuple[str, str, str], pd.DataFrame]:
    return dict(iter(table.groupby(KEYS, sort=False)))


def _noise(*standard_errors: float) -> float:
    return STANDARD_ERRORS * math.hypot(*np.nan_to_num(standard_errors))


def _curve_moves(curve: pd.DataFrame, stored: pd.DataFrame) -> Iterator[Move]:
    rows = curve.to_dict("index")
    for size, old in stored.to_dict("index").items():
        if (new := rows.get(size)) is None:
            yield size, "size", "run", "not run", ""
            continue
        allowances = {column: ROUNDING * old[column] for column in FORMULA_COLUMNS}
        allowances |= {"sparsity_bound": 0, "nonzero_mean": _noise(new["nonzero_se"], old["nonzero_se"])}
        for column in ("error_rms", "error_quantile"):
            from_solver = solver_tolerance(size) * old[column]
            allowances[column] = _noise(new[f"{column}_se"], old[f"{column}_se"]) + from_solver
        if "worst_error_rms" in old:
            allowances["worst_error_predicted"] = WORST_ROUNDING * old["worst_error_predicted"]
            for column in ("worst_error_rms", "worst_error_quantile"):
                allowances[column] = (
                    _noise(new[f"{column}_se"], old[f"{column}_se"]) + WORST_TOLERANCE * old[column]
                )
        for column, allowed in allowances.items():
            if not np.isclose(new[column], old[column], rtol=0, atol=np.nan_to_num(allowed), equal_nan=True):
                yield size, column, old[column], new[column], allowed
        # The model leaves out the randomness of x. Where that rules, it never held, and cannot have moved.
        if size >= PREDICTED_FROM and not _off_prediction(old, PREDICTED_WITHIN * old["error_predicted"]):
            allowed = PREDICTED_WITHIN * new["error_predicted"] + _noise(
                new["error_rms_se"], old["error_rms_se"]
            )
            if _off_prediction(new, allowed):
                yield size, "error_rms against predicted", new["error_predicted"], new["error_rms"], allowed


def _off_prediction(row: Mapping[str, float], allowed: float) -> bool:
    return not abs(row["error_rms"] - row["error_predicted"]) <= allowed


def _worst_moves(new: pd.Series, old: pd.Series, curve: pd.DataFrame) -> Iterator[Move]:
    for column in ("rate_verdict", "sparsity_verdict"):
        if new[column] != old[column]:
            yield "", column, old[column], new[column], ""
    allowances = {"far_margin": FAR_MARGIN_WITHIN}
    if not pd.isna(old["worst_exponent"]):
        sizes = curve.loc[old["worst_window_from"] : old["worst_window_to"]].index.to_numpy()
        from_solver = WORST_TOLERANCE * np.abs(slope_weights(sizes)).sum()
        for column in ("worst_exponent", "worst_margin"):
            allowances[column] = _noise(new[f"{column}_se"], old[f"{column}_se"]) + from_solver
    for column, allowed in allowances.items():
        if not np.isclose(new[column], old[column], rtol=0, atol=allowed, equal_nan=True):
            yield "", column, old[column], new[column], allowed


def _rate_moves(new: pd.Series, old: pd.Series, curve: pd.DataFrame) -> Iterator[Move]:
    if new["hypotheses"] != old["hypotheses"]:
        yield "", "hypotheses", old["hypotheses"], new["hypotheses"], ""
    if "worst_margin" in old:
        yield from _worst_moves(new, old, curve)
    if not np.isclose(new["theta"], old["theta"], rtol=ROUNDING, equal_nan=True):
        yield "", "theta", old["theta"], new["theta"], ROUNDING * old["theta"]
    if pd.isna(old["exponent"]):
        return
    inside = curve.loc[old["window_from"] : old["window_to"]]
    sizes = inside.index.to_numpy()
    from_solver = np.abs(slope_weights(sizes)) @ [solver_tolerance(size) for size in sizes]
    for column, source in (("exponent", "error_rms"), ("margin", "ratio")):
        value = new[column]
        if pd.isna(new["exponent"]) or new["window_from"] != old["window_from"]:
            # A mean support near ½ puts a size in the window for one seed and not for another.
            value = float(decay_rate(sizes, inside[source].to_numpy()))
        allowed = _noise(new[f"{column}_se"], old[f"{column}_se"]) + from_solver
        if not np.isclose(value, old[column], rtol=0, atol=allowed, equal_nan=True):
            yield "", column, old[column], value, allowed
