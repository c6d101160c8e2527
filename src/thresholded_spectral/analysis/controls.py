"""The test's power: false claims, planted on the same fits and judged by the same rules."""

import math
from collections.abc import Iterator
from typing import Any

from thresholded_spectral.analysis.curves import Series
from thresholded_spectral.analysis.verdicts import (
    Evidence,
    greatest_passing_step,
    rate_verdict,
    sparsity_verdict,
)
from thresholded_spectral.theory.reasons import CONSISTENT, CONTRADICTED
from thresholded_spectral.theory.schedule import Schedule
from thresholded_spectral.theory.theorems import limiting_exponent, minimax_exponent

COLUMNS = [
    *("regime", "control", "claimed_exponent", "violation_share", "verdict", "caught"),
    *("theta", "exponent_passing", "exponent_limit", "exponent_minimax"),
]
JUST_OVER, WELL_OVER, ABSURD, SMALL_CONSTANT = "limit + 0.01", "limit + 0.05", "θ = 5", "a quarter of c"


def control_rows(schedule: Schedule, series: Series, evidence: Evidence) -> Iterator[dict[str, Any]]:
    """A control is `caught` if `contradicted`. One within the rule's slack need only fail where θ passes."""
    settings, theta = schedule.settings, series.run.tuning.theta
    has_limit = settings.theorem in ("1.5", "1.7") and schedule.regime.decay.holds and settings.noise > 0
    limit = limiting_exponent(settings.alpha, settings.r, math.inf) if has_limit else math.nan
    shared = {
        "regime": settings.name,
        "theta": theta,
        "exponent_passing": theta + greatest_passing_step(evidence),
        "exponent_limit": limit,
        "exponent_minimax": minimax_exponent(settings.alpha, settings.r) if has_limit else math.nan,
    }
    on_theta = rate_verdict(evidence).word
    for control, claimed in ((JUST_OVER, limit + 0.01), (WELL_OVER, limit + 0.05), (ABSURD, 5.0)):
        if not math.isnan(claimed - theta):
            word = rate_verdict(evidence.for_exponent_raised_by(claimed - theta)).word
            caught = (
                (on_theta == CONSISTENT and word != CONSISTENT)
                if control == JUST_OVER
                else word == CONTRADICTED
            )
            yield shared | {
                "control": control,
                "claimed_exponent": claimed,
                "verdict": word,
                "caught": caught,
            }
    word = sparsity_verdict([series["control_last_index"]], series.claimed_bounds, settings.delta).word
    share = 1 - series.share_within_bound("control_last_index").min()
    yield shared | {
        "control": SMALL_CONSTANT,
        "violation_share": share,
        "verdict": word,
        "caught": word == CONTRADICTED,
    }
