"""The low-rank solver: (6) for the kernel Σ_j ψ_j(x) ψ_j(x′) of a pivoted Cholesky factor.

All that it needs of a set of rows is their moments: the weighted products of (1, labels, ψ), summed in
blocks. Moments add, so folds share one pass over the rows, and a lower rank is a leading corner.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import solve_triangular
from sklearn.utils import gen_batches

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.estimators.cholesky import MAX_POOL, PivotedCholesky
from thresholded_spectral.estimators.refusals import require_semidefinite
from thresholded_spectral.estimators.sample import Sample, Split
from thresholded_spectral.estimators.spectrum import Fold, Spectrum
from thresholded_spectral.method.features import ROUNDING, eigenpairs

BLOCK_ROWS = 4096
MAX_STORED_FOLDS = 10
# Beside the folds' moments: their total, its centred copies, the last spectra, and what eigh needs.
MATRICES_AT_ONCE = 10
GROWTH = 1.3  # One step in rank.
NO_MOMENTS = np.empty((0, 0))


class LowRankSolver:
    name = "low_rank"

    def __init__(self, sample: Sample, splits: list[Split], max_rank: int, memory: int, seed: Any):
        self.sample, self._splits, self._head = sample, splits, 1 + len(sample.labels)
        tests = [test for _, test in splits]
        self._parts_are_folds = 0 < len(tests) <= MAX_STORED_FOLDS and self._partition(tests)
        self._parts = tests if self._parts_are_folds else [sample.order]
        self._stored, self._total = [NO_MOMENTS] * len(self._parts), NO_MOMENTS
        self._spectra: dict[int, Spectrum] = {}
        # Rank k takes 8 (squares · k² + height · k) bytes.
        squares, height = MATRICES_AT_ONCE + len(self._parts), min(sample.size, MAX_POOL) + BLOCK_ROWS
        affordable = int((math.sqrt(height**2 + squares * memory / 2) - height) / (2 * squares))
        self.factor = PivotedCholesky(sample, max(1, min(max_rank, affordable)), seed)
        self._places = np.argsort(self.factor.pool)

    @property
    def coarse_rank(self) -> int:
        return int(self.factor.rank / GROWTH)

    @property
    def residual(self) -> float:
        """The share of the operator's trace that the factor misses."""
        return self.missed(self.factor.rank) / (self.sample.trace or 1)

    def missed(self, rank: int) -> float:
        """The operator's trace, over all rows, that the first `rank` functions miss."""
        missed = self.sample.trace - self.total().diagonal()[self._head : self._head + rank].sum()
        require_semidefinite(missed, self.sample.trace)
        return max(float(missed), 0.0)

    def total(self) -> Floats:
        """The moments of all rows. After the rank has risen, this takes a pass over them."""
        if len(self._total) != self._head + self.factor.rank:
            remainders = self.sample.diagonal.copy()
            for place, rows in enumerate(self._parts):
                self._stored[place] = self._moments(rows, self._stored[place], remainders)
            self._total = sum(self._stored[1:], self._stored[0])
            if not self.factor.holds_all:
                self.factor.draw_pool(remainders)
        return self._total

    def decompose(self, thresholds: Floats | None = None) -> Spectrum:
        """All features: at a low rank, leaving out those under the `thresholds` would save little."""
        return self.spectrum_at(self.factor.rank)

    def spectrum_at(self, rank: int) -> Spectrum:
        if rank not in self._spectra:
            moments = self.total()[: self._head + rank, : self._head + rank]
            self._spectra = {size: kept for size, kept in self._spectra.items() if size >= self.coarse_rank}
            self._spectra[rank] = self._spectrum(moments, self.sample.kernel_bound())
        return self._spectra[rank]

    def folds(self) -> Iterator[Fold]:
        for train, training, held_out in self._fold_moments():
            spectrum = self._spectrum(training, self.sample.kernel_bound(train))
            yield Fold(spectrum, partial(self._errors, spectrum, held_out))

    def ridge_errors(self, values: Floats) -> Floats:
        """Kernel ridge's held-out errors at `values` of λ, by (coarse or present rank, λ, target, fold)."""
        targets, ranks = self._head - 1, np.array([[self.coarse_rank], [self.factor.rank]])
        # A λ that is lost in rounding fails to factorise, and keeps the error of fitting nothing.
        errors = np.tile(self.sample.label_norms[:, None] ** 2, (2, len(values), 1, len(self._splits)))
        for fold, (_, training, held_out) in enumerate(self._fold_moments()):
            products, means = self._centred(training)
            operator, diagonal = products[targets:, targets:], products.diagonal()[targets:].copy()
            for place, regularization in enumerate(values):
                np.fill_diagonal(operator, diagonal + regularization)
                with suppress(np.linalg.LinAlgError):
                    lower = np.linalg.cholesky(operator)
                    halfway = solve_triangular(lower, products[targets:, :targets], lower=True).T
                    # The triangle's leading corner is the coarse rank's, so one factorisation serves both.
                    for step, kept in enumerate(np.arange(len(lower)) < ranks):
                        weights = solve_triangular(lower.T, (halfway * kept).T, check_finite=False).T
                        fit = means[:targets] - weights @ means[targets:], weights
                        errors[step, place, :, fold] = self.mean_squares(held_out, *fit, np.arange(targets))
        return errors

    def mean_squares(self, moments: Floats, intercepts: Floats, weights: Floats, less: Any = None) -> Floats:
        """Of each function `intercept + weights @ ψ` on the moments' rows, `less` a target if given."""
        terms = np.column_stack([intercepts, np.zeros((len(weights), self._head - 1)), weights])
        if less is not None:
            terms[np.arange(len(terms)), 1 + less] = -1
        return np.maximum(np.vecdot(terms @ moments, terms), 0) / moments[0, 0]

    def _errors(self, spectrum: Spectrum, moments: Floats, values: Floats, target: int) -> Floats:
        weights, intercepts = spectrum.combine(values, target)
        # These are differences of large products. Those lost in rounding must tie, not compete.
        floor = 16 * ROUNDING * self.sample.label_norms[target] ** 2
        return np.maximum(self.mean_squares(moments, intercepts, weights, target), floor)

    def _partition(self, parts: list[Integers]) -> bool:
        counts = np.bincount(np.concatenate(parts), minlength=self.sample.size)
        return bool((counts[self.sample.weights > 0] == 1).all())

    def _fold_moments(self) -> Iterator[tuple[Integers, Floats, Floats]]:
        """Each split's training rows, their moments, and those of its held-out rows."""
        total = self.total()
        for place, (train, test) in enumerate(self._splits):
            held_out = self._stored[place] if self._parts_are_folds else self._moments(test)
            training = total - held_out if self._partition([train, test]) else self._moments(train)
            yield train, training, held_out

    def _moments(self, rows: Integers, known: Floats = NO_MOMENTS, missed: Floats | None = None) -> Floats:
        """Extend `known`, these rows' moments at a lower rank. Take Σ_j ψ_j(x)² from each row's `missed`."""
        sample, factor, head, old = self.sample, self.factor, self._head, len(known)
        moments = np.pad(known, (0, head + factor.rank - old))
        for batch in gen_batches(len(rows), BLOCK_ROWS):
            chosen = rows[batch]
            block = np.empty((len(moments), len(chosen)))
            block[0], block[1:head] = 1, sample.labels[:, chosen]
            if factor.holds_all:
                # With mode="raise", take would fill a buffer first.
                np.take(factor.values[: factor.rank], self._places[chosen], 1, block[head:], mode="clip")
            else:
                factor.evaluate(chosen, block[head:])
                if missed is not None:
                    missed[chosen] -= np.einsum("ij,ij->j", block[head:], block[head:])
            block *= np.sqrt(sample.weights[chosen])
            moments[old:, :old] += block[old:] @ block[:old].T
            moments[old:, old:] += block[old:] @ block[old:].T
        moments[:old, old:] = moments[old:, :old].T
        return moments

    def _centred(self, moments: Floats) -> tuple[Floats, Floats]:
        """The mean products and the means of (labels, ψ). Without an intercept, the means count as 0."""
        products = moments[1:, 1:] / moments[0, 0]
        means = moments[0, 1:] / moments[0, 0] * self.sample.centred
        products -= np.outer(means, means)
        return products, means

    def _spectrum(self, moments: Floats, kernel_bound: float) -> Spectrum:
        targets, (products, means) = self._head - 1, self._centred(moments)
        eigenvalues, vectors = eigenpairs(products[targets:, targets:])
        resolution = ROUNDING * self.sample.trace * (16 if self.factor.complete else 1)
        count = np.count_nonzero(eigenvalues > resolution)
        features = eigenvalues[:count], products[:targets, targets:] @ vectors[:, :count], vectors[:, :count]
        return Spectrum(*features, means[targets:], means[:targets], kernel_bound, resolution)
