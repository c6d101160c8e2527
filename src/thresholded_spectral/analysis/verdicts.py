"""The rules that turn evidence into verdicts. docs/method.md states them."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import bdtrc

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.theory.reasons import (
    CONSISTENT,
    CONTRADICTED,
    INCONCLUSIVE,
    NOT_APPLICABLE,
    VACUOUS,
    Reason,
)

MIN_DECADES = 4
# A margin fails only under these: the test resolves no less.
MEASURED_SLACK = -0.01
FAR_SLACK = -0.003
MAX_INTERVAL_WIDTH = 0.04
SPARSITY_LEVEL = 0.01


class Verdict(NamedTuple):
    word: str
    reasons: tuple[Reason, ...]


def _verdict(word: str, *reasons: Reason) -> Verdict:
    return Verdict(word, reasons)


@dataclass(frozen=True)
class Evidence:
    """All that the rule on the rate sees: never which theorem, tuning or filter it is.

    A margin is the power of 1/m at which the worst error falls away from the claimed bound.
    `part_margin` is the lesser of those of the far curve's two parts.
    """

    claims_rate: bool
    always_zero: bool
    window: Integers
    margin_low: float
    margin_high: float
    has_far_curve: bool
    far_margin: float
    part_margin: float
    far_settled: bool
    floor_refutes: bool

    def for_exponent_raised_by(self, step: float) -> Self:
        """The same fits, against a bound that falls faster by m^−step."""
        margins = ("margin_low", "margin_high", "far_margin", "part_margin")
        return replace(self, **{name: getattr(self, name) - step for name in margins})


def rate_verdict(evidence: Evidence) -> Verdict:
    """The first rule that applies."""
    window, low, high = evidence.window, evidence.margin_low, evidence.margin_high
    if not evidence.claims_rate:
        return _verdict(NOT_APPLICABLE, Reason.NO_RATE_CLAIMED)
    if evidence.always_zero:
        return _verdict(VACUOUS, Reason.ALWAYS_ZERO)
    if not len(window) or int(window[-1]) < int(window[0]) * 10**MIN_DECADES:
        return _verdict(INCONCLUSIVE, Reason.SHORT_WINDOW)
    if math.isnan(low):
        return _verdict(INCONCLUSIVE, Reason.ONE_REPETITION)
    if high - low > MAX_INTERVAL_WIDTH and low <= MEASURED_SLACK <= high:
        return _verdict(INCONCLUSIVE, Reason.WIDE_INTERVAL)

    measured_fails, far_fails = high < MEASURED_SLACK, evidence.far_margin < FAR_SLACK
    measured = Reason.MEASURED_RISES if measured_fails else Reason.WITHIN_BOUND
    if not evidence.has_far_curve:
        if evidence.floor_refutes and not measured_fails:
            return _verdict(INCONCLUSIVE, Reason.FLOOR_REFUTES)
        return _verdict(CONTRADICTED if measured_fails else CONSISTENT, measured, Reason.NO_FAR_CURVE)
    if not evidence.far_settled:
        return _verdict(INCONCLUSIVE, measured, Reason.FAR_UNSETTLED)
    if measured_fails and far_fails:
        return _verdict(CONTRADICTED, Reason.BOTH_RISE)
    if measured_fails:
        return _verdict(INCONCLUSIVE, measured, Reason.FAR_HOLDS)
    if far_fails:
        return _verdict(INCONCLUSIVE, Reason.FAR_RISES)
    if evidence.part_margin < FAR_SLACK:
        return _verdict(INCONCLUSIVE, Reason.PART_RISES)
    if evidence.floor_refutes:
        return _verdict(INCONCLUSIVE, Reason.FLOOR_REFUTES)
    return _verdict(CONSISTENT, measured)


def greatest_passing_step(evidence: Evidence) -> float:
    """How far the claimed exponent could be raised and still be `consistent`. NaN if no exponent is."""
    ends = (evidence.margin_high - MEASURED_SLACK, evidence.margin_low - MEASURED_SLACK)
    far = np.fmin(evidence.far_margin, evidence.part_margin)
    for step in (float(np.fmin(end, far - FAR_SLACK)) for end in ends):
        if rate_verdict(evidence.for_exponent_raised_by(step - 1e-9)).word == CONSISTENT:
            return step
    return math.nan


def sparsity_verdict(
    last_indices: list[Integers], bounds: Floats, delta: float, by_construction: bool = False
) -> Verdict:
    """An exact binomial test at each size, with Bonferroni's correction, on the worst of the targets.

    Each target's last non-zero indices have a row a size, and `bounds` has p(m) for each size.
    """
    sizes, repetitions = last_indices[0].shape
    level = SPARSITY_LEVEL / sizes
    if delta**repetitions > level:
        return _verdict(INCONCLUSIVE, Reason.TOO_FEW_REPETITIONS)
    violations = (np.array(last_indices) > bounds[:, None]).sum(axis=-1)
    if bdtrc(violations.max() - 1, repetitions, delta) <= level:
        return _verdict(CONTRADICTED, Reason.NOT_SPARSE)
    return _verdict(CONSISTENT, Reason.SPARSE_BY_CONSTRUCTION if by_construction else Reason.SPARSE)
