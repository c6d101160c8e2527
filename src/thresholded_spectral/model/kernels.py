"""The eigensystem of a real kernel on X."""

from functools import cache, lru_cache

import numpy as np
from scipy.linalg import eigh

from thresholded_spectral.arrays import Floats
from thresholded_spectral.config.kernels import KernelSettings
from thresholded_spectral.model.eigensystem import DenseSystem, grid

# Eigenvalues under this share of the first are rounding error.
RESOLUTION = 1e-12


def _operator(kernel: KernelSettings, points: int) -> Floats:
    """The matrix of L_K, scaled to κ = 1."""
    gram = kernel.gram(grid(points))
    gram /= points * gram.diagonal().max()
    return gram


def _resolved(ascending: Floats) -> Floats:
    return ascending[ascending >= RESOLUTION * ascending[-1]][::-1].copy()


@cache
def kernel_eigenvalues(kernel: KernelSettings, points: int) -> Floats:
    return _resolved(eigh(_operator(kernel, points).T, eigvals_only=True, overwrite_a=True))


@lru_cache(maxsize=2)
def kernel_eigensystem(kernel: KernelSettings, points: int) -> DenseSystem:
    ascending, vectors = eigh(_operator(kernel, points).T, overwrite_a=True, driver="evd")
    eigenvalues = _resolved(ascending)
    functions = np.sqrt(points) * vectors.T[::-1][: len(eigenvalues)]
    for function in functions:
        # Not the largest value's sign: a symmetric kernel has two of them, and rounding would choose.
        sizes = np.abs(function)
        function *= np.sign(function[np.argmax(sizes >= sizes.max() / np.pi)])
    return DenseSystem(eigenvalues, np.ascontiguousarray(functions))
