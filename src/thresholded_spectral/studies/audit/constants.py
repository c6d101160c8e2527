"""How loose the constants are: the least threshold that keeps the samples sparse, and the explicit bound."""

import bisect
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from thresholded_spectral.analysis.storage import Tables
from thresholded_spectral.config.tuning_names import CALIBRATED, PAPER, SHARP
from thresholded_spectral.simulation.sampling import draw
from thresholded_spectral.simulation.trials import Trial, fit, stacks
from thresholded_spectral.studies.audit.shared.variants import DECADES, variant
from thresholded_spectral.theory.bounds import Bounds
from thresholded_spectral.theory.schedule import Schedule
from thresholded_spectral.theory.tunings import Paper

# The main experiment's X, which reaches its sizes.
BOUND_POINTS = 4096
FINE_SIZES = [round(10 ** (2 + step / 16)) for step in range(16 * 16 + 1)]


def run(schedules: list[Schedule]) -> Tables:
    table = pd.DataFrame(row for schedule in schedules for row in _rows(schedule))
    bounds = pd.DataFrame(row for schedule in schedules for row in _explicit_bounds(schedule))
    return {"constants": table.astype({"first_nonzero": "Int64"}), "explicit_bound": bounds}


def _explicit_bounds(schedule: Schedule) -> Iterator[dict[str, Any]]:
    """Theorem 4.1's bound, constant and all, beside the worst error of the zero function."""
    schedule = variant(schedule, points=BOUND_POINTS, sizes=DECADES)
    for size in schedule.sizes:
        bound = Bounds(schedule.theorem, schedule.parameters("landweber", PAPER, size), size).theorem_4_1()
        zero = schedule.regime.zero_error
        yield {
            "regime": schedule.settings.name,
            "m": size,
            "bound": bound,
            "zero_error": zero,
            "ratio": bound / zero,
            "ratio_on_own_target": bound / schedule.regime.target_norm,
        }


def _rows(schedule: Schedule) -> Iterator[dict[str, Any]]:
    regime, settings, rank = schedule.regime, schedule.settings, schedule.regime.system.rank
    first_nonzero = _first_nonzero(schedule)
    for size in schedule.sizes:
        bound, beyond, largest = schedule.theorem.sparsity_bound(size), [], []
        for samples in stacks(regime, size, draw(settings, size, range(settings.repetitions)), rank):
            projections = np.abs(samples.projections())
            beyond += list(projections[:, bound:].max(axis=1, initial=0))
            largest += list(projections.max(axis=1))
        # The least γ at which a share 1 − δ of the samples has no survivor above p(m).
        least = 2 * np.quantile(beyond, 1 - settings.delta, method="inverted_cdf")
        paper = schedule.tuning(PAPER).threshold(size)
        yield {
            "regime": settings.name,
            "m": size,
            "threshold_paper": paper,
            "threshold_calibrated": schedule.tuning(CALIBRATED).threshold(size),
            "threshold_least": least,
            "threshold_all_zero": 2 * np.median(largest),
            "c0_paper": math.exp(Paper(schedule.theorem).log_constant),
            "c0_least": least / math.exp(schedule.theorem.log_threshold_shape(size)),
            "looseness": paper / least if least else math.nan,
            "first_nonzero": first_nonzero,
            "threshold_sharp": schedule.tuning(SHARP).threshold(size),
        }


def _first_nonzero(schedule: Schedule) -> Any:
    """The size, to a sixteenth of a decade, from which most fits with the paper's constant are non-zero."""
    settings = schedule.settings

    def leaves_zero(size: int) -> bool:
        draws = draw(settings, size, range(settings.repetitions))
        measures = fit(schedule.regime, size, draws, [Trial(schedule.parameters("landweber", PAPER, size))])
        return bool(np.mean(measures["nonzero"] > 0) >= 0.5)

    place = bisect.bisect_left(FINE_SIZES, True, key=leaves_zero)
    return FINE_SIZES[place] if place < len(FINE_SIZES) else pd.NA
