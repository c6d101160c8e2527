"""Whether a regime, filter and tuning are within a theorem's hypotheses."""

import math
from typing import NamedTuple

from thresholded_spectral.method.filters import Filter
from thresholded_spectral.theory.diagonal import CALIBRATION_SIZES
from thresholded_spectral.theory.schedule import UNTHRESHOLDED, Schedule

MET, AS_PRINTED, NOT_MET = "met", "as printed only", "not met"


class Hypotheses(NamedTuple):
    status: str
    reason: str


def check_hypotheses(schedule: Schedule, spectral_filter: Filter, tuning: str) -> Hypotheses:
    """`calibrated` and larger constants count as met: they keep the schedule, and a sparse fit."""
    if failures := _regime_failures(schedule) + _estimator_failures(schedule, spectral_filter, tuning):
        return Hypotheses(NOT_MET, f"A control, outside the hypotheses: {'; '.join(failures)}.")
    needed = schedule.settings.r + schedule.theorem.extra_qualification
    if needed > spectral_filter.qualification:
        return Hypotheses(
            AS_PRINTED,
            f"The filter's qualification {spectral_filter.qualification:g} meets the printed r ≤ ν_g, "
            "but not the r + ½ ≤ ν_g that the proof needs.",
        )
    return Hypotheses(MET, "")


def _regime_failures(schedule: Schedule) -> list[str]:
    settings, decay = schedule.settings, schedule.regime.decay
    failures = []
    if settings.noise_kind == "gaussian" and settings.noise:
        failures.append("y is unbounded under Gaussian noise")
    if not decay.holds:
        symbol = "α" if settings.alpha else "β"
        decades = (decay.log_upper - decay.log_lower) / math.log(10)
        failures.append(
            f"the eigenvalues stray from the stated decay (they follow about {symbol} = {decay.fitted:.3g}, "
            f"and D₁ and D₂ lie {decades:.1f} decades apart)"
        )
    if settings.alpha_lower and math.isnan(schedule.theorem.theta):
        failures.append("Theorem 4.2 needs 2α₁(r − 1) + 3α₂ > 1")
    return failures


def _estimator_failures(schedule: Schedule, spectral_filter: Filter, tuning: str) -> list[str]:
    failures = []
    if not spectral_filter.regularizes:
        failures.append("1/t is no filter in the sense of Definition 1.1")
    if schedule.settings.r > spectral_filter.qualification:
        failures.append(f"r exceeds the filter's qualification {spectral_filter.qualification:g}")
    if tuning == UNTHRESHOLDED:
        failures.append("there is no threshold")
    elif schedule.log_constant(tuning) < min(map(schedule.log_constant, ("paper", "calibrated"))):
        failures.append("the constant is under both the paper's and the calibrated one")
    elif schedule.sizes[0] < CALIBRATION_SIZES[0] and schedule.log_constant(tuning) < schedule.log_constant(
        "paper"
    ):
        failures.append(
            f"a constant under the paper's is calibrated only from m = {CALIBRATION_SIZES[0]:g} on"
        )
    return failures
