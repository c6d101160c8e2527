"""The soft threshold of Definition 1.2, and the coefficients of Definition 1.3."""

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.filters import Filter


def soft_threshold(projections: Floats, threshold: float | Floats) -> Floats:
    """G_γ of (3). The cut is at γ/2."""
    cut = threshold / 2
    return projections - np.clip(projections, -cut, cut)


def coefficients(
    eigenvalues: Floats,
    projections: Floats,
    spectral_filter: Filter,
    regularization: float | Floats,
    threshold: float | Floats,
    kernel_bound: float = 1,
) -> Floats:
    """c_i = g_λ(t_i) G_γ(a_i) of (6), where a_i = ⟨f_ρ^z, φ_i^x⟩. The arguments broadcast."""
    return spectral_filter(eigenvalues, regularization, kernel_bound) * soft_threshold(projections, threshold)
