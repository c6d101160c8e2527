"""Which solver fits a sample, and at what rank."""

import math
from typing import NamedTuple

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.estimators.cholesky import PivotedCholesky
from thresholded_spectral.estimators.exact import ExactSolver
from thresholded_spectral.estimators.low_rank import LowRankSolver
from thresholded_spectral.estimators.sample import Sample
from thresholded_spectral.estimators.spectrum import Spectrum, Tuning, starts_eigenspace

GUARDED_ROWS = 10_000
DEFAULT_MAX_RANK = 2000
# Beyond this share of the rows, a low rank saves too little.
MAX_RANK_SHARE = 0.6
# The last step in rank may move the fit by this share of sd(y): a fifth of what `auto` allows itself.
TOLERANCE = 1e-3
GROWTH = 1.3
# Two lower ranks can agree only because both miss the same few features.
LEAST_RANK = 128
# A rank is worth trying once the trace it misses is within this many times the least eigenvalue that matters.
MISSED_TRACE = 5
# A complete factor still lacks the eigenvalues near rounding, which a smaller λ than this would weigh.
RESOLVED = 1e-11


class Plan(NamedTuple):
    """The solver to start with, and whether the exact one takes over if its rank proves too low."""

    solver: ExactSolver | LowRankSolver
    guarded: bool


class Solution(NamedTuple):
    """`change` is what the last step in rank did to the fit: a root mean square, as a share of sd(y)."""

    solver: ExactSolver | LowRankSolver
    spectrum: Spectrum
    coefficients: Floats
    change: float


def plan(
    sample: Sample, solver: str, max_rank: int | None, random: np.random.Generator, exact_rows: int
) -> Plan:
    """Up to `exact_rows` rows, "auto" does not try a low rank."""
    if solver == "exact" and max_rank is not None:
        raise ValueError("solver='exact' has no max_rank. Leave it out, or use solver='low_rank'.")
    small = sample.size <= min(exact_rows, max_rank or math.inf)
    if solver == "exact" or (solver == "auto" and small):
        return Plan(ExactSolver(sample), guarded=False)
    guarded = solver == "auto" and max_rank is None and sample.size <= GUARDED_ROWS
    limit = int(MAX_RANK_SHARE * sample.size) if guarded else max_rank or DEFAULT_MAX_RANK
    return Plan(LowRankSolver(sample, limit, random), guarded)


def solve(plan: Plan, tuning: Tuning) -> Solution:
    solver = plan.solver
    if isinstance(solver, LowRankSolver):
        solution = _solve_low_rank(solver, tuning, plan.guarded)
        if solution is not None:
            return solution
        solver = ExactSolver(solver.sample)
    spectrum = solver.decompose(tuning.threshold)
    return Solution(solver, spectrum, spectrum.solve(tuning), 0.0)


def _solve_low_rank(solver: LowRankSolver, tuning: Tuning, guarded: bool) -> Solution | None:
    """Raise the rank until the fit settles. None if it does not, and the exact solver may take over."""
    factor, level = solver.factor, _least_relevant_eigenvalue(solver.sample, tuning)
    factor.grow_to(LEAST_RANK)
    while factor.missed > MISSED_TRACE * level and factor.can_grow:
        rank, missed = factor.rank, factor.missed
        factor.grow_to(rank + 1)
        if guarded and factor.can_grow and _out_of_reach(factor, rank, missed, MISSED_TRACE * level):
            return None
    if guarded and (level < RESOLVED * solver.sample.trace or factor.missed > MISSED_TRACE * level):
        return None
    coarse = None
    while True:
        spectrum = solver.decompose()
        if not factor.missed:
            return Solution(solver, spectrum, spectrum.solve(tuning), 0.0)
        coarse = coarse or solver.decompose(int(factor.rank / GROWTH))
        change = _change(solver, coarse, spectrum, tuning)
        if change <= TOLERANCE or not (factor.can_grow or guarded):
            return Solution(solver, spectrum, spectrum.solve(tuning), change)
        if guarded and (factor.complete or factor.rank * GROWTH > factor.max_rank):
            return None
        coarse = spectrum
        factor.grow_to(math.ceil(factor.rank * GROWTH))


def _least_relevant_eigenvalue(sample: Sample, tuning: Tuning) -> float:
    """The filter damps features under λ. As |a_i| ≤ √t_i ‖y‖, none under (γ/2)²/‖y‖² survives at all."""
    norms = sample.label_norms
    cuts = np.divide(tuning.threshold / 2, norms, out=np.full(len(norms), np.inf), where=norms > 0)
    return float(np.maximum(tuning.regularization * tuning.filter.regularizes, cuts**2).min())


def _out_of_reach(factor: PivotedCholesky, earlier_rank: int, earlier_missed: float, level: float) -> bool:
    """Whether the missed trace stays above `level` at the top rank, even if it keeps its present pace."""
    pace = min(factor.missed / earlier_missed, 1) ** (1 / (factor.rank - earlier_rank))
    return factor.missed * pace ** (factor.max_rank - factor.rank) > level


def _change(solver: LowRankSolver, coarse: Spectrum, fine: Spectrum, tuning: Tuning) -> float:
    values = fine.solve(tuning)
    weights, intercepts = fine.combine(values)
    coarse_weights, coarse_intercepts = coarse.combine(coarse.solve(tuning))
    weights[:, : coarse_weights.shape[1]] -= coarse_weights
    moved = solver.distances(weights, intercepts - coarse_intercepts)
    sample = solver.sample
    scales = np.maximum(sample.deviations, 1e-6 * sample.label_norms)
    changes = np.hypot(moved, _unsettled(coarse, fine, tuning))
    return float(np.divide(changes, scales, out=np.zeros_like(scales), where=scales > 0).max())


def _unsettled(coarse: Spectrum, fine: Spectrum, tuning: Tuning) -> Floats:
    """What the threshold takes from pairs of eigenvalues that may be one repeated value.

    A low rank splits such a value at random, and two ranks can agree on the split by chance.
    """
    count = min(len(coarse.eigenvalues), len(fine.eigenvalues))
    eigenvalues = fine.eigenvalues[:count]
    shifts = np.abs(eigenvalues - coarse.eigenvalues[:count])
    close = -np.diff(eigenvalues) < shifts[1:] / 4
    pairs = np.flatnonzero(close & starts_eigenspace(eigenvalues, fine.resolution)[1:])
    cuts = tuning.threshold[:, None] / 2
    survives = np.hypot(fine.projections[:, pairs], fine.projections[:, pairs + 1]) > cuts
    gains = tuning.filter(eigenvalues[pairs], tuning.regularization[:, None], fine.kernel_bound)
    return np.sqrt((survives * cuts * gains / 2) ** 2 @ eigenvalues[pairs])
