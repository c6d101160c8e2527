"""Cross-validation over a grid of (λ, γ), from one decomposition a fold."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import KFold

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.estimators.exact import ExactSolver
from thresholded_spectral.estimators.sample import Sample
from thresholded_spectral.estimators.solving import MISSED_TRACE, Plan
from thresholded_spectral.estimators.spectrum import Fold, Spectrum
from thresholded_spectral.method.features import ROUNDING
from thresholded_spectral.method.filters import Filter

REGULARIZATION_SPAN = 10**-11.5
THRESHOLD_SPAN = 1e-8
GRID_ENTRIES = 2**21
FIRST_RANK = 320
MAX_STEP = 3
# Errors this close are a tie, which rounding must not decide.
TIE = 1e-9


class Grid(NamedTuple):
    """The values of λ, and one row of values of γ a target."""

    regularizations: Floats
    thresholds: Floats


class Path(NamedTuple):
    """Held-out errors, support sizes and degrees of freedom, each indexed by (target, λ, γ, fold)."""

    errors: Floats
    support_sizes: Integers
    freedoms: Floats


def shuffled_splits(
    sample: Sample, count: int, seed: int | np.random.RandomState | None
) -> list[tuple[Integers, Integers]]:
    """K folds that do not depend on the order of the rows, nor on rows without weight."""
    rows = sample.order[sample.weights[sample.order] > 0]
    if len(rows) < count:
        raise ValueError(
            f"{count} folds need as many rows, but n_samples={len(rows)}. "
            "Use fewer folds, or ThresholdedSpectralRegressor."
        )
    return [
        (rows[train], rows[test]) for train, test in KFold(count, shuffle=True, random_state=seed).split(rows)
    ]


def regularization_grid(sample: Sample, spectral_filter: Filter, count: int) -> Floats:
    """From the trace, which no eigenvalue exceeds, down to its rounding, which unscaled columns need."""
    if not spectral_filter.regularizes:
        return np.zeros(1)
    return (sample.trace or 1) * np.append(np.geomspace(1, REGULARIZATION_SPAN, count - 1), ROUNDING)


def threshold_grid(sample: Sample, count: int) -> Floats:
    """From a γ that leaves nothing, as |a_i| ≤ √t_i ‖y‖, down to 0."""
    shares = np.append(np.geomspace(1, THRESHOLD_SPAN, count - 1), 0)
    return np.outer(2 * np.sqrt(sample.trace) * sample.label_norms, shares)


def trace_path(folds: Iterable[Fold], spectral_filter: Filter, grid: Grid) -> Path:
    return _stacked([_fold_path(fold, spectral_filter, grid) for fold in folds])


def search(
    plan: Plan, splits: Sequence[tuple[Integers, Integers]], spectral_filter: Filter, grid: Grid
) -> tuple[Path, Plan]:
    """The path, and the plan for the final fit. A low rank rises until it no longer limits the best model."""
    solver = plan.solver
    if isinstance(solver, ExactSolver):
        return trace_path(solver.folds(splits), spectral_filter, grid), plan
    factor = solver.factor
    factor.grow_to(FIRST_RANK)
    while True:
        folds = solver.folds(splits)
        pilot = next(folds)
        paths = [_fold_path(pilot, spectral_filter, grid)]
        allowed = _allowed_trace(pilot.spectrum, _stacked(paths))
        final = not (factor.can_grow or plan.guarded)
        # One fold can show that the rank is too low, before the others are paid for.
        if final or factor.missed <= allowed:
            path = _stacked([*paths, *(_fold_path(fold, spectral_filter, grid) for fold in folds)])
            allowed = _allowed_trace(pilot.spectrum, path)
            if final or factor.missed <= allowed:
                return path, plan
        # The best λ falls as the rank rises, so aim past the present need.
        limit = MAX_STEP * factor.rank
        while factor.missed > allowed / 3 and factor.can_grow and factor.rank < limit:
            factor.grow_to(factor.rank + 1)
        if plan.guarded and factor.missed > allowed and not factor.can_grow:
            return search(Plan(ExactSolver(solver.sample), guarded=False), splits, spectral_filter, grid)


def choose(path: Path, target: int, sparsest: bool = False) -> tuple[int, int]:
    """The place on the grid of the least error, or of the sparsest model within one standard error of it."""
    errors, folds = path.errors[target].mean(axis=-1), path.errors.shape[-1]
    best = np.unravel_index(np.argmin(errors), errors.shape)
    limit = errors[best] * (1 + TIE)
    if sparsest:
        limit += path.errors[target][best].std(ddof=1) / np.sqrt(folds)
    sizes = np.where(errors <= limit, path.support_sizes[target].sum(axis=-1), np.inf)
    errors = np.where(sizes == sizes.min(), errors, np.inf)
    row, column = np.argwhere(errors <= errors.min() * (1 + TIE))[0]
    return int(row), int(column)


def _stacked(folds: Sequence[Path]) -> Path:
    return Path(*(np.stack(field, axis=-1) for field in zip(*folds, strict=True)))


def _allowed_trace(spectrum: Spectrum, path: Path) -> float:
    """The eigenvalue at the best model's degrees of freedom sets the scale: it is near λ, for Tikhonov."""
    freedom = max(path.freedoms[target][choose(path, target)].mean() for target in range(len(path.errors)))
    return MISSED_TRACE * float(spectrum.eigenvalues[: int(freedom) + 1].min(initial=np.inf))


def _fold_path(fold: Fold, spectral_filter: Filter, grid: Grid) -> Path:
    spectrum = fold.spectrum
    shape = (len(grid.thresholds), len(grid.regularizations), grid.thresholds.shape[1])
    path = Path(np.empty(shape), np.empty(shape, dtype=np.int64), np.empty(shape))
    step = max(1, GRID_ENTRIES // (shape[2] * (len(spectrum.basis) + 1)))
    for target, thresholds in enumerate(grid.thresholds):
        projections = spectrum.projections[target]
        # c_i t_i / a_i is the share of the data's component that the fit keeps.
        kept = np.divide(
            spectrum.eigenvalues, projections, out=np.zeros_like(projections), where=projections != 0
        )
        for start in range(0, shape[1], step):
            place = target, slice(start, start + step)
            regularizations = grid.regularizations[place[1], None, None]
            values = spectrum.coefficients(spectral_filter, target, regularizations, thresholds[:, None])
            flat = values.reshape(len(regularizations) * shape[2], -1)
            path.errors[place] = fold.errors(flat, target).reshape(-1, shape[2])
            path.support_sizes[place] = spectrum.support_sizes(values)
            path.freedoms[place] = values @ kept
    return path
