"""Randomly pivoted Cholesky (Chen, Epperly, Tropp and Webber), a panel of pivots at a time."""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpstrf
from sklearn.utils import gen_batches

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.estimators.refusals import (
    INDEFINITE,
    LOWER_RANK,
    require_memory,
    require_semidefinite,
)
from thresholded_spectral.estimators.sample import Sample
from thresholded_spectral.method.features import ROUNDING

PANEL = 96
POOL_ROWS = 10_000
POOL_ROWS_A_PIVOT = 4
# A candidate is passed over once the panel's other pivots explain all but this share of it.
REDUNDANT = 0.02
# Remainders, as shares of K(x, x): under the first they are float64's rounding; over the second, a row
# is worth adding to the pool; and over the third, they are not the rounding of any input.
LEAST_REMAINDER = 16 * ROUNDING
WORTH_ADDING = 1e-9
MAX_NOISE = 1e-3


class Panel(NamedTuple):
    """Functions `start` to `stop`: `whitening @ (K(pivots, x) − overlap @ earlier functions)`."""

    start: int
    stop: int
    pivots: Integers
    overlap: Floats
    whitening: Floats


class PivotedCholesky:
    """Functions ψ_j, orthonormal in the kernel's space, with K(x, x′) ≈ Σ_j ψ_j(x) ψ_j(x′).

    Pivots come from a pool of rows, on which `values` holds the ψ_j. The pool is the whole sample
    if that is small and a random part otherwise, so memory does not grow with the rows. A part that has
    no more to offer is widened by rows that the functions still miss, such as those of a rare category.
    """

    def __init__(self, sample: Sample, max_rank: int, random: np.random.Generator) -> None:
        self.sample, self.max_rank, self._random = sample, min(max_rank, sample.size), random
        pool_rows = max(POOL_ROWS, POOL_ROWS_A_PIVOT * self.max_rank)
        require_memory(
            min(pool_rows, sample.size) * self.max_rank, f"A factor of rank {self.max_rank:,}", LOWER_RANK
        )
        self.pool, self._weights = sample.order, sample.weights[sample.order]
        if sample.size > pool_rows:
            draws = random.multinomial(pool_rows, self._weights)
            self.pool, self._weights = self.pool[draws > 0], draws[draws > 0] / pool_rows
        self.values = np.empty((self.max_rank, len(self.pool)))
        self.panels: list[Panel] = []
        self.rank = 0
        self._diagonal = sample.diagonal[self.pool]
        self._remainder = self._diagonal.copy()
        self._noise = LEAST_REMAINDER
        self._weigh_remainders()

    @property
    def missed(self) -> float:
        """The trace of the operator that the functions miss, on the pool."""
        return float(self._weighted_above(LEAST_REMAINDER).sum())

    @property
    def complete(self) -> bool:
        """Whether only rounding error is left, be it ours or that of the kernel's values."""
        return not self._chances.any()

    @property
    def can_grow(self) -> bool:
        return self.rank < self.max_rank and not self.complete

    @property
    def pivots(self) -> Integers:
        return np.concatenate([np.empty(0, dtype=np.int64), *(panel.pivots for panel in self.panels)])

    def grow_to(self, rank: int) -> None:
        """Add panels until there are at least `rank` functions, or no more can be had."""
        while self.rank < rank and self.can_grow:
            self._add_panel()
            if self.complete and self.rank < self.max_rank and len(self.pool) < self.sample.size:
                self._widen_pool()

    def evaluate(self, rows: Integers, out: Floats) -> None:
        """Write the functions' values on `rows` of the sample into `out`."""
        for panel in self.panels:
            self._fill(panel, rows, out)

    def dual(self, weights: Floats) -> Floats:
        """Rewrite Σ_j weights[..., j] ψ_j as weights on K(pivot, ·), by back substitution."""
        dual = weights.copy()
        for start, stop, _, overlap, whitening in reversed(self.panels):
            dual[..., start:stop] = dual[..., start:stop] @ whitening
            dual[..., :start] -= dual[..., start:stop] @ overlap
        return dual

    def _fill(self, panel: Panel, rows: Integers, values: Floats) -> None:
        block = self.sample.gram(panel.pivots, rows)
        block -= panel.overlap @ values[: panel.start]
        np.matmul(panel.whitening, block, out=values[panel.start : panel.stop])

    def _add_panel(self) -> None:
        places = np.unique(self._random.choice(len(self.pool), PANEL, p=self._chances / self._chances.sum()))
        candidates, overlap = self.pool[places], self.values[: self.rank, places].T
        scales = 1 / np.sqrt(self._remainder[places])
        correlations = (self.sample.gram(candidates, candidates) - overlap @ overlap.T) * np.outer(
            scales, scales
        )
        # The diagonal is 1 but for rounding, which must not decide the first pivot.
        np.fill_diagonal(correlations, 1)
        triangle, order, count, _ = dpstrf(correlations, tol=REDUNDANT, lower=True)
        count = min(count, self.max_rank - self.rank)
        kept = order[:count] - 1
        whitening = np.linalg.inv(np.tril(triangle[:count, :count])) * scales[kept]
        panel = Panel(self.rank, self.rank + count, candidates[kept], overlap[kept], whitening)
        self._fill(panel, self.pool, self.values)
        added = self.values[panel.start : panel.stop]
        remainder = self._remainder - np.einsum("ij,ij->j", added, added)
        remainder[places[kept]] = 0
        if remainder.min() < -INDEFINITE * self._diagonal.max() and self._noise < MAX_NOISE:
            # Small pivots amplify the rounding of a kernel in float32, say. Try again with larger ones.
            self._noise = max(4 * self._noise, INDEFINITE / 16)
        else:
            require_semidefinite(remainder.min(), self._diagonal.max())
            self.panels.append(panel)
            self.rank, self._remainder = panel.stop, remainder
        self._weigh_remainders()

    def _weigh_remainders(self) -> None:
        # A negative remainder shows how far rounding reaches: a pivot no larger would only amplify it.
        least = np.min(self._remainder / np.maximum(self._diagonal, np.finfo(float).tiny))
        self._chances = self._weighted_above(max(self._noise, -16 * least))

    def _weighted_above(self, share: float) -> Floats:
        return self._weights * np.where(self._remainder > share * self._diagonal, self._remainder, 0)

    def _widen_pool(self) -> None:
        sample, rows = self.sample, self.sample.order
        remainders = sample.diagonal[rows]
        for batch in gen_batches(len(rows), POOL_ROWS):
            values = np.empty((self.rank, len(rows[batch])))
            self.evaluate(rows[batch], values)
            remainders[batch] -= np.einsum("ij,ij->j", values, values)
        worth = remainders > max(WORTH_ADDING, self._noise) * sample.diagonal[rows]
        chances = sample.weights[rows] * remainders * (worth & ~np.isin(rows, self.pool))
        if not chances.any():
            return
        places = np.flatnonzero(self._random.multinomial(POOL_ROWS // 10, chances / chances.sum()))
        added, values = rows[places], np.empty((self.max_rank, len(places)))
        self.evaluate(added, values)
        self.pool, self.values = np.append(self.pool, added), np.hstack([self.values, values])
        self._weights = np.append(self._weights, sample.weights[added])
        self._diagonal = sample.diagonal[self.pool]
        self._remainder = np.append(self._remainder, remainders[places])
        self._weigh_remainders()
