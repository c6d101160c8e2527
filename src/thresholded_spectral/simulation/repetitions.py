"""One row a repetition: each run's fit to the regime's target, and to the targets that are worst for it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.simulation.sampling import draw
from thresholded_spectral.simulation.trials import Trial, fit, measure
from thresholded_spectral.theory.schedule import CONTROL_RUN, CONTROL_SHARE, Run, Schedule
from thresholded_spectral.theory.worst_case import hardest_target

Columns = dict[str, np.ndarray]

# For each role of a trial, the columns that take its measures. A run without that trial has zeros there.
COLUMNS = {
    "own": {"error": "error", "nonzero": "nonzero", "last_index": "last_index", "block": "block"},
    "worst": {"worst_error": "error", "worst_last_index": "last_index"},
    "hardest": {"hardest_last_index": "last_index"},
    "control": {"control_last_index": "last_index"},
}


def trials_at(schedule: Schedule, size: int, every_target: bool = True) -> dict[Run, dict[str, Trial]]:
    """Each run's trials by role: the regime's target, the least favourable, and the hardest for sparsity."""
    trials = {run: {"own": Trial(run.parameters(size))} for run in schedule.runs_at(size)}
    if not every_target:
        return trials
    worst = {tuning: schedule.worst_cases(tuning, size) for tuning in {run.tuning for run in trials}}
    for run, own in trials.items():
        parameters, bound = own["own"].parameters, run.tuning.sparsity_bound(size)
        own["worst"] = Trial(parameters, worst[run.tuning][run.filter.name].target)
        if bound is not None:
            hardest = hardest_target(schedule.regime.eigenvalues, schedule.settings.r, bound)
            own["hardest"] = Trial(parameters, hardest)
            if run.key == CONTROL_RUN:
                own["control"] = Trial(
                    replace(parameters, threshold=CONTROL_SHARE * parameters.threshold), hardest
                )
    return trials


def fit_repetitions(
    schedule: Schedule,
    repetitions: range,
    draws: Iterable[tuple[int, Floats]] | None = None,
    *,
    in_full: bool = False,
    every_target: bool = True,
) -> Columns:
    """The columns of a table with one row for each size, filter, tuning and repetition.

    `draws`, if made already, are sizes with their arrays. `in_full` decomposes the whole operator.
    """
    if draws is None:
        draws = ((size, draw(schedule.settings, size, repetitions)) for size in schedule.sizes)
    parts = [
        part | {"repetition": np.array(repetitions)}
        for size, drawn in draws
        for part in _fit_size(schedule, size, drawn, in_full, every_target)
    ]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]} if parts else {}


def _fit_size(
    schedule: Schedule, size: int, draws: Floats, in_full: bool, every_target: bool
) -> Iterator[Columns]:
    regime = schedule.regime
    roles = trials_at(schedule, size, every_target)
    if not (trials := [trial for own in roles.values() for trial in own.values()]):
        return
    fitted = (
        measure(regime, size, draws, trials, regime.system.rank)
        if in_full
        else fit(regime, size, draws, trials)
    )
    measures = dict(zip(trials, fitted, strict=True))
    for run, own in roles.items():
        keys = {
            "regime": schedule.settings.name,
            "filter": run.filter.name,
            "tuning": run.tuning.name,
            "m": size,
        }
        part = {name: np.full(len(draws), value) for name, value in keys.items()}
        for role in COLUMNS if every_target else own:
            measured = measures[own[role]] if role in own else np.zeros_like(fitted[0])
            part |= {column: measured[field] for column, field in COLUMNS[role].items()}
        yield part
