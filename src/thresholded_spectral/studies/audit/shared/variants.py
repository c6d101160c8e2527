"""Regimes that differ from the audit's own in a few settings."""

from typing import Any

from thresholded_spectral.analysis.slopes import WINDOW_DECADES
from thresholded_spectral.model.regime import RegimeModel
from thresholded_spectral.theory.schedule import Schedule
from thresholded_spectral.theory.theorems import theorem_for

DECADES = tuple(10**power for power in range(2, 19))


def variant(schedule: Schedule, **changes: Any) -> Schedule:
    return Schedule(RegimeModel(schedule.settings.changed(**changes)))


def covered_decades(schedule: Schedule, **changes: Any) -> tuple[int, ...]:
    return tuple(filter(theorem_for(RegimeModel(schedule.settings.changed(**changes))).covers, DECADES))


def window_decades(schedule: Schedule, **changes: Any) -> tuple[int, ...]:
    """The only sizes that an exponent depends on."""
    return covered_decades(schedule, **changes)[-WINDOW_DECADES - 1 :]


def saturation_case(schedule: Schedule, **changes: Any) -> Schedule:
    """α = 2 and r = 1, where the printed qualification fails, on enough points to reach m = 10^18."""
    case = {"name": "poly-a2-r1", "decay": "polynomial", "alpha": 2.0, "beta": None, "r": 1.0}
    case |= {"noise": 0.25, "coefficients": None, "points": 1024, "sizes": DECADES}
    return variant(schedule, **(case | changes))
