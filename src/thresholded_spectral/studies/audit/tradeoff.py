"""What does thresholding buy? Error against support, beside plain cut-off, which is sparse already.

Each method follows its own path. The diagonal model chooses each point's λ, so no sample is used twice.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from thresholded_spectral.analysis.curves import rms_standard_error, root_mean_square
from thresholded_spectral.analysis.storage import Tables
from thresholded_spectral.method.filters import get_filter
from thresholded_spectral.method.parameters import FitParameters
from thresholded_spectral.method.threshold import SHRINKAGES
from thresholded_spectral.simulation.sampling import draw
from thresholded_spectral.simulation.trials import Trial, fit
from thresholded_spectral.studies.audit.shared.variants import saturation_case
from thresholded_spectral.theory.diagonal import Shrunk
from thresholded_spectral.theory.schedule import Schedule

SIZE = 10**14
POINTS = 4096
TARGETS = {"default": None, "sparse": "(i == 1) + (i == 4) + (i == 16) + (i == 64)"}
# From fits of a few features to fits of several hundred, well past each method's best.
THRESHOLDS = np.geomspace(1e-5, 1e-10, 61)
REGULARIZATIONS = np.geomspace(1e-2, 1e-8, 49)
CUTOFF_SUPPORTS = np.unique(np.geomspace(4, 256, 49).round().astype(int))


def run(schedules: list[Schedule]) -> Tables:
    parts = []
    for target, formula in TARGETS.items():
        case = saturation_case(schedules[0], points=POINTS, sizes=(SIZE,), coefficients=formula)
        methods, path = zip(*_paths(case), strict=True)
        draws = draw(case.settings, SIZE, range(case.settings.repetitions))
        measures = fit(case.regime, SIZE, draws, [Trial(parameters) for parameters in path])
        columns = {
            "method": methods,
            "regularization": [parameters.regularization for parameters in path],
            "threshold": [parameters.threshold for parameters in path],
            "nonzero_mean": measures["nonzero"].mean(axis=1),
            "error_rms": root_mean_square(measures["error"]),
            "error_rms_se": rms_standard_error(measures["error"]),
            "error_predicted": [case.model(SIZE).error(parameters) for parameters in path],
        }
        parts.append(pd.DataFrame({"target": target, "m": SIZE} | columns))
    table = pd.concat(parts, ignore_index=True)
    least = table.groupby(["target", "method"])["error_predicted"].idxmin()
    return {"tradeoff": table.assign(is_best=table.index.isin(least))}


def _paths(case: Schedule) -> Iterator[tuple[str, FitParameters]]:
    eigenvalues, landweber, model = case.regime.eigenvalues, get_filter("landweber"), case.model(SIZE)
    for shrinkage in SHRINKAGES:
        for threshold in THRESHOLDS.tolist():
            live = model.reaches(threshold)
            shrunk = Shrunk(eigenvalues[live], model.target[live], model.deviation, threshold, shrinkage)
            best = np.argmin([shrunk.risks(landweber, each).sum() for each in REGULARIZATIONS])
            yield shrinkage, FitParameters(landweber, REGULARIZATIONS[best], threshold, shrinkage)
    for support in CUTOFF_SUPPORTS:
        between = np.sqrt(eigenvalues[support - 1] * eigenvalues[support])
        yield "cut-off", FitParameters(get_filter("cutoff"), between, 0.0)
