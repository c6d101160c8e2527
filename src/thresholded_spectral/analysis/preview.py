"""What a regime is likely to show, from the diagonal model alone."""

from collections.abc import Iterator

import numpy as np

from thresholded_spectral.analysis.slopes import decay_rate, has_left_zero, window
from thresholded_spectral.analysis.verdicts import predicted_margin, rate_verdict
from thresholded_spectral.analysis.wording import exponent, figure, span
from thresholded_spectral.theory.diagonal import DiagonalModel
from thresholded_spectral.theory.hypotheses import check_hypotheses
from thresholded_spectral.theory.schedule import Estimator, Schedule


def preview_rows(schedule: Schedule) -> Iterator[dict[str, str]]:
    settings, theorem = schedule.settings, schedule.theorem
    runs: dict[tuple[str, str], dict[int, Estimator]] = {}
    for size in schedule.sizes:
        for estimator in schedule.estimators(size):
            runs.setdefault((estimator.filter.name, estimator.tuning), {})[size] = estimator
    for (name, tuning), estimators in runs.items():
        sizes = np.array(list(estimators))
        predicted = np.array([schedule.predicted_error(each, size) for size, each in estimators.items()])
        support = np.array([_expected_support(schedule, each, size) for size, each in estimators.items()])
        # A support that no repetition is likely to show counts as none.
        support *= support * settings.repetitions >= 0.5
        margin = predicted_margin(theorem, sizes, support, predicted)
        verdict = rate_verdict(
            theorem,
            name,
            tuning,
            sizes=sizes,
            support=support,
            predicted=predicted,
            margin_interval=(margin, margin),
        )
        spectral_filter = estimators[sizes[0]].filter
        hypotheses = check_hypotheses(schedule, spectral_filter, tuning)
        inside, nonzero = window(sizes, support), sizes[has_left_zero(support)]
        yield {
            "regime": settings.name,
            "filter": name,
            "tuning": tuning,
            "usable sizes": f"{span(sizes)} ({len(sizes)} of {len(settings.sizes)})",
            "first non-zero": figure(nonzero[0]) if len(nonzero) else "never",
            "θ": exponent(theorem.theta),
            "exponent": exponent(float(decay_rate(sizes[inside], predicted[inside]))),
            "hypotheses": hypotheses.status,
            "likely rate verdict": verdict.word,
            "reason": f"{hypotheses.reason} {verdict.reason}".strip(),
        }


def _expected_support(schedule: Schedule, estimator: Estimator, size: int) -> float:
    model = DiagonalModel(schedule.regime, size, schedule.settings.noise)
    kept = estimator.filter(model.eigenvalues, estimator.regularization) != 0
    return min(size, float(model.survival(estimator.threshold) @ kept))
