"""The low-rank solver: (6) for the kernel Σ_j ψ_j(x) ψ_j(x′) of a pivoted Cholesky factor.

All that it needs of a set of rows is their moments: the weighted products of (1, labels, ψ), summed in
blocks. Moments add, so folds share one pass over the rows, and a lower rank is a leading corner.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from sklearn.utils import gen_batches

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.estimators.cholesky import PivotedCholesky
from thresholded_spectral.estimators.refusals import LOWER_RANK, require_memory, require_semidefinite
from thresholded_spectral.estimators.sample import Sample
from thresholded_spectral.estimators.spectrum import Fold, Spectrum
from thresholded_spectral.method.features import ROUNDING, eigenpairs

BLOCK_ROWS = 4096
MAX_STORED_FOLDS = 10
# The moments, their total and centred copies, and what eigh needs.
MATRICES_AT_ONCE = 8


class LowRankSolver:
    name = "low_rank"

    def __init__(self, sample: Sample, max_rank: int, random: np.random.Generator) -> None:
        self.sample = sample
        self.factor = PivotedCholesky(sample, max_rank, random)
        self._head = 1 + len(sample.labels)
        self._stored_total = np.empty((0, 0))
        self._places = np.argsort(self.factor.pool) if len(self.factor.pool) == sample.size else None

    @property
    def support(self) -> Integers:
        return self.factor.pivots

    @property
    def residual(self) -> float:
        """The share of the operator's trace, over all rows, that the factor misses."""
        missed = self.sample.trace - self._total().diagonal()[self._head :].sum()
        require_semidefinite(missed, self.sample.trace)
        return float(missed / self.sample.trace) if missed > 0 else 0.0

    def decompose(self, rank: int | None = None) -> Spectrum:
        """The features at the factor's rank, or at a lower one."""
        size = self._head + (self.factor.rank if rank is None else rank)
        return self._spectrum(self._total()[:size, :size], self.sample.kernel_bound())

    def folds(self, splits: Sequence[tuple[Integers, Integers]]) -> Iterator[Fold]:
        tests = [test for _, test in splits]
        held_out: Iterator[Floats] = map(self._moments, tests)
        if len(tests) <= MAX_STORED_FOLDS and self._partition(tests):
            stored = list(held_out)
            self._stored_total, held_out = sum(stored[1:], stored[0]), iter(stored)
        for (train, test), moments in zip(splits, held_out, strict=True):
            training = self._total() - moments if self._partition([train, test]) else self._moments(train)
            spectrum = self._spectrum(training, self.sample.kernel_bound(train))
            yield Fold(spectrum, partial(self._errors, spectrum, moments))

    def dual(self, weights: Floats) -> Floats:
        return self.factor.dual(weights)

    def distances(self, weights: Floats, intercepts: Floats) -> Floats:
        """The root mean square, over the sample, of each function `intercept + weights @ ψ`."""
        no_labels = np.zeros((len(weights), self._head - 1))
        return np.sqrt(_mean_squares(self._total(), np.column_stack([intercepts, no_labels, weights])))

    def _errors(self, spectrum: Spectrum, moments: Floats, values: Floats, target: int) -> Floats:
        weights, intercepts = spectrum.combine(values, target)
        labels = np.zeros((len(values), self._head - 1))
        labels[:, target] = -1
        errors = _mean_squares(moments, np.column_stack([intercepts, labels, weights]))
        # These are differences of large products. Those lost in rounding must tie, not compete.
        return np.maximum(errors, 16 * ROUNDING * self.sample.label_norms[target] ** 2)

    def _partition(self, parts: Sequence[Integers]) -> bool:
        return bool((np.bincount(np.concatenate(parts), minlength=self.sample.size) == 1).all())

    def _total(self) -> Floats:
        if len(self._stored_total) != self._head + self.factor.rank:
            self._stored_total = self._moments(self.sample.order)
        return self._stored_total

    def _moments(self, rows: Integers) -> Floats:
        sample, factor, head = self.sample, self.factor, self._head
        require_memory(MATRICES_AT_ONCE * factor.rank**2, f"A fit of rank {factor.rank:,}", LOWER_RANK)
        moments = np.zeros((head + factor.rank, head + factor.rank))
        for batch in gen_batches(len(rows), BLOCK_ROWS):
            chosen = rows[batch]
            block = np.empty((len(moments), len(chosen)))
            block[0], block[1:head] = 1, sample.labels[:, chosen]
            if self._places is None:
                factor.evaluate(chosen, block[head:])
            else:
                # With mode="raise", take would fill a buffer first.
                np.take(factor.values[: factor.rank], self._places[chosen], 1, block[head:], mode="clip")
            block *= np.sqrt(sample.weights[chosen])
            moments += block @ block.T
        return moments

    def _spectrum(self, moments: Floats, kernel_bound: float) -> Spectrum:
        head = self._head
        products = moments[1:, 1:] / moments[0, 0]
        means = moments[0, 1:] / moments[0, 0] * self.sample.centred
        products -= np.outer(means, means)
        labels, functions = slice(head - 1), slice(head - 1, None)
        eigenvalues, vectors = eigenpairs(products[functions, functions])
        resolution = ROUNDING * self.sample.trace * (16 if self.factor.complete else 1)
        count = np.count_nonzero(eigenvalues > resolution)
        basis = vectors[:, :count]
        projections = products[labels, functions] @ basis
        return Spectrum(
            eigenvalues[:count], projections, basis, means[functions], means[labels], kernel_bound, resolution
        )


def _mean_squares(moments: Floats, combinations: Floats) -> Floats:
    return np.maximum(np.einsum("ij,ij->i", combinations @ moments, combinations), 0) / moments[0, 0]
