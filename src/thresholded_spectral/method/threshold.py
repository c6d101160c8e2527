"""The threshold of Definition 1.2, and the coefficients of Definition 1.3."""

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.filters import Filter

# How far each kind of shrinkage pulls a surviving projection towards zero, in units of the cut.
# The paper's is soft. The diagonal model's closed form reads this too.
SHRINKAGES = {"soft": 1.0, "hard": 0.0}


def shrink(projections: Floats, threshold: float | Floats, shrinkage: str = "soft") -> Floats:
    """G_γ of (3), if soft: zero up to the cut at γ/2, and beyond it the projection less the pull."""
    cut = threshold / 2
    pulled = projections - np.copysign(SHRINKAGES[shrinkage] * cut, projections)
    return np.where(np.abs(projections) > cut, pulled, 0.0)


def coefficients(
    eigenvalues: Floats,
    projections: Floats,
    spectral_filter: Filter,
    regularization: float | Floats,
    threshold: float | Floats,
    kernel_bound: float = 1,
    shrinkage: str = "soft",
) -> Floats:
    """c_i = g_λ(t_i) G_γ(a_i) of (6), where a_i = ⟨f_ρ^z, φ_i^x⟩. The arguments broadcast."""
    weights = spectral_filter(eigenvalues, regularization, kernel_bound)
    return weights * shrink(projections, threshold, shrinkage)
