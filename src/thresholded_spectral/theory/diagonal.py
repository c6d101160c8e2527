"""The diagonal model: the true eigenpairs in place of the empirical ones, and normal a_j.

What follows from it is derived, not proved for random design.
"""

import math

import numpy as np
from scipy.special import ndtr

from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.filters import Filter
from thresholded_spectral.model.regime import Regime
from thresholded_spectral.theory.theorems import Theorem, polynomial_regularization_exponent

CALIBRATION_SIZES = [10 ** (2 + step / 4) for step in range(65)]
# A normal variable is never this many deviations from its mean.
OUT_OF_REACH = 12


class DiagonalModel:
    """a_j = λ_j^(1+r) d_j + σ √(λ_j/m) Z_j. By symmetry, only |d_j| matters."""

    def __init__(self, regime: Regime, size: float, noise: float) -> None:
        self.eigenvalues = regime.eigenvalues
        self.roots = np.sqrt(regime.eigenvalues)
        self.target = np.abs(regime.target)
        self.means = self.roots * self.target
        # A floor on σ lets the same closed forms serve σ = 0.
        self.deviations = self.roots * max(noise / math.sqrt(size), 1e-80)

    def error(self, spectral_filter: Filter, regularization: float, threshold: float) -> float:
        """(E‖f_z − f_ρ‖²)^½, summed over the events a_j > γ/2, a_j < −γ/2 and neither."""
        live = self._reaches(threshold / 2)
        means, deviations, target = self.means[live], self.deviations[live], self.target[live]
        gain = self.roots[live] * spectral_filter(self.eigenvalues[live], regularization)
        spread = gain * deviations
        above, below = ((threshold / 2 - sign * means) / deviations for sign in (1, -1))
        squares = target**2 * (ndtr(above) - ndtr(-below))
        for sign, distance in ((1, above), (-1, below)):
            distance = np.clip(distance, -40, 40)
            chance, density = ndtr(-distance), np.exp(-(distance**2) / 2) / math.sqrt(2 * math.pi)
            bias = gain * (sign * means - threshold / 2) - sign * target
            squares += (
                bias**2 * chance + 2 * bias * spread * density + spread**2 * (chance + distance * density)
            )
        return math.sqrt(squares.sum() + (self.target[~live] ** 2).sum())

    def survival(self, threshold: float) -> Floats:
        """P(|a_j| > γ/2) for each j."""
        live = self._reaches(threshold / 2)
        chances = np.zeros_like(self.means)
        chances[live] = _exceeds(threshold / 2, self.means[live], self.deviations[live])
        return chances

    def least_threshold(self, bound: int, chance: float) -> float:
        """The least γ with Σ_(j>bound) P(|a_j| > γ/2) ≤ chance."""
        means, deviations = self.means[bound:], self.deviations[bound:]
        reach = means + OUT_OF_REACH * deviations
        low, high = means.max(), reach.max()
        while high > low * (1 + 1e-12):
            cut = (low + high) / 2
            live = reach > cut
            low, high = (
                (cut, high) if _exceeds(cut, means[live], deviations[live]).sum() > chance else (low, cut)
            )
        return 2 * high

    def _reaches(self, cut: float) -> np.ndarray:
        return self.means + OUT_OF_REACH * self.deviations > cut


def _exceeds(cut: float, means: Floats, deviations: Floats) -> Floats:
    return ndtr((means - cut) / deviations) + ndtr((-means - cut) / deviations)


def calibrated_log_constant(theorem: Theorem) -> float:
    """log of the least C₀ that keeps the diagonal model sparse, at every size that the theorem covers."""
    regime = theorem.regime
    # The randomness of x disturbs a_j as a noise of the target's size would.
    noise = max(regime.settings.noise, regime.target_norm)
    chance = regime.settings.delta / 2
    log_constant = -math.inf
    for size in filter(theorem.covers, CALIBRATION_SIZES):
        model, bound = DiagonalModel(regime, size, noise), theorem.sparsity_bound(size)
        shape = theorem.log_threshold_shape(size)
        if model.survival(math.exp(log_constant + shape))[bound:].sum() > chance:
            log_constant = math.log(model.least_threshold(bound, chance)) - shape
    return log_constant


def limiting_exponent(alpha: float | None, r: float, qualification: float) -> float:
    """The estimator's exponent as m → ∞, up to logarithms. `alpha` is None for exponential decay."""
    if alpha is None:
        return min((2 * r + 1) / 4, 0.5)
    s = polynomial_regularization_exponent(alpha, r)
    return min(s * min(r + 0.5, qualification), 0.5 - s / (2 * alpha))


def minimax_exponent(alpha: float | None, r: float) -> float:
    return 0.5 if alpha is None else alpha * (2 * r + 1) / (2 * alpha * (2 * r + 1) + 2)
