"""A weighted sample, and access to its Gram matrix."""

from functools import cached_property

import numpy as np
from sklearn.utils import gen_batches

from thresholded_spectral.arrays import MAX_MAGNITUDE, Floats, Integers
from thresholded_spectral.estimators.kernels import Kernel, Rows
from thresholded_spectral.estimators.refusals import INDEFINITE, require_semidefinite

Split = tuple[Integers, Integers]
PROBE_ROWS = 32


class Sample:
    """`labels` has one row a target, less its `offsets`. `weights` sum to 1.

    `centred` asks for an intercept: the solvers then centre the features, as `Ridge` does.
    """

    def __init__(self, kernel: Kernel, rows: Rows, y: Floats, weights: Floats, centred: bool, verbose: int):
        if kernel.precomputed:
            _require_symmetric(rows)
        self.kernel, self.rows, self.centred, self.verbose = kernel, rows, centred, verbose
        self.size, self.weights = len(weights), weights / weights.sum()
        sizes = np.abs(y).max(axis=1)
        if ((sizes > MAX_MAGNITUDE) | ((sizes > 0) & (sizes < 1 / MAX_MAGNITUDE))).any():
            raise ValueError(f"Rescale y: its largest size must be {1 / MAX_MAGNITUDE} to {MAX_MAGNITUDE}.")
        # Measured from one label, so that a constant target leaves exactly zero.
        first = y[:, np.argmax(weights)]
        means = first + (y - first[:, None]) @ self.weights
        self.deviations = np.sqrt((y - means[:, None]) ** 2 @ self.weights)
        self.offsets = means if centred else np.zeros_like(means)
        self.labels = y - self.offsets[:, None]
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
        """The kernel's bound κ²: the largest K(x, x) on these rows, and at least 1."""
        return float(self.diagonal[rows].max(initial=1, where=self.weights[rows] > 0))

    @cached_property
    def order(self) -> Integers:
        """The rows in an order set by their content, so that random choices ignore the order they came in."""
        return np.lexsort((self.weights, *self.labels[::-1], row_keys(self.rows, self.kernel.precomputed)))

    def report(self, progress: str) -> None:
        if self.verbose:
            print(f"[ThresholdedSpectral] {progress}", flush=True)


def row_keys(rows: Rows, precomputed: bool = False) -> Floats:
    """One number a row, the same for equal rows wherever they stand."""
    if precomputed:
        return np.einsum("ij,ij->i", rows, rows, dtype=float).astype(np.float32)
    direction = np.random.default_rng(0).normal(size=rows.shape[1])
    # Unlike BLAS, einsum rounds a row the same wherever it stands.
    return np.einsum("ij,j->i", rows, direction) if isinstance(rows, np.ndarray) else rows @ direction


def _require_symmetric(gram: Floats) -> None:
    if gram.shape[0] != gram.shape[1]:
        raise ValueError(f"A precomputed kernel must be a square matrix, not {gram.shape}. Pass K(X, X).")
    tolerance = INDEFINITE * max(gram.max(), -gram.min())
    for batch in gen_batches(len(gram), 256):
        if np.abs(gram[batch, : batch.stop] - gram[: batch.stop, batch].T).max() > tolerance:
            raise ValueError("The precomputed kernel is not symmetric. Pass K(X, X) to fit.")
