"""Test error against support size on one data set, by nested cross-validation.

The scaling, the kernel's width and λ are chosen inside each training part. Its test part only scores.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler

from thresholded_spectral.arrays import Floats
from thresholded_spectral.config.datasets import Dataset
from thresholded_spectral.estimators.exact import ExactSolver
from thresholded_spectral.estimators.kernels import Kernel
from thresholded_spectral.estimators.low_rank import LowRankSolver
from thresholded_spectral.estimators.sample import Sample
from thresholded_spectral.estimators.search import (
    Grid,
    choose,
    regularization_grid,
    shuffled_splits,
    threshold_grid,
    trace_path,
)
from thresholded_spectral.estimators.spectrum import Fold
from thresholded_spectral.method.filters import get_filter
from thresholded_spectral.studies.datasets.decay import decay_table
from thresholded_spectral.studies.datasets.table import read_dataset

FOLDS = 5
# The Gaussian kernel's gamma, times the number of features.
WIDTHS = (1 / 64, 1 / 16, 1 / 4, 1, 4, 16)
REGULARIZATIONS = 25
THRESHOLDS = 34
EXACT_ROWS = 1500
RANK = 1000
SPECTRUM_ROWS = 2000
RIDGE = get_filter("tikhonov")


class Candidate(NamedTuple):
    """A training part under one kernel width, with kernel ridge's best cross-validated error there."""

    error: float
    solver: ExactSolver | LowRankSolver
    folds: list[Fold]


def run(dataset: Dataset, filters: Sequence[str], seed: int) -> dict[str, pd.DataFrame]:
    _, features, target = read_dataset(dataset)
    random = np.random.default_rng(seed)
    splitter = KFold(FOLDS, shuffle=True, random_state=int(random.integers(2**31)))
    scores = pd.concat(
        score_split(features[train], target[train], features[test], target[test], filters, seed)
        for train, test in splitter.split(features)
    )
    tables = {
        "datasets": _summary(scores).assign(rows=len(target), features=features.shape[1]),
        "dataset_spectra": _spectrum(features, scores["kernel_gamma"].median(), random),
    }
    for table in tables.values():
        table.insert(0, "dataset", dataset.name)
    return tables


def score_split(
    train: Floats, labels: Floats, test: Floats, test_labels: Floats, filters: Sequence[str], seed: int
) -> pd.DataFrame:
    """One row a model: kernel ridge, and for each filter, each γ and the two cross-validated choices."""
    scaler = StandardScaler().fit(train)
    train, test = scaler.transform(train), scaler.transform(test)
    candidates = (_candidate(train, labels, width / train.shape[1], seed) for width in WIDTHS)
    _, solver, folds = min(candidates, key=lambda candidate: candidate.error)
    sample, spectrum = solver.sample, solver.decompose()

    models, coefficients = [], []
    for name in ("kernel_ridge", *filters):
        ridge = name == "kernel_ridge"
        spectral_filter = RIDGE if ridge else get_filter(name)
        thresholds = np.zeros((1, 1)) if ridge else threshold_grid(sample, THRESHOLDS)
        grid = Grid(regularization_grid(sample, spectral_filter, REGULARIZATIONS), thresholds)
        path = trace_path(folds, spectral_filter, grid)
        choices = [("best", 0, *choose(path, 0))]
        if not ridge:
            choices.append(("sparsest", 0, *choose(path, 0, sparsest=True)))
            best_rows = path.errors[0].mean(axis=-1).argmin(axis=0)
            choices += [("path", column + 1, row, column) for column, row in enumerate(best_rows)]
        for selection, step, row, column in choices:
            regularization, threshold = grid.regularizations[row], thresholds[0, column]
            models.append((name, selection, step, regularization, threshold))
            coefficients.append(spectrum.coefficients(spectral_filter, 0, regularization, threshold))

    values = np.array(coefficients)
    weights, intercepts = spectrum.combine(values, 0)
    support = solver.support
    predictions = sample.kernel.expand(test, train[support], support, solver.dual(weights))
    predictions += intercepts[:, None] + sample.offsets
    return pd.DataFrame(
        models, columns=["filter", "selection", "step", "regularization", "threshold"]
    ).assign(
        nonzero=spectrum.support_sizes(values),
        test_rmse=np.sqrt(np.mean((predictions - test_labels) ** 2, axis=1)),
        kernel_gamma=sample.kernel.parameters["gamma"],
        solver=solver.name,
        residual=solver.residual,
    )


def _sample(features: Floats, labels: Floats, gamma: float, centred: bool) -> Sample:
    return Sample(Kernel("rbf", {"gamma": gamma}), features, labels[None], np.ones(len(labels)), centred)


def _candidate(features: Floats, labels: Floats, gamma: float, seed: int) -> Candidate:
    sample, random = _sample(features, labels, gamma, centred=True), np.random.default_rng(seed)
    splits = shuffled_splits(sample, FOLDS, int(random.integers(2**31)))
    solver: ExactSolver | LowRankSolver
    if sample.size <= EXACT_ROWS:
        solver = ExactSolver(sample)
    else:
        solver = LowRankSolver(sample, RANK, random)
        solver.factor.grow_to(RANK)
    folds = list(solver.folds(splits))
    path = trace_path(
        folds, RIDGE, Grid(regularization_grid(sample, RIDGE, REGULARIZATIONS), np.zeros((1, 1)))
    )
    return Candidate(path.errors.mean(axis=-1).min(), solver, folds)


def _summary(scores: pd.DataFrame) -> pd.DataFrame:
    summary = scores.groupby(["filter", "selection", "step"], sort=False).agg(
        regularization=("regularization", "median"),
        threshold=("threshold", "median"),
        nonzero_mean=("nonzero", "mean"),
        test_rmse=("test_rmse", "mean"),
        test_rmse_se=("test_rmse", "sem"),
        kernel_gamma=("kernel_gamma", "median"),
        solver=("solver", "max"),
        residual=("residual", "max"),
    )
    return summary.reset_index().drop(columns="step")


def _spectrum(features: Floats, gamma: float, random: np.random.Generator) -> pd.DataFrame:
    """The eigenvalues of the paper's operator, which is not centred."""
    rows = random.permutation(StandardScaler().fit_transform(features))[:SPECTRUM_ROWS]
    spectrum = ExactSolver(_sample(rows, np.zeros(len(rows)), gamma, centred=False)).decompose()
    return decay_table(spectrum.eigenvalues, len(rows)).assign(kernel_gamma=gamma)
