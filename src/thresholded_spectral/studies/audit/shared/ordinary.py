"""The estimator as the paper states it: x uniform on all of [0, 1], and the sample's own Gram matrix."""

from functools import cached_property

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.features import ROUNDING, GramFeatures, eigenpairs, gram_features
from thresholded_spectral.method.parameters import FitParameters
from thresholded_spectral.model.eigensystem import cosines
from thresholded_spectral.model.regime import RegimeModel
from thresholded_spectral.simulation.sampling import generator


class OrdinarySample:
    """Functions are given by their coefficients on the cosines, which are orthonormal on [0, 1] too."""

    def __init__(self, regime: RegimeModel, size: int, repetition: int) -> None:
        # No finite X has 0 points, so these draws are independent of all the exact samples.
        random = generator(regime.settings.seed, 0, size, repetition)
        # Smaller eigenvalues are lost in rounding, both in the kernel and in the target.
        count = np.count_nonzero(regime.eigenvalues > ROUNDING**2 * regime.eigenvalues[0])
        basis = cosines(random.uniform(size=size), int(count))
        self.labels = basis @ regime.target[:count] + regime.settings.noise * random.choice([-1, 1], size)
        self.roots = np.sqrt(regime.eigenvalues[:count])
        self.factor = basis * self.roots

    @cached_property
    def gram(self) -> Floats:
        return self.factor @ self.factor.T

    @cached_property
    def features(self) -> GramFeatures:
        return gram_features(self.gram, self.labels, np.full(len(self.labels), 1 / len(self.labels)))

    def function(self, weights: Floats) -> Floats:
        """Σ_k weights_k K(x_k, ·)."""
        return self.roots * (weights @ self.factor)

    def fit(self, parameters: FitParameters) -> Floats:
        size, count = self.factor.shape
        if size <= count:
            eigenvalues, projections, expansions = self.features
            return self.function(expansions @ parameters.coefficients(eigenvalues, projections))
        eigenvalues, vectors = self._of_factor
        projections = self.labels @ self.factor @ vectors / size
        return self.roots * (vectors @ parameters.coefficients(eigenvalues, projections))

    @cached_property
    def _of_factor(self) -> tuple[Floats, Floats]:
        """The Gram matrix is F Fᵀ, so the smaller Fᵀ F has the same features."""
        eigenvalues, vectors = eigenpairs(self.factor.T @ self.factor / len(self.factor))
        rank = np.count_nonzero(eigenvalues > ROUNDING * eigenvalues[0])
        return eigenvalues[:rank], vectors[:, :rank]
