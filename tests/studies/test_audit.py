import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import sqrtm
from support import schedule_for, solve_equation_6

from thresholded_spectral.analysis.tables import run_experiment
from thresholded_spectral.method.filters import FILTERS
from thresholded_spectral.model.eigensystem import cosines, grid
from thresholded_spectral.simulation.sampling import draw
from thresholded_spectral.studies.audit import (
    constants,
    corrections,
    counterexample,
    exponents,
    inequalities,
    thresholding,
)
from thresholded_spectral.studies.audit.shared.proof import ProofSample
from thresholded_spectral.theory.bounds import Bounds
from thresholded_spectral.theory.schedule import FitParameters

decays = st.one_of(
    st.fixed_dictionaries({"alpha": st.floats(1.1, 4)}), st.fixed_dictionaries({"beta": st.floats(1.1, 2)})
)
small_regimes = st.builds(
    dict, r=st.floats(0.1, 3), noise=st.sampled_from([0, 0.01, 0.25, 3]), seed=st.integers(0, 99)
)
sizes = st.floats(0.4, 12).map(lambda power: round(10**power))


def sample_for(size, **regime):
    schedule = schedule_for(points=32, sizes=100, **regime)
    return ProofSample(schedule.regime, size, draw(schedule.settings, size, [0])[0])


def audit_regimes(**changes):
    shared = {
        "points": 128,
        "repetitions": 12,
        "sizes": [1e3, 1e6],
        "filters": "landweber",
        "tunings": "calibrated",
    }
    return [schedule_for(**(shared | changes))]


@given(decays, small_regimes, sizes)
def test_inequality_20_holds_for_every_sample(decay, regime, size):
    sample = sample_for(size, **decay, **regime)
    assert sample.eigenvalue_distance() <= sample.operator_distance() * (1 + 1e-9)


@given(
    decays,
    small_regimes,
    sizes,
    st.sampled_from([each for each in FILTERS.values() if each.regularizes]),
    st.floats(-8, 0),
    st.floats(-10, 1),
)
def test_proposition_2_7_holds_for_every_sample_and_threshold(
    decay, regime, size, entry, log_lambda, log_gamma
):
    sample, estimator = (
        sample_for(size, **decay, **regime),
        FitParameters(entry, "", 10**log_lambda, 10**log_gamma),
    )
    assert sample.error(estimator) <= sample.decomposition(estimator, sample.xi(estimator.regularization))


def test_the_proof_s_quantities_are_those_of_the_written_out_sample():
    schedule, size = schedule_for(points=16, noise=0, sizes=100), 40
    regime, draws = schedule.regime, draw(schedule.settings, size, [0])[0]
    sample, places = ProofSample(regime, size, draws), np.repeat(np.arange(16), draws[0].astype(int))
    features = cosines(grid(16), 16) * np.sqrt(regime.eigenvalues)
    shifted = features[places].T @ features[places] / size + 0.01 * np.eye(16)
    xi = np.linalg.norm(np.diag(np.sqrt(regime.eigenvalues + 0.01)) @ np.linalg.inv(sqrtm(shifted)), 2)
    assert sample.xi(0.01) == pytest.approx(xi)
    sections, labels = features @ features[places].T, regime.target_values[places]
    weights = solve_equation_6(sections[places], labels, "tikhonov", 0.01, 0)[0]
    error = np.sqrt(np.mean((sections @ weights - regime.target_values) ** 2))
    assert sample.approximation_error(FitParameters(FILTERS["tikhonov"], "", 0.01, 5)) == pytest.approx(error)


@pytest.mark.parametrize("r", [0.25, 1, 2])
def test_corrected_inequalities_hold_with_slack(r):
    table = inequalities.run(audit_regimes(r=r))["inequalities"]
    assert table["statement"].nunique() == 12
    assert (table["violation_share"] == 0).all()
    assert table.query("statement == 'Proposition 2.7'")["slack"].between(1, 10).all()


def test_sizes_at_which_lambda_exceeds_the_kernel_s_bound_show_no_false_violation():
    table = inequalities.run(audit_regimes(beta=1000, r=0.5, sizes=[100, 1e6]))["inequalities"]
    assert set(table["m"]) == {10**6}
    assert (table["violation_share"] == 0).all()


def test_a_false_inequality_is_reported(monkeypatch):
    monkeypatch.setattr(Bounds, "lemma_2_8", lambda bounds: 0.9)
    table = inequalities.run(audit_regimes())["inequalities"]
    assert (table.query("statement == 'Lemma 2.8'")["violation_share"] == 1).all()


def test_printed_forms_fail_and_corrected_ones_do_not():
    table = corrections.run(audit_regimes())["corrections"].set_index(["correction", "form"]).sort_index()
    last = table.groupby(level=[0, 1]).last()
    for correction in ("prefactor of γ", "Lemma 2.1"):
        assert (table.loc[correction, "printed"]["value"] > 0.5).all()
        assert (table.loc[correction, "corrected"]["value"] == 0).all()
    printed = last.loc["Landweber sum", "printed"]
    assert printed["value"] == pytest.approx(printed["limit"], rel=1e-4)
    assert last.loc["Landweber sum", "corrected"]["value"] < 1e-7
    assert ": contradicted" in last.loc["qualification", "printed"]["outcome"]
    assert ": consistent" in last.loc["qualification", "corrected"]["outcome"]


def test_no_sample_gets_under_the_counterexample_s_floor():
    table = counterexample.run(audit_regimes())["counterexample"]
    assert (table["error_least"] >= table["floor"]).all()
    assert table.query("tuning == 'paper' and m >= 1e9")["floor_over_bound"].is_monotonic_increasing


def test_both_limits_of_remark_1_4_are_reached():
    limits = thresholding.run(audit_regimes())["limits"]
    assert (limits.query("parameter == 0")["distance"] < 1e-9).all()
    assert (limits.query("parameter > 0.05")["distance"] > 1e-2).all()


def test_the_least_threshold_is_where_sparsity_begins():
    (schedule,) = audit_regimes(repetitions=20)
    row = constants.run([schedule])["constants"].iloc[-1]
    for factor, share in ((1.001, 0.95), (0.999, 0.9)):
        (tuned,) = audit_regimes(repetitions=20, tunings=factor * row["c0_least"])
        assert run_experiment(tuned, in_full=True)["curves"]["within_bound_share"].iloc[-1] == share
    leading = 2 * np.sqrt(schedule.regime.eigenvalues[0]) * schedule.regime.target[0]
    first = int(row["first_nonzero"])
    assert schedule.threshold("paper", first) < leading < schedule.threshold("paper", int(first / 1.16))


def test_the_map_marks_where_tikhonov_fails_as_printed():
    table = exponents.run(audit_regimes(repetitions=4))["exponents"]
    failing = table.query("filter == 'tikhonov' and fails_as_printed")["r"]
    assert (failing.min(), failing.max()) == (0.6, 1)
    assert not table.query("filter == 'landweber'")["fails_as_printed"].any()
    assert (table["exponent_limit"] <= table["exponent_minimax"] + 1e-12).all()
    measured = table.query("filter == 'tikhonov' and r >= 1").dropna(subset="exponent")
    assert measured["exponent"].to_numpy() == pytest.approx(measured["exponent_limit"].to_numpy(), abs=0.005)
