"""A regime from its stored settings and, for a real kernel, its stored eigensystem."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from thresholded_spectral.commands.files import read_arrays, read_json
from thresholded_spectral.config.regimes import RegimeSettings
from thresholded_spectral.model.eigensystem import DenseSystem
from thresholded_spectral.model.regime import RegimeModel
from thresholded_spectral.theory.schedule import Schedule


def load_schedule(values: dict[str, Any], eigensystems: Iterable[Path] = ()) -> Schedule:
    system = None
    for path in eigensystems:
        if json.loads(read_arrays(path, "settings")["settings"].item()).items() <= values.items():
            system = DenseSystem(**read_arrays(path, "eigenvalues", "functions"))
    return Schedule(RegimeModel(RegimeSettings.model_validate(values), system))


def load_schedules(regimes: Path, eigensystems: Iterable[Path] = ()) -> Iterator[Schedule]:
    return (load_schedule(values, eigensystems) for values in read_json(regimes))
