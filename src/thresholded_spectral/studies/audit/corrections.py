"""Each correction that changes a result: the printed form, run beside the right one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from thresholded_spectral.analysis.curves import root_mean_square
from thresholded_spectral.analysis.slopes import decay_rate, window
from thresholded_spectral.analysis.storage import Tables
from thresholded_spectral.analysis.tables import run_experiment
from thresholded_spectral.analysis.wording import exponent, number
from thresholded_spectral.arrays import Floats
from thresholded_spectral.config.tuning_names import PAPER, SHARP
from thresholded_spectral.method.filters import get_filter
from thresholded_spectral.simulation.sampling import draw
from thresholded_spectral.simulation.trials import Trial, fit
from thresholded_spectral.studies.audit.shared.proof import proof_samples
from thresholded_spectral.studies.audit.shared.variants import saturation_case
from thresholded_spectral.theory.bounds import Bounds
from thresholded_spectral.theory.schedule import Schedule
from thresholded_spectral.theory.theorems import paper_constant

FORMS = ("printed", "corrected")
SMALL_SIZES = (256, 1024, 4096, 16_384, 65_536)
SMALL_D2 = 1e-4


def run(schedules: list[Schedule]) -> Tables:
    case = saturation_case(schedules[0])
    small_case = saturation_case(case, points=schedules[0].settings.points, sizes=SMALL_SIZES)
    noise = _noise_parts(small_case)
    parts = [
        *_qualification(case),
        *_prefactor(small_case, noise),
        *_landweber(case),
        *_lemma(small_case, noise),
    ]
    return {"corrections": pd.concat(parts)}


def _part(
    correction: str,
    form: str,
    quantity: str,
    sizes: Sequence[int],
    values: Floats,
    limit: float,
    outcome: str,
) -> pd.DataFrame:
    """`limit` is what the statement allows, or for the Landweber sum what the printed form tends to."""
    columns = {"m": sizes, "quantity": quantity, "value": values, "limit": limit, "outcome": outcome}
    return pd.DataFrame({"correction": correction, "form": form} | columns)


def _qualification(case: Schedule) -> Iterator[pd.DataFrame]:
    """The least qualification that each form admits at r = 1: Tikhonov's 1, and 2 for order 2."""
    names = ("tikhonov", "iterated_tikhonov")
    tables = run_experiment([saturation_case(case, filters=names)])
    for form, row in zip(FORMS, tables["rates"].itertuples(), strict=True):
        curve = tables["curves"][tables["curves"]["filter"] == row.filter]
        outcome = (
            f"{get_filter(row.filter).label} has worst-case exponent {exponent(row.worst_exponent)} against "
            f"θ = {exponent(row.theta)}: {row.rate_verdict} (hypotheses {row.hypotheses}). {row.reason}"
        )
        yield _part(
            "qualification", form, "worst error ÷ bound", curve["m"], curve["worst_ratio"], math.nan, outcome
        )


def _noise_parts(case: Schedule) -> dict[int, Floats]:
    """For each size and sample: the noise's greatest projection beyond p(m), and Lemma 2.1's sides."""
    return {
        size: np.array(
            [
                (
                    np.abs(sample.noise[case.theorem.sparsity_bound(size) :]).max(),
                    *map(sample.scaled_noise, (1, 0.5)),
                )
                for sample in proof_samples(case.regime, size)
            ]
        )
        for size in case.sizes
    }


def _prefactor(case: Schedule, noise_parts: dict[int, Floats]) -> Iterator[pd.DataFrame]:
    """λ_j = 10⁻⁴ j⁻², f_ρ = 0 and y = ±1, so that κ = M = 1 and R = 0.

    That kernel is a multiple of the case's, and those labels are a multiple of its noise.
    """
    scale = math.sqrt(SMALL_D2 / case.regime.eigenvalues[0]) / case.settings.noise
    shares = []
    for size, parts in noise_parts.items():
        shape = paper_constant(1, r=1, source_norm=0) * case.theorem.log_factor(size) ** 2 * size ** (-2 / 3)
        cuts = shape * np.array([SMALL_D2 / 2, SMALL_D2 + 1]) ** 2 / 2
        shares.append(np.mean(scale * parts[:, :1] > cuts, axis=0))
    yield from _violations("prefactor of γ", "share of fits not sparse", case, np.array(shares))


def printed_landweber(eigenvalues: Floats, regularization: float | Floats, kernel_bound: float) -> Floats:
    """Σ_(i=1)^(T−1) (1 − t)^i: the sum without its first term."""
    return get_filter("landweber").function(eigenvalues, regularization, 1) - 1


def _landweber(case: Schedule) -> Iterator[pd.DataFrame]:
    regime, sizes = case.regime, np.array(case.sizes)
    errors = []
    for size in case.sizes:
        corrected = case.parameters("landweber", SHARP, size)
        printed = replace(corrected, filter=replace(corrected.filter, function=printed_landweber))
        draws = draw(case.settings, size, range(case.settings.repetitions))
        errors.append(root_mean_square(fit(regime, size, draws, [Trial(printed), Trial(corrected)])["error"]))
    plateau = float(np.linalg.norm(regime.eigenvalues * regime.target))
    top = window(sizes, np.ones(len(sizes)))
    for form, own in zip(FORMS, np.array(errors).T, strict=True):
        outcome = (
            f"The error has exponent {exponent(float(decay_rate(sizes[top], own[top])))}, "
            f"and ends at {number(own[-1])}, where ‖L_K f_ρ‖ = {number(plateau)}."
        )
        yield _part("Landweber sum", form, "error", case.sizes, own, plateau, outcome)


def _lemma(case: Schedule, noise_parts: dict[int, Floats]) -> Iterator[pd.DataFrame]:
    shares = []
    for size, parts in noise_parts.items():
        bound = Bounds(case.theorem, case.parameters("landweber", PAPER, size), size).lemma_2_1()
        shares.append(np.mean(parts[:, 1:] > bound, axis=0))
    yield from _violations("Lemma 2.1", "share of samples in violation", case, np.array(shares))


def _violations(correction: str, quantity: str, case: Schedule, shares: Floats) -> Iterator[pd.DataFrame]:
    delta = case.settings.delta
    for form, own in zip(FORMS, shares.T, strict=True):
        outcome = f"It fails in {own.mean():.0%} of the samples, where δ allows {100 * delta:g}%."
        yield _part(correction, form, quantity, case.sizes, own, delta, outcome)
