"""Whether a regime, filter and tuning are within a theorem's hypotheses."""

import math
from typing import NamedTuple

from thresholded_spectral.method.filters import Filter
from thresholded_spectral.theory.reasons import AS_PRINTED, MET, NOT_MET, OWN_CLAIM, Reason
from thresholded_spectral.theory.tunings import Tuning


class Hypotheses(NamedTuple):
    """`facts` fill the reasons' sentences."""

    status: str
    reasons: list[Reason]
    facts: dict[str, object]


def check_hypotheses(spectral_filter: Filter, tuning: Tuning) -> Hypotheses:
    theorem, settings, decay = tuning.theorem, tuning.regime.settings, tuning.regime.decay
    if not tuning.follows_theorem:
        return Hypotheses(OWN_CLAIM, [], {})
    facts: dict[str, object] = {
        "order": spectral_filter.qualification,
        "symbol": "α" if settings.alpha else "β",
        "fitted": decay.fitted,
        "decades": (decay.log_upper - decay.log_lower) / math.log(10),
    }
    fails = {
        Reason.UNBOUNDED_LABELS: settings.noise_kind == "gaussian" and settings.noise > 0,
        Reason.OTHER_DECAY: not decay.holds,
        Reason.EXPONENTS_TOO_FAR: settings.alpha_lower and math.isnan(theorem.theta),
        Reason.NO_FILTER: not spectral_filter.regularizes,
        Reason.OVER_QUALIFICATION: settings.r > spectral_filter.qualification,
    }
    if failures := [reason for reason, applies in fails.items() if applies] + tuning.failures():
        return Hypotheses(NOT_MET, failures, facts)
    if settings.r + theorem.extra_qualification > spectral_filter.qualification:
        return Hypotheses(AS_PRINTED, [Reason.PRINTED_QUALIFICATION], facts)
    return Hypotheses(MET, [], facts)
