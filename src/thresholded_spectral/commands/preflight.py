"""Refuse a regime or a data set that cannot run, before any job.

The imports wait for new settings, so that a run with nothing to do starts quickly.
"""

from contextlib import suppress

from thresholded_spectral.config.datasets import Dataset
from thresholded_spectral.config.regimes import RegimeSettings
from thresholded_spectral.errors import InputError

COARSE_POINTS = 256


def check_regime(settings: RegimeSettings) -> None:
    from thresholded_spectral.model.regime import RegimeModel
    from thresholded_spectral.theory.schedule import Schedule

    if settings.kernel and settings.points > COARSE_POINTS:
        # A coarse X has nearly the same leading eigenvalues, and fewer. If they suffice, the full
        # decomposition is left to its job.
        with suppress(InputError):
            return Schedule(RegimeModel(settings.changed(points=COARSE_POINTS))).check_runnable()
    return Schedule(RegimeModel(settings)).check_runnable()


def check_dataset(dataset: Dataset) -> None:
    from thresholded_spectral.studies.datasets.table import read_dataset

    read_dataset(dataset)
