"""The rules that turn evidence into verdicts. docs/method.md states them."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from thresholded_spectral.analysis.slopes import WINDOW_DECADES, decay_rate, window
from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.method.filters import get_filter
from thresholded_spectral.theory.schedule import UNTHRESHOLDED
from thresholded_spectral.theory.theorems import Theorem

NOT_APPLICABLE, VACUOUS, INCONCLUSIVE = "not applicable", "vacuous", "inconclusive"
CONTRADICTED, CONSISTENT = "contradicted", "consistent"
MIN_DECADES = 4
MIN_SUPPORT_GROWTH = 2
SPARSITY_LEVEL = 0.01


class Verdict(NamedTuple):
    word: str
    reason: str


NO_CLAIM = Verdict(NOT_APPLICABLE, "The theorems claim nothing without a threshold.")
ALWAYS_ZERO = Verdict(VACUOUS, "The estimator is zero at every size.")


def predicted_margin(theorem: Theorem, sizes: Integers, support: Floats, predicted: Floats) -> float:
    inside = window(sizes, support)
    shapes = np.array([theorem.bound_shape(size) for size in sizes.tolist()])
    return float(decay_rate(sizes[inside], (predicted / shapes)[inside]))


def rate_verdict(
    theorem: Theorem,
    filter_name: str,
    tuning: str,
    *,
    sizes: Integers,
    support: Floats,
    predicted: Floats,
    margin_interval: tuple[float, float],
) -> Verdict:
    """The first rule that applies. `support` and the `predicted` error have one entry a size."""
    if tuning == UNTHRESHOLDED:
        return NO_CLAIM
    if math.isnan(theorem.theta):
        return Verdict(NOT_APPLICABLE, "No rate θ is claimed for this spectrum.")
    if not support.any():
        return ALWAYS_ZERO
    inside = np.flatnonzero(window(sizes, support))
    if not len(inside) or int(sizes[inside[-1]]) < int(sizes[inside[0]]) * 10**MIN_DECADES:
        window_sizes = f"The window (the sizes of the top {WINDOW_DECADES} decades with a non-zero estimator)"
        return Verdict(INCONCLUSIVE, f"{window_sizes} spans under {MIN_DECADES} decades.")
    if support[inside[-1]] - support[inside[0]] < MIN_SUPPORT_GROWTH:
        return Verdict(
            INCONCLUSIVE, f"The mean support grows by under {MIN_SUPPORT_GROWTH} across the window."
        )
    saturates = theorem.saturates(get_filter(filter_name))
    if not saturates and predicted_margin(theorem, sizes, support, predicted) < 0:
        return Verdict(
            INCONCLUSIVE, "The predicted ratio of error to bound still rises: m is pre-asymptotic."
        )
    low, high = margin_interval
    if high < 0:
        cause = ", as the filter saturates" if saturates else ""
        return Verdict(CONTRADICTED, f"The ratio of error to bound rises with m{cause}.")
    if saturates:
        return Verdict(
            INCONCLUSIVE, "The filter saturates, so the bound is false, but these sizes do not show it."
        )
    if not low > 0:
        return Verdict(INCONCLUSIVE, "The repetitions do not tell whether the ratio of error to bound falls.")
    return Verdict(CONSISTENT, "The ratio of error to bound falls with m.")


def sparsity_verdict(tuning: str, last_index: Integers, bounds: Integers, delta: float) -> Verdict:
    """An exact binomial test at each size, with Bonferroni's correction. `last_index` has a row a size."""
    if tuning == UNTHRESHOLDED:
        return NO_CLAIM
    if not last_index.any():
        return ALWAYS_ZERO
    sizes, repetitions = last_index.shape
    level = SPARSITY_LEVEL / sizes
    if delta**repetitions > level:
        return Verdict(INCONCLUSIVE, "There are too few repetitions for the test of sparsity ever to reject.")
    violations = (last_index > bounds[:, None]).sum(axis=1)
    if bdtrc(violations.max() - 1, repetitions, delta) <= level:
        caveat = "" if tuning == "paper" else " The paper claims sparsity only with its own constant."
        return Verdict(CONTRADICTED, f"Significantly over a share δ of fits is non-zero above p(m).{caveat}")
    if tuning == "calibrated":
        return Verdict(CONSISTENT, "Sparsity holds by construction: the constant is calibrated for it.")
    return Verdict(CONSISTENT, "Fits are zero above p(m) as often as claimed.")
