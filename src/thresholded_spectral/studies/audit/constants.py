"""How loose C₀ is: the least threshold that keeps the samples sparse, and when its fit leaves zero."""

import bisect
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from thresholded_spectral.analysis.storage import Tables
from thresholded_spectral.simulation.repetitions import fit, stacks
from thresholded_spectral.simulation.sampling import draw, label
from thresholded_spectral.simulation.solver import solve
from thresholded_spectral.theory.schedule import Schedule

FINE_SIZES = [round(10 ** (2 + step / 16)) for step in range(16 * 16 + 1)]


def run(schedules: list[Schedule]) -> Tables:
    table = pd.DataFrame(row for schedule in schedules for row in _rows(schedule))
    return {"constants": table.astype({"first_nonzero": "Int64"})}


def _rows(schedule: Schedule) -> Iterator[dict[str, Any]]:
    regime, settings, rank = schedule.regime, schedule.settings, schedule.regime.system.rank
    first_nonzero = _first_nonzero(schedule)
    for size in schedule.sizes:
        bound, beyond, largest = schedule.theorem.sparsity_bound(size), [], []
        for stack in stacks(regime, draw(settings, size, range(settings.repetitions)), rank):
            projections = np.abs(solve(regime.system, label(regime, size, stack), rank).projections)
            beyond += list(projections[:, bound:].max(axis=1, initial=0))
            largest += list(projections.max(axis=1))
        # The least γ at which a share 1 − δ of the samples has no survivor above p(m).
        least = 2 * np.quantile(beyond, 1 - settings.delta, method="inverted_cdf")
        paper = schedule.threshold("paper", size)
        yield {
            "regime": settings.name,
            "m": size,
            "threshold_paper": paper,
            "threshold_calibrated": schedule.threshold("calibrated", size),
            "threshold_least": least,
            "threshold_all_zero": 2 * np.median(largest),
            "c0_paper": math.exp(schedule.log_constant("paper")),
            "c0_least": least / math.exp(schedule.theorem.log_threshold_shape(size)),
            "looseness": paper / least if least else math.nan,
            "first_nonzero": first_nonzero,
        }


def _first_nonzero(schedule: Schedule) -> Any:
    """The size, to a sixteenth of a decade, from which most fits with the paper's constant are non-zero."""
    settings = schedule.settings

    def leaves_zero(size: int) -> bool:
        draws = draw(settings, size, range(settings.repetitions))
        measures = fit(schedule.regime, size, draws, [schedule.estimator("landweber", "paper", size)])
        return bool(np.mean(measures["nonzero"] > 0) >= 0.5)

    place = bisect.bisect_left(FINE_SIZES, True, key=leaves_zero)
    return FINE_SIZES[place] if place < len(FINE_SIZES) else pd.NA
