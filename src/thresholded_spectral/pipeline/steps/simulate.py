"""Decompose a kernel, generate draws, and fit them."""

from typing import Any

import numpy as np

from thresholded_spectral.config import RegimeSettings
from thresholded_spectral.config.kernels import as_kernel
from thresholded_spectral.model.eigensystem import DenseSystem
from thresholded_spectral.model.regime import Regime
from thresholded_spectral.pipeline.jobs import Task, read_json
from thresholded_spectral.simulation.repetitions import simulate
from thresholded_spectral.simulation.sampling import draw
from thresholded_spectral.theory.schedule import Schedule


def load_schedule(task: Task, reference: dict[str, Any]) -> Schedule:
    values = read_json(task.folder / reference["file"]) | reference.get("changes", {})
    system = DenseSystem(**np.load(task.folder / reference["kernel"])) if "kernel" in reference else None
    return Schedule(Regime(RegimeSettings.model_validate(values), system))


def decompose(task: Task) -> None:
    from thresholded_spectral.model.kernels import kernel_eigensystem

    system = kernel_eigensystem(as_kernel(task.settings["kernel"]), task.settings["points"])
    np.savez(task.output, eigenvalues=system.eigenvalues, functions=system.functions)


def generate(task: Task) -> None:
    schedule = load_schedule(task, task.settings["regime"])
    # One array after another, so that only one size is ever in memory.
    with task.output.open("wb") as file:
        for size in schedule.sizes:
            np.save(file, draw(schedule.settings, size, range(*task.settings["repetitions"])))


def fit(task: Task) -> None:
    schedule = load_schedule(task, task.settings["regime"])
    with (task.folder / task.settings["draws"]).open("rb") as file:
        rows = simulate(
            schedule, range(*task.settings["repetitions"]), (np.load(file) for _ in schedule.sizes)
        )
    np.save(task.output, rows)
