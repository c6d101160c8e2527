"""The rules `decompose`, `generate` and `fit`. Each function imports what decides its own result."""

import json
from pathlib import Path

import numpy as np

from thresholded_spectral.commands.files import read_json
from thresholded_spectral.commands.runner import Output, main


def decompose(*, settings: Path, eigensystem: Output) -> None:
    """The eigenvalues and eigenfunctions of a real kernel on X."""
    from thresholded_spectral.config.kernels import as_kernel
    from thresholded_spectral.model.kernels import kernel_eigensystem

    keys = read_json(settings)
    system = kernel_eigensystem(as_kernel(keys["kernel"]), keys["points"])
    np.savez(
        eigensystem, settings=json.dumps(keys), eigenvalues=system.eigenvalues, functions=system.functions
    )


def generate(*, settings: Path, first: int, stop: int, draws: Output) -> None:
    """Exact draws for the repetitions from `first` to before `stop`: one field a size, named by it."""
    from thresholded_spectral.simulation.sampling import Source, draw

    keys = read_json(settings)
    source, repetitions = Source(keys["seed"], keys["points"], keys["noise_kind"]), range(first, stop)
    fields = np.dtype([(str(size), float, (len(repetitions), 2, source.points)) for size in keys["sizes"]])
    stored = np.lib.format.open_memmap(draws, "w+", fields, shape=())
    for size in keys["sizes"]:
        stored[str(size)] = draw(source, size, repetitions)


def fit(
    *, settings: Path, eigensystems: list[Path], draws: Path, first: int, stop: int, fits: Output
) -> None:
    """One row for each size, filter, tuning and repetition of a regime, stored as named columns."""
    from thresholded_spectral.commands.regimes import load_schedule
    from thresholded_spectral.simulation.repetitions import fit_repetitions

    schedule = load_schedule(read_json(settings), eigensystems)
    # Mapped, so that the regimes which share the draws share their memory too.
    stored = np.load(draws, mmap_mode="r", max_header_size=10**5)
    by_size = (
        (size, np.asarray(stored[str(size)])) for size in schedule.sizes if str(size) in stored.dtype.names
    )
    np.savez_compressed(fits, allow_pickle=False, **fit_repetitions(schedule, range(first, stop), by_size))


if __name__ == "__main__":
    main(decompose, generate, fit)
