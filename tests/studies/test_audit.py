import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import sqrtm
from support import schedule_for, solve_equation_6

from thresholded_spectral.analysis.tables import run_experiment
from thresholded_spectral.method.filters import FILTERS
from thresholded_spectral.method.parameters import FitParameters
from thresholded_spectral.model.eigensystem import cosines, grid
from thresholded_spectral.simulation.sampling import draw
from thresholded_spectral.studies.audit import (
    corrections,
    counterexample,
    exponents,
    gram,
    limits,
    points,
    tradeoff,
    whole_spectra,
)
from thresholded_spectral.studies.audit.shared.ordinary import OrdinarySample
from thresholded_spectral.studies.audit.shared.proof import ProofSample
from thresholded_spectral.theory.bounds import Bounds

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
        "tunings": "sharp",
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
        FitParameters(entry, 10**log_lambda, 10**log_gamma),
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
    assert sample.approximation_error(FitParameters(FILTERS["tikhonov"], 0.01, 5)) == pytest.approx(error)


@pytest.mark.parametrize("r", [0.25, 1, 2])
def test_corrected_inequalities_hold_with_slack(r):
    table = whole_spectra.run(audit_regimes(r=r))["inequalities"]
    assert table["statement"].nunique() == 12
    assert (table["violation_share"] == 0).all()
    assert table.query("statement == 'Proposition 2.7'")["slack"].between(1, 10).all()


def test_sizes_at_which_lambda_exceeds_the_kernel_s_bound_show_no_false_violation():
    table = whole_spectra.run(audit_regimes(beta=1000, r=0.5, sizes=[100, 1e6]))["inequalities"]
    assert set(table["m"]) == {10**6}
    assert (table["violation_share"] == 0).all()


def test_a_false_inequality_is_reported(monkeypatch):
    monkeypatch.setattr(Bounds, "lemma_2_8", lambda bounds: 0.9)
    table = whole_spectra.run(audit_regimes())["inequalities"]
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
    table = limits.run(audit_regimes())["limits"]
    assert (table.query("parameter == 0")["distance"] < 1e-9).all()
    assert (table.query("parameter > 0.05")["distance"] > 1e-2).all()


def test_the_least_threshold_is_where_sparsity_begins():
    (schedule,) = audit_regimes(repetitions=20)
    row = whole_spectra.run([schedule])["constants"].iloc[-1]
    for factor, share in ((1.001, 0.95), (0.999, 0.9)):
        (tuned,) = audit_regimes(repetitions=20, tunings=factor * row["c0_least"])
        assert run_experiment([tuned])["curves"]["within_bound_share"].iloc[-1] == share
    leading = 2 * np.sqrt(schedule.regime.eigenvalues[0]) * schedule.regime.target[0]
    first = int(row["first_nonzero"])
    assert (
        schedule.tuning("paper").threshold(first) < leading < schedule.tuning("paper").threshold(first / 1.16)
    )


def test_the_map_marks_where_tikhonov_fails_as_printed():
    table = exponents.run(audit_regimes(repetitions=4))["exponents"]
    failing = table.query("filter == 'tikhonov' and fails_as_printed")["r"]
    assert (failing.min(), failing.max()) == (0.6, 1)
    assert not table.query("filter == 'landweber'")["fails_as_printed"].any()
    assert (table["exponent_limit"] <= table["exponent_minimax"] + 1e-12).all()
    measured = table.query("filter == 'tikhonov' and r >= 1").dropna(subset="exponent")
    assert measured["exponent"].to_numpy() == pytest.approx(measured["exponent_limit"].to_numpy(), abs=0.005)


@pytest.mark.parametrize(
    ("regime", "size"), [({"points": 64}, 40), ({"points": 64}, 200), ({"beta": 2}, 200)]
)
def test_an_ordinary_sample_s_fit_is_equation_6_on_its_gram_matrix(regime, size):
    sample = OrdinarySample(schedule_for(**regime).regime, size, 0)
    weights = solve_equation_6(sample.design.gram, sample.labels, "tikhonov", 1e-3, 1e-4)[0]
    fitted = sample.fit(FitParameters(FILTERS["tikhonov"], 1e-3, 1e-4))
    assert fitted == pytest.approx(sample.function(weights), abs=1e-10)


def test_ordinary_samples_agree_with_exact_ones_and_a_louder_noise_would_not(monkeypatch):
    table = gram.run(audit_regimes(repetitions=40))["gram"].dropna()
    assert len(table) == 6
    assert (table["standard_errors_apart"].abs() < 4).all()
    louder = schedule_for(points=128, noise=0.4).regime
    monkeypatch.setattr(gram, "OrdinarySample", lambda _, *arguments: OrdinarySample(louder, *arguments))
    table = (
        gram.run(audit_regimes(repetitions=40))["gram"]
        .dropna()
        .query("tuning == 'unthresholded' and m < 1e3")
    )
    assert (table["standard_errors_apart"] > 4).all()


def test_the_size_of_x_does_not_decide_the_exponents():
    table = points.run(audit_regimes(repetitions=6))["points"]
    assert table.groupby("tuning")["points"].agg(tuple).tolist() == [(1024, 4096, 16_384, 65_536)] * 2
    assert (table.groupby("tuning")["exponent"].agg(np.ptp) < 0.01).all()
    assert ((table["exponent"] - table["exponent_predicted"]).abs() < 1e-4 + 4 * table["exponent_se"]).all()


def test_the_comparison_with_the_dense_fit_has_the_experiment_s_numbers():
    table = whole_spectra.run(audit_regimes())["thresholding"]
    curves = run_experiment(audit_regimes(tunings=["paper", "sharp", "unthresholded"]))["curves"]
    for column in ("m", "error_rms", "nonzero_mean"):
        assert table[column].to_numpy() == pytest.approx(curves[column].to_numpy(), rel=2e-3)


def test_the_explicit_bound_allows_more_than_the_zero_function_s_error():
    last = whole_spectra.run(audit_regimes(repetitions=2))["explicit_bound"].iloc[-1]
    assert (last["m"], round(last["ratio"], 1), round(last["ratio_on_own_target"], 1)) == (10**18, 2.8, 8.2)


def test_thresholds_tie_with_cut_off_on_a_dense_target_and_beat_it_on_a_sparse_one():
    table = tradeoff.run(audit_regimes(repetitions=40))["tradeoff"]
    best = table[table["is_best"]].set_index(["target", "method"])
    assert ((best["error_rms"] - best["error_predicted"]).abs() < 4 * best["error_rms_se"]).all()
    gains = best["error_predicted"].xs("cut-off", level="method") / best["error_predicted"]
    assert gains["default"].to_numpy() == pytest.approx(1, abs=0.02)
    assert gains["sparse"][["soft", "hard"]].tolist() == pytest.approx([1.7, 2.8], abs=0.05)
    # Keeping the first 64 coordinates costs their noise, and nothing else.
    assert best["error_predicted"]["sparse", "cut-off"] == pytest.approx(0.25 * np.sqrt(64 / 1e14))
