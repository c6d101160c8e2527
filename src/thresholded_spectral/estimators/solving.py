"""The one rule for the rank: it rises until the fit settles. If it cannot, solve exactly or warn."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from thresholded_spectral.arrays import Floats
from thresholded_spectral.estimators.exact import ExactSolver
from thresholded_spectral.estimators.low_rank import GROWTH, LowRankSolver
from thresholded_spectral.estimators.refusals import available_memory
from thresholded_spectral.estimators.sample import Sample, Split
from thresholded_spectral.estimators.search import standard_error
from thresholded_spectral.estimators.spectrum import Spectrum, TargetParameters, starts_eigenspace

RANK_LIMIT = 12_000
# "auto" tries no low rank up to these rows, for one fit and for a search, nor beyond this share of the rows.
EXACT_ROWS, EXACT_SEARCH_ROWS, MAX_RANK_SHARE = 1000, 1500, 0.6
# Two lower ranks can agree only because both miss the same few features.
LEAST_RANK, LEAST_SEARCH_RANK = 128, 320
# The last step in rank may move one fit by this share of sd(y): a fifth of what "auto" allows itself.
FIT_TOLERANCE = 1e-3
# In a search, more rank may still promise this share of the held-out error, plus this one of y's variance.
ERROR_TOLERANCE, NOISELESS_TOLERANCE = 5e-3, 1e-9
FAR = 20  # A fit this many times its tolerance from settling doubles its rank.
# A rank is worth testing once the trace it misses is within this many times the least relevant eigenvalue.
MISSED_TRACE = 5
# A complete factor still lacks the eigenvalues near rounding, which a smaller λ than this would weigh.
RESOLVED = 1e-11


class RankRule:
    """Holds the `solver` of a sample, whose rank it raises, and which it may replace by the exact one."""

    def __init__(self, sample: Sample, splits: list[Split], solver: str, max_rank: int | None, seed: Any):
        if solver == "exact" and max_rank is not None:
            raise ValueError("solver='exact' has no max_rank. Leave it out, or use solver='low_rank'.")
        self._sample, self._splits, rows = sample, splits, sample.size
        small = rows <= min(EXACT_SEARCH_ROWS if splits else EXACT_ROWS, max_rank or rows)
        # An exact fit holds five matrices: the operator, LAPACK's copy and workspace, and the eigenvectors.
        needed, free = 5 * 8 * rows**2, available_memory()
        self._may_be_exact = solver == "auto" and max_rank is None and rows <= RANK_LIMIT and needed <= free
        self._limit = int(MAX_RANK_SHARE * rows) if self._may_be_exact else max_rank or RANK_LIMIT
        if solver == "exact" and needed > free:
            need = f"{rows:,} rows needs {needed / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB are available"
            raise MemoryError(f"An exact fit of {need}. Use solver='low_rank', which keeps within them.")
        if solver == "exact" or (solver == "auto" and small and needed <= free):
            self.solver: ExactSolver | LowRankSolver = ExactSolver(sample, splits)
        else:
            self.solver = LowRankSolver(sample, splits, self._limit, free, seed)

    def settle_fit(self, choice: TargetParameters) -> None:
        """Until a step in rank no longer moves the fit. After a search, its rank stands."""
        # The filter damps features under λ. As |a_i| ≤ √t_i ‖y‖, none under (γ/2)²/‖y‖² survives at all.
        cuts = _ratios(choice.threshold / 2, self._sample.label_norms, np.inf)
        least = np.maximum(choice.regularization * choice.filter.regularizes, cuts**2).min()
        if self._may_be_exact and least < RESOLVED * self._sample.trace:
            self.solver = ExactSolver(self._sample, self._splits)
        elif not self._splits:
            self._settle(lambda solver: last_change(solver, choice) / FIT_TOLERANCE, LEAST_RANK, least)

    def settle_search(self, regularizations: Floats) -> None:
        """Until the held-out error stops falling: kernel ridge's, which needs no eigenvectors."""
        grid = np.unique(regularizations)
        tried, targets = np.arange(0, len(grid), 1 + len(grid) // 12), np.arange(len(self._sample.labels))

        def unrest(solver: LowRankSolver) -> float:
            nonlocal tried
            errors = solver.ridge_errors(grid[tried])
            best = errors.mean(axis=-1).argmin(axis=1)
            coarse, fine = errors[0, best[0], targets], errors[1, best[1], targets]
            # After a coarse first scan, tests need only the neighbours of the best λ, which moves slowly.
            tried = np.unique(np.clip(tried[best[1], None] + [-1, 0, 1], 0, len(grid) - 1))
            fall = (coarse - fine).mean(axis=-1) + standard_error(coarse - fine)
            # The error is taken to go on falling in proportion to the trace that is missed.
            missed, earlier = solver.missed(solver.factor.rank), solver.missed(solver.coarse_rank)
            promise = fall * max(1, missed / (earlier - missed or 1))
            floor = NOISELESS_TOLERANCE * self._sample.label_norms**2
            return _ratios(promise, ERROR_TOLERANCE * fine.mean(axis=-1) + floor, 0).max()

        self._settle(unrest, LEAST_SEARCH_RANK, np.inf)

    def _settle(self, unrest: Callable[[LowRankSolver], float], first_rank: int, least: float) -> None:
        """`unrest` is the last step's effect over its tolerance; `least`, the least relevant eigenvalue."""
        if isinstance(self.solver, ExactSolver):
            return
        factor, allowed = self.solver.factor, MISSED_TRACE * least
        factor.grow_to(LEAST_RANK)
        # An early pass over all rows finds the rare ones, in time for the first test.
        self.solver.total()
        factor.grow_to(first_rank)
        while factor.grow_to_miss(allowed, give_up=self._may_be_exact):
            excess = unrest(self.solver)
            self._sample.report(f"rank {factor.rank:,}: the last step is {excess:.3g} times the tolerance")
            credible = factor.missed <= allowed if least < np.inf else factor.rank >= LEAST_RANK
            if not factor.missed or (excess <= 1 and credible):
                return
            if not factor.can_grow:
                break
            rank = int(np.ceil(factor.rank * (2 if excess > FAR else GROWTH)))
            factor.grow_to(rank if rank < 0.85 * factor.max_rank else factor.max_rank)  # No tiny last step.
        if self._may_be_exact:
            self.solver = ExactSolver(self._sample, self._splits)
        elif not factor.complete:
            limit = f"max_rank ({RANK_LIMIT:,} if not set)" if factor.rank == self._limit else "the memory"
            cause = f"The fit had not settled at rank {factor.rank:,}, where {limit} stopped it"
            warnings.warn(f"{cause}. Allow more, or lower gamma.", ConvergenceWarning, stacklevel=4)


def last_change(solver: ExactSolver | LowRankSolver, choice: TargetParameters) -> float:
    """What the last step in rank did to the fit: a root mean square, as a share of sd(y)."""
    # `residual` comes first, as its pass over the rows may show the factor that it misses some.
    if not solver.residual or isinstance(solver, ExactSolver) or not solver.factor.missed:
        return 0.0
    coarse, fine, sample = solver.spectrum_at(solver.coarse_rank), solver.decompose(), solver.sample
    weights, intercepts = fine.combine(fine.solve(choice))
    coarse_weights, coarse_intercepts = coarse.combine(coarse.solve(choice))
    weights[:, : coarse_weights.shape[1]] -= coarse_weights
    moved = np.sqrt(solver.mean_squares(solver.total(), intercepts - coarse_intercepts, weights))
    scales = np.maximum(sample.deviations, 1e-6 * sample.label_norms)
    return float(_ratios(np.hypot(moved, _unsettled(coarse, fine, choice)), scales, 0).max())


def _ratios(values: Floats, scales: Floats, if_zero: float) -> Floats:
    return np.divide(values, scales, out=np.full(len(scales), float(if_zero)), where=scales > 0)


def _unsettled(coarse: Spectrum, fine: Spectrum, choice: TargetParameters) -> Floats:
    """What the threshold takes from pairs of eigenvalues that may be one repeated value.

    A low rank splits such a value at random, and two ranks can agree on the split by chance.
    """
    count = min(len(coarse.eigenvalues), len(fine.eigenvalues))
    eigenvalues = fine.eigenvalues[:count]
    shifts = np.abs(eigenvalues - coarse.eigenvalues[:count])
    close = -np.diff(eigenvalues) < shifts[1:] / 4
    pairs = np.flatnonzero(close & starts_eigenspace(eigenvalues, fine.resolution)[1:])
    cuts = choice.threshold[:, None] / 2
    survives = np.hypot(fine.projections[:, pairs], fine.projections[:, pairs + 1]) > cuts
    gains = choice.filter(eigenvalues[pairs], choice.regularization[:, None], fine.kernel_bound)
    return np.sqrt((survives * cuts * gains / 2) ** 2 @ eigenvalues[pairs])
