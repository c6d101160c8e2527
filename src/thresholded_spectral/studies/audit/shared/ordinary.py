"""The estimator as the paper states it: x uniform on all of [0, 1], and the sample's own Gram matrix."""

from functools import cached_property, lru_cache

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.features import ROUNDING, eigenpairs, gram_features
from thresholded_spectral.method.parameters import FitParameters
from thresholded_spectral.model.eigensystem import cosines
from thresholded_spectral.model.regime import RegimeModel
from thresholded_spectral.simulation.sampling import generator


class Design:
    """A sample's x, as the factor F of its Gram matrix F Fᵀ, and the signs of its noise."""

    def __init__(self, seed: int, size: int, repetition: int, eigenvalues: tuple[float, ...]) -> None:
        # No finite X has 0 points, so these draws are independent of all the exact samples.
        random = generator(seed, 0, size, repetition)
        self.basis = cosines(random.uniform(size=size), len(eigenvalues))
        self.signs, self.roots = random.choice([-1, 1], size), np.sqrt(eigenvalues)
        self.factor = self.basis * self.roots

    @cached_property
    def gram(self) -> Floats:
        return self.factor @ self.factor.T

    @cached_property
    def features(self) -> tuple[Floats, Floats]:
        """The eigenvalues t_i, and each feature's coefficients on the √λ_j e_j in a column."""
        size, count = self.factor.shape
        if size <= count:
            eigenvalues, _, expansions = gram_features(self.gram, np.zeros(size), np.full(size, 1 / size))
            return eigenvalues, self.factor.T @ expansions
        # The smaller Fᵀ F has the same features.
        eigenvalues, vectors = eigenpairs(self.factor.T @ self.factor / size)
        rank = np.count_nonzero(eigenvalues > ROUNDING * eigenvalues[0])
        return eigenvalues[:rank], vectors[:, :rank]


# Regimes that differ only in their target, and follow each other, share a design.
_design = lru_cache(maxsize=1)(Design)


class OrdinarySample:
    """Functions are given by their coefficients on the cosines, which are orthonormal on [0, 1] too."""

    def __init__(self, regime: RegimeModel, size: int, repetition: int) -> None:
        # Smaller eigenvalues are lost in rounding, both in the kernel and in the target.
        eigenvalues = regime.eigenvalues[regime.eigenvalues > ROUNDING**2 * regime.eigenvalues[0]]
        self.design = design = _design(regime.settings.seed, size, repetition, tuple(eigenvalues.tolist()))
        self.labels = design.basis @ regime.target[: len(eigenvalues)] + regime.settings.noise * design.signs
        self.projections = self.labels @ design.factor @ design.features[1] / size

    def function(self, weights: Floats) -> Floats:
        """Σ_k weights_k K(x_k, ·)."""
        return self.design.roots * (weights @ self.design.factor)

    def fit(self, parameters: FitParameters) -> Floats:
        eigenvalues, features = self.design.features
        return self.design.roots * (features @ parameters.coefficients(eigenvalues, self.projections))
