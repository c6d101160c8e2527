"""The least constant in a threshold that keeps the diagonal model sparse."""

import math
from collections.abc import Callable

from thresholded_spectral.arrays import Floats
from thresholded_spectral.theory.diagonal import DiagonalModel
from thresholded_spectral.theory.theorems import Theorem

CALIBRATION_SIZES = [10 ** (2 + step / 4) for step in range(65)]


def least_log_constant(
    theorem: Theorem, log_shape: Callable[[float], float], target: Callable[[int], Floats], target_norm: float
) -> float:
    """log of the least c for which γ = c · shape gives Σ_(j>p(m)) P(|a_j| > γ/2) ≤ δ/2 at every size covered.

    `target` gives the target's coefficients from p(m).
    """
    regime = theorem.regime
    # The randomness of x disturbs a_j as a noise of the target's size would.
    noise = max(regime.settings.noise, target_norm)
    chance = regime.settings.delta / 2
    log_constant = -math.inf
    sizes = list(filter(theorem.covers, CALIBRATION_SIZES))
    # One of the ends usually decides, and then the other sizes need no search.
    for size in [*sizes[:1], *sizes[:0:-1]]:
        bound, shape = theorem.sparsity_bound(size), log_shape(size)
        beyond = DiagonalModel(regime.eigenvalues[bound:], target(bound)[bound:], size, noise)
        if beyond.survival(math.exp(log_constant + shape)).sum() > chance:
            log_constant = math.log(beyond.least_threshold(chance)) - shape
    return log_constant
