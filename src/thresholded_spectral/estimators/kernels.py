"""Kernels as functions of two blocks of rows, in float64 whatever the rows' type."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import issparse
from scipy.spatial.distance import cdist
from sklearn.gaussian_process.kernels import Kernel as GaussianProcessKernel
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.utils import gen_batches

from thresholded_spectral.arrays import Floats, Integers

# A dense array or a CSR matrix.
Rows: TypeAlias = Any

BLOCK_ENTRIES = 2**18
DIAGONAL_BLOCK = 128
# Up to this gamma·‖x‖², expanding ‖x − x′‖² into products costs the kernel under 1e-13.
SAFE_EXPONENT = 400


@dataclass(frozen=True)
class Kernel:
    """A name that `pairwise_kernels` knows, a function of two rows, or a Gaussian-process kernel."""

    metric: str | Callable[..., Any]
    parameters: Mapping[str, Any]

    def __post_init__(self) -> None:
        if self.parameters and (self.precomputed or isinstance(self.metric, GaussianProcessKernel)):
            raise ValueError(f"kernel={self.metric!r} takes no kernel_params. Leave them out.")
        if self.metric == "rbf":
            gamma = self.parameters.get("gamma")
            if set(self.parameters) - {"gamma"} or not (gamma is None or _is_width(gamma)):
                raise ValueError(
                    f"kernel_params={self.parameters!r} does not suit the rbf kernel, "
                    "which takes one number that is not negative, as in {'gamma': 0.5}."
                )

    @property
    def precomputed(self) -> bool:
        return self.metric == "precomputed"

    def between(self, left: Rows, right: Rows) -> Floats:
        """K(left_i, right_j), as a new array."""
        left, right = left.astype(float, copy=False), right.astype(float, copy=False)
        if self.metric == "rbf" and not (issparse(left) or issparse(right)):
            gamma = self.parameters.get("gamma")
            return _rbf(left, right, 1 / left.shape[1] if gamma is None else gamma)
        if isinstance(self.metric, GaussianProcessKernel):
            values = self.metric(left, right)
        else:
            values = pairwise_kernels(left, right, metric=self.metric, **self.parameters)
        if not np.isfinite(values).all():
            raise ValueError("The kernel gave NaN or infinity. Scale the features, or check its parameters.")
        return np.asarray(values, dtype=float)

    def diagonal(self, rows: Rows) -> Floats:
        """K(x, x) for each row."""
        if self.precomputed:
            return rows.diagonal().astype(float)
        diagonal = np.ones(rows.shape[0])
        if self.metric not in ("rbf", "laplacian"):
            for batch in gen_batches(len(diagonal), DIAGONAL_BLOCK):
                diagonal[batch] = self.between(rows[batch], rows[batch]).diagonal()
        return diagonal

    def expand(self, rows: Rows, centres: Rows, support: Integers, weights: Floats) -> Floats:
        """Σ_k weights[..., k] K(centre_k, x) for each row x, in bounded memory.

        A precomputed kernel's `rows` hold its values, and `support` says which columns are the centres.
        """
        values = np.zeros((*weights.shape[:-1], rows.shape[0]))
        if len(support):
            # Each block pays to prepare the centres, so wide rows need blocks of some height.
            height = max(
                BLOCK_ENTRIES // max(len(support), rows.shape[1]), 64 if self.metric == "rbf" else 256
            )
            for batch in gen_batches(rows.shape[0], height):
                block = rows[batch][:, support] if self.precomputed else self.between(rows[batch], centres)
                values[..., batch] = weights @ block.T
        return values


def _is_width(gamma: object) -> bool:
    return isinstance(gamma, int | float | np.number) and 0 <= float(gamma) < np.inf


def _rbf(left: Floats, right: Floats, gamma: float) -> Floats:
    # One product and one exponential: several times as fast as rbf_kernel, which also loses close rows.
    origin = right.mean(axis=0)
    near_left, near_right = left - origin, right - origin
    left_norms = gamma * np.einsum("ij,ij->i", near_left, near_left)
    right_norms = gamma * np.einsum("ij,ij->i", near_right, near_right)
    if min(left_norms.max(), right_norms.max()) > SAFE_EXPONENT:
        exponents = cdist(left, right, "sqeuclidean")
        exponents *= -gamma
    else:
        exponents = (
            np.column_stack([2 * gamma * near_left, -left_norms, np.ones(len(left))])
            @ np.column_stack([near_right, np.ones(len(right)), -right_norms]).T
        )
    return np.exp(exponents, out=exponents)
