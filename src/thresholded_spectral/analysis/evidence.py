"""The evidence on a run's rate, as the diagonal model predicts it. Measured margins then take their place."""

import math

import numpy as np
from numpy.typing import NDArray

from thresholded_spectral.analysis.slopes import decay_rate, top_decades
from thresholded_spectral.analysis.verdicts import Evidence
from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.theory.far_curve import FAR_SIZES
from thresholded_spectral.theory.schedule import Run, Schedule


def worst_window(schedule: Schedule, sizes: Integers, predicted: Floats) -> NDArray[np.bool_]:
    """The top decades, where the predicted worst error is under that of the zero function."""
    return top_decades(sizes) & (predicted < schedule.regime.zero_error * (1 - 1e-9))


def predicted_evidence(schedule: Schedule, run: Run, sizes: Integers, predicted: Floats) -> Evidence:
    """`predicted` has the worst error at each size. The margin's interval is one point."""
    inside, far = worst_window(schedule, sizes, predicted), schedule.far_curve(run)
    bounds = np.array([run.tuning.bound_shape(size) for size in sizes[inside].tolist()])
    margin = float(decay_rate(sizes[inside], predicted[inside] / bounds))
    return Evidence(
        claims_rate=run.tuning.claims_rate,
        always_zero=bool(np.allclose(predicted, schedule.regime.zero_error, rtol=1e-9, atol=0)),
        window=sizes[inside],
        margin_low=margin,
        margin_high=margin,
        has_far_curve=far is not None,
        far_margin=float(decay_rate(FAR_SIZES, far.errors / far.bounds)) if far else math.nan,
        part_margin=float(np.fmin.reduce(decay_rate(FAR_SIZES, far.parts / far.bounds))) if far else math.nan,
        far_settled=far is not None and far.settled,
        floor_refutes=run.tuning.claims_rate and run.tuning.floor_refutes(run.filter),
    )
