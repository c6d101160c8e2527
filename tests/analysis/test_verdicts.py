"""Every verdict, reached by a real experiment."""

import numpy as np
import pytest
from scipy import stats
from support import experiment, rate_of, schedule_for

from thresholded_spectral.analysis.preview import preview_rows
from thresholded_spectral.analysis.slopes import bootstrap
from thresholded_spectral.analysis.verdicts import sparsity_verdict

TOP = {"from": 1e11, "to": 1e18}
GENERAL = {"decay": "general", "eigenvalues": "exp(-sqrt(i))"}
SLOW = {"name": "slow", "regularization": "m**-0.1", "rate": "m**-0.4"}
IMPOSSIBLE = {"name": "fast", "regularization": "1e5 * m**-0.8", "rate": "m**-0.7"}
CASES = [
    ({"sizes": TOP}, "consistent", "within_bound"),
    ({"sizes": TOP, "beta": 2, "tunings": "paper"}, "consistent", "within_bound"),
    ({"sizes": TOP, "tunings": "calibrated"}, "consistent", "within_bound"),
    ({"sizes": TOP, "alpha_lower": 2.5, "r": 0.75}, "consistent", "within_bound"),
    ({"sizes": {"from": 1e8}, "kernel": "brownian", "points": 256}, "consistent", "within_bound"),
    ({"sizes": TOP, "filters": "tikhonov"}, "contradicted", "both_rise"),
    ({"sizes": {"from": 1e10}, "filters": "tikhonov", "r": 0.75}, "contradicted", "both_rise"),
    ({"sizes": TOP, "filters": "tikhonov", "tunings": "paper"}, "inconclusive", "far_rises"),
    ({"sizes": {"from": 1e11}, "filters": "tikhonov", "r": 0.6}, "inconclusive", "floor_refutes"),
    ({"sizes": {"to": 1e5}}, "inconclusive", "short_window"),
    ({"sizes": TOP, "r": 15}, "inconclusive", "far_unsettled"),
    ({"sizes": TOP, "tunings": SLOW | {"rate": "m**-0.1 + 1e12 * m**-0.6"}}, "inconclusive", "far_holds"),
    ({"sizes": TOP, "eigenvalues": "i**-3"}, "consistent", "no_far_curve"),
    ({"sizes": TOP, "tunings": SLOW, **GENERAL}, "contradicted", "no_far_curve"),
    (
        {"sizes": {"to": 1e12}, "points": 512, "tunings": IMPOSSIBLE, **GENERAL},
        "inconclusive",
        "floor_refutes",
    ),
    ({"sizes": {"to": 1e6}, "tunings": "paper"}, "vacuous", "always_zero"),
    ({"sizes": TOP, "tunings": "unthresholded"}, "not applicable", "no_rate_claimed"),
    ({"sizes": TOP, **GENERAL}, "not applicable", "no_rate_claimed"),
]


@pytest.mark.parametrize(("regime", "verdict", "code"), CASES)
def test_rate_verdicts_and_their_previews(regime, verdict, code):
    row = rate_of(**regime)
    assert (row.rate_verdict, code in row.reason_codes.split()) == (verdict, True), row.reason_codes
    (preview,) = preview_rows(schedule_for(**({"filters": "landweber", "tunings": "sharp"} | regime)))
    assert preview["likely rate verdict"] == verdict


def test_one_repetition_gives_no_verdict_on_the_rate():
    assert rate_of(sizes=TOP, repetitions=1, filters="tikhonov").rate_verdict == "inconclusive"


@pytest.mark.parametrize("filter_name", ["landweber", "tikhonov"])
@pytest.mark.parametrize("coefficients", ["(i==1)+(i==320)", "i**0.25"])
def test_the_rate_s_verdict_does_not_depend_on_the_regime_s_target(coefficients, filter_name):
    shared = {"sizes": {"from": 1e12}, "filters": filter_name, "repetitions": 10}
    default, other = rate_of(**shared), rate_of(coefficients=coefficients, **shared)
    assert other.exponent != default.exponent
    assert (other.rate_verdict, other.worst_margin) == (default.rate_verdict, default.worst_margin)


@pytest.mark.parametrize(
    ("regime", "verdict"),
    [
        ({"tunings": "sharp"}, "consistent"),
        ({"tunings": "sharp", **GENERAL}, "consistent"),
        ({"tunings": "calibrated"}, "consistent"),
        ({"tunings": 1e-4}, "contradicted"),
        ({"tunings": 1e-4, "repetitions": 1}, "inconclusive"),
        ({"tunings": "paper"}, "vacuous"),
        ({"tunings": "unthresholded"}, "not applicable"),
    ],
)
def test_sparsity_verdicts(regime, verdict):
    assert rate_of(sizes=[1e4, 1e6], **regime).sparsity_verdict == verdict


def test_a_constant_that_suits_one_target_fails_on_the_hardest():
    easy = {"r": 0.25, "sizes": [1e8, 1e12], "coefficients": "i == 1", "noise": 0.001}
    tables = experiment(filters="landweber", tunings=1e-3, repetitions=20, **easy)
    assert (
        tables["curves"][["within_bound_share", "worst_within_bound_share"]].to_numpy().tolist()
        == [[1, 0]] * 2
    )
    assert tables["rates"]["sparsity_verdict"].item() == "contradicted"


@pytest.mark.parametrize("violations", range(8, 18))
def test_the_sparsity_test_is_the_exact_binomial_one(violations):
    last_index = np.ones((5, 100), int)
    last_index[2, :violations] = 4
    rejects = stats.binomtest(violations, 100, 0.05, alternative="greater").pvalue <= 0.01 / 5
    assert (
        sparsity_verdict([0 * last_index, last_index], np.full(5, 3), 0.05).word == "contradicted"
    ) == rejects


@pytest.mark.parametrize("regime", [{"noise": 0, "alpha": 3, "r": 2}, {"beta": 1.02, "r": 0.75}])
def test_true_claims_are_not_contradicted_in_hard_regimes(regime):
    rates = experiment(filters="landweber", repetitions=20, **regime)["rates"]
    assert len(rates) == 2
    assert "contradicted" not in [*rates["rate_verdict"], *rates["sparsity_verdict"]]


def test_exponents_are_least_squares_slopes_over_their_windows():
    tables = experiment(filters="landweber", tunings="paper", repetitions=10)
    curves, row = tables["curves"].set_index("m"), tables["rates"].iloc[0]

    def slope(column, first):
        own = curves[column].loc[first:]
        return -np.polyfit(np.log(own.index), np.log(own), 1)[0]

    slopes = [slope("error_rms", 10**power) for power in (11, 12, 13)]
    assert row["exponent"] == pytest.approx(slopes[1])
    assert [row["exponent_low"], row["exponent_high"]] == pytest.approx([min(slopes), max(slopes)], abs=1e-5)
    assert row["worst_exponent"] == pytest.approx(slope("worst_error_rms", 10**12))
    assert row["worst_margin"] == pytest.approx(
        slope("worst_error_quantile", 10**12) - slope("bound_shape", 10**12)
    )


@pytest.mark.parametrize(("count", "level"), [(2, 0.95), (30, 0.95), (101, 0.5), (100, 1 - 1e-12)])
def test_the_bootstrap_s_quantile_is_numpy_s(count, level):
    errors, random = np.random.default_rng(0).uniform(size=(3, count)), np.random.default_rng(7)
    expected = [np.quantile(random.choice(row, (1000, count)), level, axis=1) for row in errors]
    assert bootstrap(errors, level, 7)[1] == pytest.approx(np.transpose(expected), rel=1e-12)
