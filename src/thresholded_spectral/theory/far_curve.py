"""The worst-case error of the diagonal model far beyond any sample. It is derived, never measured.

The eigenvalues are those of the regime's stated decay with D₂, without end. A grid stands for them all.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.filters import Filter
from thresholded_spectral.model.regime import RegimeModel
from thresholded_spectral.theory.diagonal import OUT_OF_REACH, deviation_at
from thresholded_spectral.theory.tunings import Tuning
from thresholded_spectral.theory.worst_case import TargetSearch

FAR_SIZES = np.array([10**power for power in range(60, 101)], dtype=np.float64)
# With fewer eigenvalues over λ, the curve is still a staircase.
MIN_EIGENVALUES = 30
# Squares of errors and of eigenvalues under this leave the range of floating point.
LOG_SMALLEST = math.log(1e-130)
# Nodes across the whole spectrum, and offsets in log λ_j of more nodes about λ and the last survivor.
COARSE_NODES = 60
ABOUT = np.linspace(-3, 3, 25) - 1e-6


class FarCurve(NamedTuple):
    """The worst error and the claimed bound at each of `FAR_SIZES`, and whether its slope can be trusted.

    `parts` has two rows that the error never falls under: the filter's bias, and the noise that it passes.
    """

    errors: Floats
    parts: Floats
    bounds: Floats
    settled: bool


class StatedDecay:
    """λ_j = D₂ j^−α or D₂ β^−j, but never over the regime's λ_1."""

    def __init__(self, regime: RegimeModel) -> None:
        self.log_upper, self.log_first = regime.decay.log_upper, regime.log_eigenvalues[0]
        self.alpha, self.log_beta = regime.settings.alpha, math.log(regime.settings.beta or 1)

    def index(self, log_eigenvalues: Floats) -> Floats:
        fall = self.log_upper - log_eigenvalues
        return np.exp(np.minimum(fall / self.alpha, 700)) if self.alpha else fall / self.log_beta

    def eigenvalues(self, indices: Floats) -> Floats:
        fall = self.alpha * np.log(indices) if self.alpha else self.log_beta * indices
        return np.exp(np.clip(self.log_upper - fall, 2 * LOG_SMALLEST, self.log_first))


def far_curves(regime: RegimeModel, tuning: Tuning, filters: Sequence[Filter]) -> dict[str, FarCurve]:
    """By the filter's name. There are none where no rate is claimed, or no stated decay holds."""
    if regime.settings.decay == "general" or not regime.decay.holds or not tuning.claims_rate:
        return {}
    decay, filters = StatedDecay(regime), [each for each in filters if each.residual]
    values, bounds = np.full((len(filters), 3, len(FAR_SIZES)), np.nan), np.full(len(FAR_SIZES), np.nan)
    for place, size in enumerate(FAR_SIZES.tolist()):
        if tuning.is_defined(size) and (search := _search(regime, decay, tuning, size)):
            bounds[place], regularization = tuning.bound_shape(size), tuning.regularization(size)
            for own, each in zip(values, filters, strict=True):
                own[:, place] = search.bound(each, regularization), *search.parts(each, regularization)
    values[values <= math.exp(LOG_SMALLEST)] = np.nan
    in_range = np.isfinite(values[:, 0]).all(axis=1)
    enough = in_range.any() and decay.index(np.log(tuning.regularization(FAR_SIZES[0]))) >= MIN_EIGENVALUES
    return {
        each.name: FarCurve(own[0], own[1:], bounds, bool(enough and fits))
        for each, own, fits in zip(filters, values, in_range, strict=True)
    }


def _search(regime: RegimeModel, decay: StatedDecay, tuning: Tuning, size: float) -> TargetSearch | None:
    r, noise = regime.settings.r, regime.settings.noise
    log_regularization, threshold = math.log(tuning.regularization(size)), tuning.threshold(size)
    # Far under λ a filter passes nothing. Far under the cut, neither the target nor the noise survives.
    centres, end = [log_regularization], log_regularization - 10
    if threshold:
        log_cut = math.log(threshold / 2)
        centres.append(log_cut / (1 + r))
        end = min(centres[1], 2 * (log_cut - math.log(OUT_OF_REACH * deviation_at(size, noise)))) - 1
    if min(end, *centres) < 2 * LOG_SMALLEST:
        return None
    nodes = np.concatenate([np.linspace(decay.log_first, end, COARSE_NODES), *np.add.outer(centres, ABOUT)])
    indices = np.unique(np.ceil(np.append(decay.index(nodes), [1, 2, 3]).clip(1)))
    # Each node stands for the indices that are nearer to it than to its neighbours.
    counts = np.diff(np.concatenate([[0.5], (indices[1:] + indices[:-1]) / 2, [indices[-1] + 0.5]])).clip(1)
    return TargetSearch(decay.eigenvalues(indices), r, size, noise, threshold, tuning.shrinkage, counts)
