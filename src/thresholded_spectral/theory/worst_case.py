"""The least favourable target of the diagonal model, among all with ‖d‖ ≤ 1.

The squared error is a sum Σ_j ρ_j(d_j), and the energies d_j² share one unit. At any price τ > 0 for energy,
τ + Σ_j max_d (ρ_j(d) − τd²) bounds the sum. At the price where the maximisers use one unit, they attain it.
"""

import math
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.filters import Filter
from thresholded_spectral.theory.diagonal import OUT_OF_REACH, Shrunk, cuts_at, deviation_at, passed_and_lost

# Beside d = 0 and d = 1, a coordinate is tried about the cut, where its error has a kink: at these multiples
# of the cut, and at these numbers of deviations from it. Then it goes these shares of the way to 1, in log d.
MULTIPLES = np.array([0.5, 0.8, 0.999, *np.geomspace(1.05, 6, 12)])
DEVIATIONS = np.array([-3, -2.4, -1.8, *np.linspace(-1.2, 1.5, 10), 2, 3])
SHARES = np.linspace(0, 1, 25)[1:-1]
PRICE_TOLERANCE = 1e-4
# A coefficient f_j raises its coordinate's error by less than this many times f_j².
MAX_GAIN = 4


class WorstCase(NamedTuple):
    """A target by its coefficients on the e_j, and its root mean square error."""

    target: Floats
    error: float


class TargetSearch:
    """For one size and threshold. What does not depend on the filter is computed once.

    Each eigenvalue stands for `counts` of them, or by default for itself alone. A `least_price` that the
    price is known to reach spares the search the coordinates that could never pay it.
    """

    def __init__(
        self,
        eigenvalues: Floats,
        r: float,
        size: float,
        noise: float,
        threshold: float,
        shrinkage: str,
        counts: Floats | None = None,
        least_price: float = 0,
    ) -> None:
        self.eigenvalues, self._r, deviation = eigenvalues, r, deviation_at(size, noise)
        cuts, scales = cuts_at(eigenvalues, threshold), eigenvalues ** (r + 0.5)
        # Of the coordinates that no target lifts over the cut, the first loses most.
        reached = 1 + np.count_nonzero(scales + OUT_OF_REACH * deviation > cuts)
        used = min(reached, 1 + np.count_nonzero(MAX_GAIN * scales**2 >= least_price))
        # The others keep a target of 0, and add their noise.
        others = eigenvalues[used:reached]
        self._others = Shrunk(others, 0 * others, deviation, threshold, shrinkage)
        cuts, self.scales = cuts[:used], np.maximum(scales[:used], 1e-290)
        self._cuts, self._deviation = cuts, deviation
        self.counts = np.ones_like(cuts) if counts is None else counts[:used]
        about_cut = [*np.outer(MULTIPLES, cuts), *np.add.outer(DEVIATIONS * deviation, cuts)]
        start = np.clip(MULTIPLES[-1] * cuts, 1e-6 * self.scales, self.scales)
        beyond = start * (self.scales / start) ** SHARES[:, None]
        # Without a threshold the error is linear in the energy, so the ends suffice.
        tried = np.clip(
            [0 * cuts, self.scales, *([*about_cut, *beyond] if threshold else [])], 0, self.scales
        )
        self.energies = (tried / self.scales) ** 2
        self._shrink = partial(
            Shrunk, eigenvalues[:used], deviation=deviation, threshold=threshold, shrinkage=shrinkage
        )
        self._tried = self._shrink(tried)

    def bound(self, spectral_filter: Filter, regularization: float) -> float:
        """The dual bound on the root mean square error, over the values of d that are tried."""
        price, energies, risks = self._at_price(spectral_filter, regularization, tolerance=1e-2)
        noise = self._others.risks(spectral_filter, regularization).sum()
        return math.sqrt(price + self.counts @ (risks - price * energies) + noise)

    def parts(self, spectral_filter: Filter, regularization: float) -> tuple[float, float]:
        """Two errors that some target has at least: the filter's bias, and the noise that it passes.

        The noise is that of as many leading coordinates as one unit of energy lifts over the cut.
        """
        kept, lost = passed_and_lost(spectral_filter, self.eigenvalues, regularization)
        lifted = np.cumsum(self.counts * np.minimum(self._cuts / self.scales, 1) ** 2) < 1
        noise = self._deviation * math.sqrt(self.counts @ (lifted * kept[: len(lifted)] ** 2))
        return (lost * self.eigenvalues ** (self._r + 0.5)).max(), noise

    def worst(self, spectral_filter: Filter, regularization: float) -> WorstCase:
        _, energies, risks = self._at_price(spectral_filter, regularization, PRICE_TOLERANCE)
        # What energy is left goes to the coordinate that gains most by it.
        raised = energies + (1 - energies.sum())
        gains = self._shrink(self.scales * np.sqrt(raised)).risks(spectral_filter, regularization) - risks
        if (gain := max(gains.max(), 0)) > 0:
            energies[gains.argmax()] = raised[gains.argmax()]
        target = np.zeros_like(self.eigenvalues)
        target[: len(energies)] = self.scales * np.sqrt(energies)
        target[1::2] *= -1
        noise = self._others.risks(spectral_filter, regularization).sum()
        return WorstCase(target, math.sqrt(risks.sum() + gain + noise))

    def _at_price(
        self, spectral_filter: Filter, regularization: float, tolerance: float
    ) -> tuple[float, Floats, Floats]:
        """The least price at which the maximisers use at most a unit, with their energies and risks."""
        risks = self._tried.risks(spectral_filter, regularization)
        gains = risks - risks[0]
        # A price this far under one coordinate's gain adds nothing to the bound.
        low = max(1e-6 * gains.max(), 1e-300)
        # Only coordinates that gain at that price can matter.
        active = np.flatnonzero((gains > low * self.energies).any(axis=0))
        gains, energies, counts = gains.T[active], self.energies.T[active], self.counts[active]
        rows = np.arange(len(active))

        def choices(price: float) -> np.ndarray:
            return (gains - price * energies).argmax(axis=1)

        def overspends(price: float) -> bool:
            return bool(counts @ energies[rows, choices(price)] > 1)

        high = 1e6 * low
        while overspends(high):
            low, high = high, 100 * high
        while high > low * (1 + tolerance):
            middle = math.sqrt(low) * math.sqrt(high)
            low, high = (middle, high) if overspends(middle) else (low, middle)
        chosen, columns = np.zeros(len(self.counts), int), np.arange(len(self.counts))
        chosen[active] = choices(high)
        return high, self.energies[chosen, columns], risks[chosen, columns]


def least_price(eigenvalues: Floats, r: float, filters: Iterable[Filter], regularization: float) -> float:
    """Energy can always buy a filter's own bias, so under none of these filters is its price lower."""
    scales = eigenvalues ** (r + 0.5)
    return min(
        (passed_and_lost(each, eigenvalues, regularization)[1] * scales).max() ** 2 for each in filters
    )


def hardest_target(eigenvalues: Floats, r: float, sparsity_bound: int) -> Floats:
    """The unit target whose projection beyond p(m) is greatest: all its energy is at p(m) + 1."""
    target, place = np.zeros_like(eigenvalues), slice(sparsity_bound, sparsity_bound + 1)
    target[place] = eigenvalues[place] ** (r + 0.5)
    return target
