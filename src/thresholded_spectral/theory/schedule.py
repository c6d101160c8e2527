"""What a regime runs: its sizes, and λ and γ for each filter and tuning."""

import math
from functools import cached_property
from typing import NamedTuple

from thresholded_spectral.method.filters import Filter, get_filter
from thresholded_spectral.model.regime import Regime
from thresholded_spectral.theory.diagonal import CALIBRATION_SIZES, DiagonalModel, calibrated_log_constant
from thresholded_spectral.theory.theorems import bounded_exp, paper_constant, theorem_for

UNTHRESHOLDED = "unthresholded"
# Without a threshold, float64 resolves neither λ/λ_1 nor the error under this.
RESOLUTION = 1e-12


class Estimator(NamedTuple):
    """(6) with one filter and tuning, at one size."""

    filter: Filter
    tuning: str
    regularization: float
    threshold: float


class Schedule:
    def __init__(self, regime: Regime) -> None:
        self.regime = regime
        self.settings = regime.settings
        self.theorem = theorem_for(regime)
        self.sizes = list(filter(self.theorem.covers, self.settings.sizes))
        if len(self.sizes) < min(2, len(self.settings.sizes)) or not self.theorem.covers(
            CALIBRATION_SIZES[0]
        ):
            raise self._too_few_sizes()

    def log_constant(self, tuning: str) -> float:
        """log C₀."""
        if tuning == "paper":
            return math.log(self._paper)
        if tuning == "calibrated":
            return self._calibrated
        return -math.inf if tuning == UNTHRESHOLDED else math.log(float(tuning))

    def threshold(self, tuning: str, size: int) -> float:
        """γ."""
        return bounded_exp(self.log_constant(tuning) + self.theorem.log_threshold_shape(size))

    def estimator(self, filter_name: str, tuning: str, size: int) -> Estimator:
        regularization = self.theorem.regularization(size)
        return Estimator(get_filter(filter_name), tuning, regularization, self.threshold(tuning, size))

    def estimators(self, size: int) -> list[Estimator]:
        """The regime's filters and tunings that are defined, and that float64 resolves, at this size."""
        settings = self.settings
        every = (
            self.estimator(name, tuning, size) for name in settings.filters for tuning in settings.tunings
        )
        return [estimator for estimator in every if self._runs(estimator, size)]

    def predicted_error(self, estimator: Estimator, size: int, noise: float | None = None) -> float:
        model = DiagonalModel(self.regime, size, self.settings.noise if noise is None else noise)
        return model.error(estimator.filter, estimator.regularization, estimator.threshold)

    def check_runnable(self) -> None:
        if not any(self.estimators(size) for size in self.sizes):
            raise self.settings.error(
                "tunings",
                "Nothing would run: `unthresholded` needs a filter other than `inverse`, and sizes at which "
                f"λ/λ_1 and the error exceed {RESOLUTION:g}. Add another tuning, or smaller sizes.",
            )

    @cached_property
    def _paper(self) -> float:
        # |f_ρ| ≤ κR = 1, so M counts only under loud noise. Otherwise a preview needs no eigenfunctions.
        r, regime = self.settings.r, self.regime
        without_m = paper_constant(0, r)
        return (
            without_m
            if paper_constant(1 + regime.noise_bound, r) == without_m
            else paper_constant(regime.label_bound, r)
        )

    @cached_property
    def _calibrated(self) -> float:
        return calibrated_log_constant(self.theorem)

    def _runs(self, estimator: Estimator, size: int) -> bool:
        return estimator.tuning != UNTHRESHOLDED or (
            estimator.filter.regularizes
            and estimator.regularization >= RESOLUTION * self.regime.eigenvalues[0]
            and self.predicted_error(estimator, size) > RESOLUTION
        )

    def _too_few_sizes(self) -> Exception:
        settings, available = self.settings, len(self.regime.log_eigenvalues)
        size = next(size for size in (*settings.sizes, CALIBRATION_SIZES[0]) if not self.theorem.covers(size))
        remedy = (
            "Raise 'points' (under 'audit', for its regimes), or choose a faster decay or smaller sizes."
            if available == settings.points
            else f"The spectrum ends before its {settings.points} points: give more, or check its decay."
        )
        return settings.error(
            "points",
            f"It has too few usable sizes for a rate. A size is usable if p(m) is under the number of "
            f"eigenvalues, {available}, but p({size:g}) is at least {self.theorem.sparsity_bound(size)}. "
            + remedy,
        )
