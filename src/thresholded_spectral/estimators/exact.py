"""The exact solver: eigenpairs of the whole Gram matrix. Its functions are K(x_k, ·), for every row."""

from collections.abc import Iterator, Sequence

import numpy as np

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.estimators.krylov import surviving_eigenpairs
from thresholded_spectral.estimators.refusals import require_memory, require_semidefinite
from thresholded_spectral.estimators.sample import Sample
from thresholded_spectral.estimators.spectrum import Fold, Spectrum
from thresholded_spectral.method.features import ROUNDING, eigenpairs, features_above

# The operator, LAPACK's copy and workspace, and the eigenvectors.
MATRICES_AT_ONCE = 5


class ExactSolver:
    name = "exact"
    residual = 0.0

    def __init__(self, sample: Sample) -> None:
        require_memory(
            MATRICES_AT_ONCE * sample.size**2,
            f"An exact fit of {sample.size:,} rows",
            "Use solver='low_rank', whose memory max_rank bounds.",
        )
        self.sample = sample
        self.support = np.arange(sample.size)

    def decompose(self, thresholds: Floats | None = None) -> Spectrum:
        """All features, or given `thresholds`, at least those that survive them."""
        return self._spectrum(self.support, thresholds)

    def folds(self, splits: Sequence[tuple[Integers, Integers]]) -> Iterator[Fold]:
        return (self._fold(train, test) for train, test in splits)

    def dual(self, weights: Floats) -> Floats:
        return weights

    def _fold(self, train: Integers, test: Integers) -> Fold:
        sample, spectrum = self.sample, self._spectrum(train)
        features = spectrum.basis.T @ (sample.gram(train, test) - spectrum.function_means[:, None])
        labels = sample.labels[:, test] - spectrum.label_means[:, None]
        weights = sample.weights[test] / sample.weights[test].sum()
        return Fold(spectrum, lambda values, target: (values @ features - labels[target]) ** 2 @ weights)

    def _spectrum(self, rows: Integers, thresholds: Floats | None = None) -> Spectrum:
        sample = self.sample
        weights = sample.weights[rows] / sample.weights[rows].sum()
        roots, trace = np.sqrt(weights), float(weights @ sample.diagonal[rows])
        operator, labels = sample.gram(rows, rows), sample.labels[:, rows]
        averaging = weights * sample.centred
        means, label_means = operator @ averaging, labels @ averaging
        if sample.centred:
            operator -= means
            operator -= (means - means @ weights)[:, None]
            labels = labels - label_means[:, None]
        operator *= roots
        operator *= roots[:, None]

        leading = (
            None if thresholds is None else surviving_eigenpairs(operator, roots * labels, thresholds, trace)
        )
        eigenvalues, vectors = leading or eigenpairs(operator)
        del operator
        require_semidefinite(eigenvalues[-1], trace)
        # A negative eigenvalue shows how far the kernel's own rounding reaches on the positive side.
        resolution = max(ROUNDING * trace, -2 * eigenvalues[-1])
        features = features_above(resolution, eigenvalues, vectors, labels, roots)
        basis = features.expansions
        if sample.centred:
            basis -= np.outer(weights, basis.sum(axis=0))
        return Spectrum(
            features.eigenvalues,
            features.projections,
            basis,
            means,
            label_means,
            sample.kernel_bound(rows),
            resolution,
        )
