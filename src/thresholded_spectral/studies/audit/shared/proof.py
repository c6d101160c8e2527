"""The quantities that the proof bounds, measured on one sample. They need f_ρ, which no solver may see."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import eigvalsh

from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.features import eigenpairs
from thresholded_spectral.method.threshold import coefficients, soft_threshold
from thresholded_spectral.model.regime import Regime
from thresholded_spectral.simulation.sampling import draw
from thresholded_spectral.simulation.solver import empirical_operator
from thresholded_spectral.theory.schedule import RESOLUTION, Estimator


class ProofSample:
    """`draws` are one repetition's counts and sums of noise."""

    def __init__(self, regime: Regime, size: int, draws: Floats) -> None:
        system = regime.system
        self.regime = regime
        self.operator = empirical_operator(system, system.moments(draws[:1] / size, system.rank))[0]
        eigenvalues, self.vectors = eigenpairs(self.operator)
        self.eigenvalues = np.maximum(eigenvalues, 0)
        self.resolved = eigenvalues > RESOLUTION * eigenvalues[0]
        # ⟨f_ρ, φ_i^x⟩, and the two parts of a_i. The noise's is computed apart: a difference would cancel.
        self.target = (regime.target / system.roots) @ self.vectors
        self.signal = self.eigenvalues * self.target
        self.noise = (system.roots * system.analyse(regime.settings.noise / size * draws[1])) @ self.vectors
        self.projections = self.signal + self.noise

    def scaled_noise(self, power: float) -> float:
        """max_i |a_i − t_i ⟨f_ρ, φ_i^x⟩| / t_i^power."""
        return np.abs(self.noise[self.resolved] / self.eigenvalues[self.resolved] ** power).max()

    def eigenvalue_distance(self) -> float:
        return float(np.linalg.norm(self.eigenvalues - self.regime.eigenvalues))

    def operator_distance(self) -> float:
        """‖L_K − L_K^x‖ in the Hilbert–Schmidt norm."""
        return float(np.linalg.norm(self.operator - np.diag(self.regime.eigenvalues)))

    def xi(self, regularization: float) -> float:
        """Ξ = ‖(L_K + λ)^½ (L_K^x + λ)^-½‖."""
        scales = (self.regime.eigenvalues + regularization) ** -0.5
        whitened = np.outer(scales, scales) * self.operator + np.diag(regularization * scales**2)
        return eigvalsh(whitened, subset_by_index=(0, 0))[0] ** -0.5

    def error(self, estimator: Estimator) -> float:
        return self._error_of(self.projections, estimator)

    def approximation_error(self, estimator: Estimator) -> float:
        """I₂ = ‖g_λ(L_K^x) L_K^x f_ρ − f_ρ‖_ρ."""
        return self._error_of(self.signal, estimator._replace(threshold=0))

    def weighted_deviations(self, estimator: Estimator) -> Floats:
        """(G_γ(a_i) − t_i ⟨f_ρ, φ_i^x⟩) / √(λ + t_i), whose norm is in I₁."""
        return self.weighted(soft_threshold(self.projections, estimator.threshold) - self.signal, estimator)

    def weighted(self, values: Floats, estimator: Estimator) -> Floats:
        return values / np.sqrt(estimator.regularization + self.eigenvalues)

    def decomposition(self, estimator: Estimator, xi: float) -> float:
        """I₁ + I₂ of Proposition 2.7."""
        deviation = float(np.linalg.norm(self.weighted_deviations(estimator)))
        return 2 * estimator.filter.b * xi * deviation + self.approximation_error(estimator)

    def _error_of(self, projections: Floats, estimator: Estimator) -> float:
        spectral_filter, _, regularization, threshold = estimator
        weights = coefficients(self.eigenvalues, projections, spectral_filter, regularization, threshold)
        return float(self.regime.error(self.regime.system.roots * (self.vectors @ weights)))


def proof_samples(regime: Regime, size: int) -> Iterator[ProofSample]:
    for draws in draw(regime.settings, size, range(regime.settings.repetitions)):
        yield ProofSample(regime, size, draws)
