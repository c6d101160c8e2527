"""How well a spectrum follows the decay that its regime states."""

from typing import NamedTuple

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.config import RegimeSettings
from thresholded_spectral.model.spectrum import log_decay

# Finitely many eigenvalues meet any decay with some D₁ and D₂. So a spectrum "plainly" fails only if the
# constants move by over this factor in its tail. Discretising a kernel alone moves them by up to (π/2)².
MAX_DRIFT = 4


class DecayFit(NamedTuple):
    """The logarithms of D₁ and D₂, the α or β of the tail, and whether the stated decay holds."""

    log_lower: float
    log_upper: float
    fitted: float
    holds: bool


def fit_decay(log_eigenvalues: Floats, settings: RegimeSettings) -> DecayFit:
    if settings.decay == "general":
        return DecayFit(np.nan, np.nan, np.nan, holds=True)
    count = len(log_eigenvalues)
    shape = log_decay(count, settings.alpha, settings.beta)
    upper = log_eigenvalues - shape
    lower = log_eigenvalues - log_decay(count, settings.alpha_lower or settings.alpha, settings.beta)
    head = int(np.sqrt(count))
    drifts = [upper.max() - upper[:head].max(), lower[:head].min() - lower.min()]

    tail = np.unique(np.geomspace(head, count, 64).round().astype(int)) - 1
    pace = np.polyfit(shape[tail], log_eigenvalues[tail], 1)[0]
    if not settings.alpha_lower:
        drifts.append(abs(pace - 1) * np.ptp(shape[tail]))
    fitted = settings.alpha * pace if settings.alpha else (settings.beta or 1) ** pace
    return DecayFit(lower.min(), upper.max(), fitted, holds=max(drifts) <= np.log(MAX_DRIFT))
