"""The estimator as the paper states it: x uniform on all of [0, 1], and an m × m Gram matrix."""

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.features import gram_features
from thresholded_spectral.method.threshold import coefficients
from thresholded_spectral.model.eigensystem import cosines
from thresholded_spectral.model.regime import Regime
from thresholded_spectral.simulation.sampling import generator
from thresholded_spectral.theory.schedule import Estimator


class OrdinarySample:
    def __init__(self, regime: Regime, size: int, repetition: int) -> None:
        # No finite X has 0 points, so these draws are independent of all the exact samples.
        random = generator(regime.settings.seed, 0, size, repetition)
        self.regime = regime
        self.basis = cosines(random.uniform(size=size), len(regime.eigenvalues))
        self.labels = self.basis @ regime.target + regime.settings.noise * random.choice([-1, 1], size)
        scaled = self.basis * np.sqrt(regime.eigenvalues)
        self.gram = scaled @ scaled.T
        self.features = gram_features(self.gram, self.labels, np.full(size, 1 / size))

    def coefficients(self, estimator: Estimator) -> Floats:
        eigenvalues, projections, _ = self.features
        return coefficients(
            eigenvalues, projections, estimator.filter, estimator.regularization, estimator.threshold
        )

    def function(self, weights: Floats) -> Floats:
        """The coefficients of Σ_k weights_k K(x_k, ·) on the cosines, which are orthonormal on [0, 1] too."""
        return self.regime.eigenvalues * (weights @ self.basis)

    def fit(self, estimator: Estimator) -> Floats:
        return self.function(self.features.expansions @ self.coefficients(estimator))
