"""What a regime is likely to show, from the diagonal model alone."""

from collections.abc import Iterator

import numpy as np

from thresholded_spectral.analysis.evidence import predicted_evidence, worst_window
from thresholded_spectral.analysis.slopes import decay_rate, has_left_zero
from thresholded_spectral.analysis.verdicts import rate_verdict
from thresholded_spectral.analysis.wording import exponent, number, span
from thresholded_spectral.theory.hypotheses import check_hypotheses
from thresholded_spectral.theory.reasons import worded
from thresholded_spectral.theory.schedule import Schedule


def preview_rows(schedule: Schedule) -> Iterator[dict[str, str]]:
    for run, own in schedule.sizes_of.items():
        sizes = np.array(own)
        predicted = np.array([schedule.worst_error(run, size) for size in own])
        verdict = rate_verdict(predicted_evidence(schedule, run, sizes, predicted))
        hypotheses = check_hypotheses(run.filter, run.tuning)
        inside = worst_window(schedule, sizes, predicted)
        nonzero = (size for size in own if has_left_zero(schedule.model(size).support(run.parameters(size))))
        yield {
            "regime": schedule.settings.name,
            "filter": run.filter.name,
            "tuning": run.tuning.name,
            "usable sizes": f"{span(sizes)} ({len(sizes)} of {len(schedule.settings.sizes)})",
            "first non-zero": next(map(number, nonzero), "never"),
            "θ": exponent(run.tuning.theta),
            "worst exponent": exponent(float(decay_rate(sizes[inside], predicted[inside]))),
            "hypotheses": hypotheses.status,
            "likely rate verdict": verdict.word,
            "reason": worded([*hypotheses.reasons, *verdict.reasons], hypotheses.facts),
        }
