"""Fit and measure repetitions, with a solver block that is checked to decide no result."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.model.regime import NEGLIGIBLE, Regime
from thresholded_spectral.simulation.sampling import draw, label
from thresholded_spectral.simulation.solver import Features, is_exact, solve
from thresholded_spectral.theory.schedule import Estimator, Schedule

FIRST_BLOCK = 64
MAX_BLOCK = 4096
PROBES = 4
# Numbers in one stack of samples: enough to spread Python's overhead, and few enough to stay in cache.
STACK = 2**16

MEASURES = np.dtype([("error", float), ("nonzero", np.int32), ("last_index", np.int32), ("block", np.int32)])


def solver_tolerance(size: int) -> float:
    """How far `error_rms` may be, relatively, from that of the full decomposition."""
    return 2e-3 if size < 10**6 else 1e-4


def stacks(regime: Regime, draws: Floats, block: int) -> Iterator[Floats]:
    step = max(1, STACK // max(regime.settings.points, min(block, regime.system.rank) ** 2))
    return (draws[start : start + step] for start in range(0, len(draws), step))


def measure_features(regime: Regime, features: Features, estimator: Estimator) -> np.ndarray:
    weights = features.coefficients(estimator)
    nonzero = weights != 0
    measures = np.zeros(len(weights), MEASURES)
    measures["error"] = regime.error(features.expand(weights))
    measures["nonzero"] = nonzero.sum(axis=1)
    measures["last_index"] = (nonzero * np.arange(1, nonzero.shape[1] + 1)).max(axis=1)
    if estimator.threshold == 0 and estimator.filter(np.array(NEGLIGIBLE), estimator.regularization) > 0:
        # Nothing is cut, so every feature counts, also those whose eigenvalues are lost in rounding.
        features_in_sample = np.minimum(features.distinct_points, len(regime.log_eigenvalues))
        measures["nonzero"] = measures["last_index"] = features_in_sample
    return measures


def measure(
    regime: Regime, size: int, draws: Floats, estimators: Sequence[Estimator], block: int
) -> np.ndarray:
    """MEASURES with shape (estimators, repetitions). One decomposition serves all the estimators."""
    parts = []
    for stack in stacks(regime, draws, block):
        features = solve(regime.system, label(regime, size, stack), block)
        parts.append(np.stack([measure_features(regime, features, estimator) for estimator in estimators]))
    measures = np.hstack(parts)
    measures["block"] = min(block, regime.system.rank)
    return measures


def choose_blocks(regime: Regime, size: int, probes: Floats, estimators: Sequence[Estimator]) -> np.ndarray:
    """For each estimator, the first block whose doubling moves its error by under half the tolerance.

    Each has its own, so that adding a filter or a tuning changes no other number.
    """
    blocks = np.zeros(len(estimators), int)
    block, errors = FIRST_BLOCK, None
    while not (blocks.all() or is_exact(regime.system, size, block)):
        if 2 * block > MAX_BLOCK:
            raise regime.settings.error(
                "points",
                f"At m = {size}, the error still depends on the solver's block at its limit of {MAX_BLOCK}. "
                f"Lower 'points' to {MAX_BLOCK}, or leave out the smallest threshold.",
            )
        if errors is None:
            errors = measure(regime, size, probes, estimators, block)["error"]
        doubled = measure(regime, size, probes, estimators, 2 * block)["error"]
        # Sample by sample, so that changes of opposite sign cannot cancel.
        change = np.linalg.norm(doubled - errors, axis=1)
        blocks[(blocks == 0) & (change <= solver_tolerance(size) / 2 * np.linalg.norm(doubled, axis=1))] = (
            block
        )
        block, errors = 2 * block, doubled
    return np.where(blocks > 0, blocks, block)


def fit(regime: Regime, size: int, draws: Floats, estimators: Sequence[Estimator]) -> np.ndarray:
    """MEASURES with shape (estimators, repetitions), within the solver's tolerance."""
    blocks = choose_blocks(regime, size, draws[:PROBES], estimators)
    measures = np.zeros((len(estimators), len(draws)), MEASURES)
    for block in np.unique(blocks).tolist():
        places = np.flatnonzero(blocks == block).tolist()
        measures[places] = measure(regime, size, draws, [estimators[place] for place in places], block)
    return measures


def fit_repetitions(
    schedule: Schedule,
    repetitions: range,
    draws: Iterable[tuple[int, Floats]] | None = None,
    in_full: bool = False,
) -> dict[str, np.ndarray]:
    """The columns of a table with one row for each size, filter, tuning and repetition.

    `draws`, if made already, are sizes with their arrays. `in_full` decomposes the whole operator.
    """
    regime = schedule.regime
    if draws is None:
        draws = ((size, draw(schedule.settings, size, repetitions)) for size in schedule.sizes)
    parts = []
    for size, drawn in draws:
        estimators = schedule.estimators(size)
        if not estimators:
            continue
        fitted = (
            measure(regime, size, drawn, estimators, regime.system.rank)
            if in_full
            else fit(regime, size, drawn, estimators)
        )
        for estimator, measures in zip(estimators, fitted, strict=True):
            keys = {
                "regime": regime.settings.name,
                "filter": estimator.filter.name,
                "tuning": estimator.tuning,
            }
            part = {name: np.full(len(drawn), value) for name, value in (keys | {"m": size}).items()}
            parts.append(
                part | {"repetition": repetitions} | {name: measures[name] for name in MEASURES.names or ()}
            )
    return (
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        if parts
        else {"regime": np.array([])}
    )
