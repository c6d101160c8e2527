"""One repetition of the experiment, beside a Gram matrix and `eigh` on the same sample. One thread each."""

from collections.abc import Iterator

import numpy as np
from threadpoolctl import threadpool_limits
from timing import print_table, timed

from thresholded_spectral.config.reader import validate
from thresholded_spectral.method.features import gram_features
from thresholded_spectral.method.threshold import coefficients
from thresholded_spectral.model.regime import RegimeModel
from thresholded_spectral.simulation.repetitions import FIRST_BLOCK, fit, measure
from thresholded_spectral.simulation.sampling import draw
from thresholded_spectral.theory.schedule import Schedule

BATCH = 100


def schedule_of(**regime: object) -> Schedule:
    entry = {"name": "benchmark", "decay": "polynomial", "alpha": 2, "r": 1} | regime
    return Schedule(RegimeModel(validate({"regimes": [entry]}).experiment_regimes[0]))


def errors_from_gram(schedule: Schedule, size: int, draws: np.ndarray) -> list[float]:
    regime, (counts, sums) = schedule.regime, draws
    places = np.repeat(np.arange(len(counts)), counts.astype(int))
    # The fit depends on a point's labels only through their mean.
    labels = regime.target_values[places] + regime.settings.noise * sums[places] / counts[places]
    t, a, expansions = gram_features(regime.system.gram(places), labels, np.full(size, 1 / size))
    errors = []
    for estimator in schedule.estimators(size):
        weights = expansions @ coefficients(t, a, estimator.filter, *estimator[2:])
        function = regime.eigenvalues * regime.system.analyse(np.bincount(places, weights, len(counts)))
        errors.append(float(regime.error(function)))
    return errors


def in_a_batch(schedule: Schedule, size: int) -> tuple[float, float]:
    """Seconds a repetition to draw and to fit, as a job does it: the solver's check of itself is included."""
    drawing, draws = timed(lambda: draw(schedule.settings, size, range(BATCH)), repeats=5)
    fitting, _ = timed(lambda: fit(schedule.regime, size, draws, schedule.estimators(size)), repeats=5)
    return drawing / BATCH, fitting / BATCH


def against_gram(size: int) -> list[object]:
    schedule = schedule_of()
    draws, estimators = draw(schedule.settings, size, [0]), schedule.estimators(size)
    slow, expected = timed(lambda: errors_from_gram(schedule, size, draws[0]))
    alone, measured = timed(
        lambda: measure(schedule.regime, size, draws, estimators, FIRST_BLOCK), repeats=20
    )
    gap = np.abs(measured["error"][:, 0] / expected - 1).max()
    drawing, fitting = in_a_batch(schedule, size)
    return [size, slow, 1e3 * alone, slow / alone, slow / fitting, slow / (drawing + fitting), f"{gap:.0e}"]


def across_sizes() -> Iterator[list[object]]:
    for name, regime in {"α = 2, r = 1": {}, "α = 3.5, r = 0.6": {"alpha": 3.5, "r": 0.6}}.items():
        costs = {power: in_a_batch(schedule_of(**regime), 10**power) for power in (4, 10, 18)}
        for power, (drawing, fitting) in costs.items():
            yield [name, f"1e{power}", 1e3 * drawing, 1e3 * fitting, (drawing + fitting) / sum(costs[4])]


def main() -> None:
    with threadpool_limits(1):
        header = ["m", "Gram, s", "ours, ms", "times faster", "in a batch", "with its draw", "gap in error"]
        print_table("One repetition", header, map(against_gram, (512, 4096)))
        print_table("Cost against m", ["regime", "m", "draw, ms", "fit, ms", "÷ m = 1e4"], across_sizes())


if __name__ == "__main__":
    main()
