"""One row a repetition: each run's fit to the regime's target, and to the targets that are worst for it."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.simulation.batches import batches
from thresholded_spectral.simulation.sampling import Source, draw
from thresholded_spectral.simulation.trials import Trial, fit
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


def fit_repetitions(schedule: Schedule, repetitions: range, draws: Iterable[tuple[int, Floats]]) -> Columns:
    """The columns of a table with one row for each size, filter, tuning and repetition of one batch.

    `draws` are sizes with their arrays.
    """
    return _stacked([part for size, drawn in draws for part in _fit_size(schedule, size, repetitions, drawn)])


def fit_regimes(
    schedules: Sequence[Schedule],
    every_target: bool = True,
    advance: Callable[[int], object] = lambda _: None,
) -> list[Columns]:
    """Draw and fit all repetitions of each regime. Regimes that see the same draws share them.

    With `every_target` these are the workflow's batches, and so its numbers. `advance` is told of each batch.
    """
    users: dict[tuple[Source, int, range], list[Schedule]] = {}
    for schedule in schedules:
        settings = schedule.settings
        source = Source(settings.seed, settings.points, settings.noise_kind)
        own = (
            batches(settings.repetitions, settings.points) if every_target else [range(settings.repetitions)]
        )
        for size, batch in itertools.product(schedule.sizes, own):
            users.setdefault((source, size, batch), []).append(schedule)
    parts: dict[Schedule, list[Columns]] = {schedule: [] for schedule in schedules}
    for (source, size, batch), sharing in users.items():
        draws = draw(source, size, batch)
        for schedule in sharing:
            parts[schedule] += _fit_size(schedule, size, batch, draws, every_target)
            advance(len(batch))
    return [_stacked(parts[schedule]) for schedule in schedules]


def _stacked(parts: list[Columns]) -> Columns:
    return (
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        if parts
        else {"regime": np.array([])}
    )


def _fit_size(
    schedule: Schedule, size: int, repetitions: range, draws: Floats, every_target: bool = True
) -> Iterator[Columns]:
    roles = trials_at(schedule, size, every_target)
    if not (trials := [trial for own in roles.values() for trial in own.values()]):
        return
    fitted = fit(schedule.regime, size, draws, trials)
    measures = dict(zip(trials, fitted, strict=True))
    for run, own in roles.items():
        keys = {
            "regime": schedule.settings.name,
            "filter": run.filter.name,
            "tuning": run.tuning.name,
            "m": size,
        }
        part = {name: np.full(len(draws), value) for name, value in keys.items()}
        part["repetition"] = np.array(repetitions)
        for role in COLUMNS if every_target else own:
            measured = measures[own[role]] if role in own else np.zeros_like(fitted[0])
            part |= {column: measured[field] for column, field in COLUMNS[role].items()}
        yield part
