"""A weighted sample, and access to its Gram matrix."""

from functools import cached_property

import numpy as np
from sklearn.utils import gen_batches

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.estimators.kernels import Kernel, Rows
from thresholded_spectral.estimators.refusals import INDEFINITE, require_moderate, require_semidefinite

PROBE_ROWS = 32


class Sample:
    """`labels` has one row a target, less its `offsets`. `weights` sum to 1.

    `centred` asks for an intercept: the solvers then centre the features, as `Ridge` does.
    """

    def __init__(self, kernel: Kernel, rows: Rows, labels: Floats, weights: Floats, centred: bool) -> None:
        if kernel.precomputed:
            _require_symmetric(rows)
        self.kernel, self.rows, self.centred = kernel, rows, centred
        self.size = len(weights)
        self.weights = weights / weights.sum()
        require_moderate(labels)
        # Measured from one label, so that a constant target leaves exactly zero.
        first = labels[:, np.argmax(weights)]
        means = first + (labels - first[:, None]) @ self.weights
        self.deviations = np.sqrt((labels - means[:, None]) ** 2 @ self.weights)
        self.offsets = means if centred else np.zeros_like(means)
        self.labels = labels - self.offsets[:, None]
        self.label_norms = np.sqrt(self.labels**2 @ self.weights)
        self.diagonal = kernel.diagonal(rows)
        largest, probe = self.diagonal.max(), np.arange(0, self.size, 1 + self.size // PROBE_ROWS)
        require_semidefinite(self.diagonal.min(), largest)
        # A negated distance would pass the solvers: centring makes it definite, and it offers no pivot.
        require_semidefinite(largest - np.abs(self.gram(probe, probe)).max(), largest)
        self.trace = float(self.weights @ self.diagonal)

    def gram(self, left: Integers, right: Integers) -> Floats:
        """A block of the Gram matrix, as a new array."""
        if self.kernel.precomputed:
            return self.rows[np.ix_(left, right)].astype(float, copy=False)
        return self.kernel.between(self.rows[left], self.rows[right])

    def kernel_bound(self, rows: Integers | slice = slice(None)) -> float:
        """κ² on these rows."""
        return float(self.diagonal[rows].max(initial=1, where=self.weights[rows] > 0))

    @cached_property
    def order(self) -> Integers:
        """The rows in an order set by their content, so that random choices ignore the order they came in."""
        if self.kernel.precomputed:
            keys = np.einsum("ij,ij->i", self.rows, self.rows, dtype=float).astype(np.float32)
        else:
            direction = np.random.default_rng(0).normal(size=self.rows.shape[1])
            # Unlike BLAS, einsum rounds a row the same wherever it stands.
            dense = isinstance(self.rows, np.ndarray)
            keys = np.einsum("ij,j->i", self.rows, direction) if dense else self.rows @ direction
        return np.lexsort((self.weights, *self.labels[::-1], keys))


def _require_symmetric(gram: Floats) -> None:
    if gram.shape[0] != gram.shape[1]:
        raise ValueError(
            f"A precomputed kernel must be a square matrix, but its shape is {gram.shape}. "
            "Pass K(X, X) to fit, and K(X_new, X) to predict."
        )
    tolerance = INDEFINITE * max(gram.max(), -gram.min())
    for batch in gen_batches(len(gram), 256):
        if np.abs(gram[batch, : batch.stop] - gram[: batch.stop, batch].T).max() > tolerance:
            raise ValueError("The precomputed kernel is not symmetric. Pass K(X, X) to fit.")
