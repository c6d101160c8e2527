"""Real kernels on X, and their eigensystems."""

import math
from collections.abc import Callable

import numpy as np
from scipy.linalg import eigh, toeplitz
from scipy.special import bernoulli, comb

from thresholded_spectral.arrays import Floats
from thresholded_spectral.config import KernelSettings
from thresholded_spectral.model.eigensystem import DenseSystem, grid

# Eigenvalues under this share of the first are rounding error.
RESOLUTION = 1e-12


def _matern(x: Floats, kernel: KernelSettings) -> Floats:
    from sklearn.gaussian_process.kernels import Matern

    nu = kernel.nu if kernel.name == "matern" else math.inf
    return toeplitz(Matern(kernel.length_scale, nu=nu)(x[:, None], x[:1, None])[:, 0])


def _scaled_bernoulli(degree: int, x: Floats) -> Floats:
    return np.polyval(comb(degree, np.arange(degree + 1)) * bernoulli(degree), x) / math.factorial(degree)


def _sobolev(x: Floats, kernel: KernelSettings) -> Floats:
    """The kernel of the norm Σ_(k<order) (∫f^(k))² + ∫(f^(order))²."""
    polynomials = np.array([_scaled_bernoulli(degree, x) for degree in range(kernel.order + 1)])
    rough = toeplitz(_scaled_bernoulli(2 * kernel.order, x - x[0]))
    return polynomials.T @ polynomials - (-1) ** kernel.order * rough


KERNELS: dict[str, Callable[[Floats, KernelSettings], Floats]] = {
    "matern": _matern,
    "gaussian": _matern,
    "brownian": lambda x, kernel: np.minimum.outer(x, x),
    "sobolev": _sobolev,
}


def _operator(kernel: KernelSettings, points: int) -> Floats:
    """The matrix of L_K, scaled to κ = 1."""
    gram = KERNELS[kernel.name](grid(points), kernel)
    gram /= points * gram.diagonal().max()
    return gram


def _resolved(ascending: Floats) -> Floats:
    return ascending[ascending >= RESOLUTION * ascending[-1]][::-1].copy()


def kernel_eigenvalues(kernel: KernelSettings, points: int) -> Floats:
    return _resolved(eigh(_operator(kernel, points).T, eigvals_only=True, overwrite_a=True))


def kernel_eigensystem(kernel: KernelSettings, points: int) -> DenseSystem:
    ascending, vectors = eigh(_operator(kernel, points).T, overwrite_a=True, driver="evd")
    eigenvalues = _resolved(ascending)
    functions = np.sqrt(points) * vectors.T[::-1][: len(eigenvalues)]
    for function in functions:
        # Not the largest value's sign: a symmetric kernel has two of them, and rounding would choose.
        sizes = np.abs(function)
        function *= np.sign(function[np.argmax(sizes >= sizes.max() / np.pi)])
    return DenseSystem(eigenvalues, np.ascontiguousarray(functions))
