"""Every verdict, reached by a real experiment."""

import numpy as np
import pytest
from scipy import stats
from support import rate_of, schedule_for

from thresholded_spectral.analysis.preview import preview_rows
from thresholded_spectral.analysis.tables import run_experiment
from thresholded_spectral.analysis.verdicts import sparsity_verdict

TOP = {"from": 1e11, "to": 1e18}
CASES = [
    ({"sizes": TOP}, "consistent", "falls"),
    ({"sizes": TOP, "beta": 2, "tunings": "paper"}, "consistent", "falls"),
    ({"sizes": TOP, "filters": "tikhonov"}, "contradicted", "rises"),
    ({"sizes": TOP, "filters": "tikhonov", "tunings": "paper"}, "inconclusive", "saturates"),
    ({"sizes": {"to": 1e5}}, "inconclusive", "under 4 decades"),
    ({"sizes": TOP, "beta": 1e4}, "inconclusive", "support grows by under 2"),
    ({"sizes": TOP, "beta": 1.02, "r": 0.75, "tunings": "paper"}, "inconclusive", "pre-asymptotic"),
    ({"sizes": {"to": 1e6}, "tunings": "paper"}, "vacuous", "zero at every size"),
    ({"sizes": TOP, "tunings": "unthresholded"}, "not applicable", "without a threshold"),
    ({"sizes": TOP, "decay": "general", "eigenvalues": "exp(-sqrt(i))"}, "not applicable", "No rate"),
]


@pytest.mark.parametrize(("regime", "verdict", "words"), CASES)
def test_rate_verdicts_and_their_previews(regime, verdict, words):
    row = rate_of(**regime)
    assert row.rate_verdict == verdict
    assert words in row.reason
    (preview,) = preview_rows(schedule_for(**({"filters": "landweber", "tunings": "calibrated"} | regime)))
    assert preview["likely rate verdict"] == verdict


def test_one_repetition_gives_no_verdict_on_the_rate():
    assert rate_of(sizes=TOP, repetitions=1, filters="tikhonov").rate_verdict == "inconclusive"


@pytest.mark.parametrize(
    ("regime", "verdict"),
    [
        ({"tunings": "calibrated"}, "consistent"),
        ({"tunings": 1e-4}, "contradicted"),
        ({"tunings": 1e-4, "repetitions": 1}, "inconclusive"),
        ({"tunings": "paper"}, "vacuous"),
        ({"tunings": "unthresholded"}, "not applicable"),
    ],
)
def test_sparsity_verdicts(regime, verdict):
    assert rate_of(sizes=[1e4, 1e6], **regime).sparsity_verdict == verdict


@pytest.mark.parametrize("violations", range(8, 18))
def test_the_sparsity_test_is_the_exact_binomial_one(violations):
    last_index = np.ones((5, 100), int)
    last_index[2, :violations] = 4
    rejects = stats.binomtest(violations, 100, 0.05, alternative="greater").pvalue <= 0.01 / 5
    assert (sparsity_verdict("paper", last_index, np.full(5, 3), 0.05).word == "contradicted") == rejects


@pytest.mark.parametrize("tuning", ["paper", "calibrated"])
@pytest.mark.parametrize("regime", [{"r": 0.7}, {"r": 1, "sizes": {"to": 1e6}}])
def test_a_saturating_filter_is_never_consistent(regime, tuning):
    assert rate_of(filters="tikhonov", tunings=tuning, **regime).rate_verdict != "consistent"


@pytest.mark.parametrize("regime", [{"noise": 0, "alpha": 3, "r": 2}, {"beta": 1.02, "r": 0.75}])
def test_true_claims_are_not_contradicted_in_hard_regimes(regime):
    rates = run_experiment(schedule_for(filters="landweber", repetitions=20, **regime))["rates"]
    assert len(rates) == 2
    assert "contradicted" not in [*rates["rate_verdict"], *rates["sparsity_verdict"]]


def test_the_exponent_is_the_least_squares_slope_and_its_interval_spans_the_windows():
    tables = run_experiment(schedule_for(filters="landweber", tunings="paper", repetitions=10))
    curve, row = tables["curves"].set_index("m")["error_rms"], tables["rates"].iloc[0]
    slopes = [
        -np.polyfit(np.log(own.index), np.log(own), 1)[0]
        for own in (curve.loc[10**k :] for k in (11, 12, 13))
    ]
    assert row["exponent"] == pytest.approx(slopes[1])
    assert [row["exponent_low"], row["exponent_high"]] == pytest.approx([min(slopes), max(slopes)], abs=1e-5)
