import math

import numpy as np
import pytest
from support import ROOT, experiment, schedule_for

from thresholded_spectral.config.reader import load_config
from thresholded_spectral.errors import InputError
from thresholded_spectral.model.formula import over_indices

_, MINIMAX, TOO_GOOD = load_config([ROOT / "config/examples/claims.yaml"]).tunings
PLAIN = {"name": "mine", "regularization": "m**-0.3"}


@pytest.mark.parametrize(("r", "minimax"), [(0.25, 3 / 8), (0.5, 2 / 5), (1, 3 / 7)])
def test_the_example_s_claims_get_their_verdicts(r, minimax):
    tables = experiment(
        r=r, filters="landweber", tunings=[MINIMAX, TOO_GOOD], repetitions=20, sizes={"from": 1e6}
    )
    true, false = tables["rates"].itertuples()
    assert (true.hypotheses, true.rate_verdict, true.sparsity_verdict) == (
        "own claim",
        "consistent",
        "consistent",
    )
    assert (true.theta, true.worst_exponent) == pytest.approx((minimax, minimax), abs=0.005)
    assert (false.rate_verdict, false.sparsity_verdict) == ("contradicted", "contradicted")


def test_the_theorem_written_as_formulas_is_the_built_in_tuning():
    written = {
        "name": "written",
        "regularization": "m**(-(1 - 1 / (2 * alpha * (r + 1))) / 3)",
        "threshold": "1024 * (d2 + 1)**2 * log(6 * m / delta)**2 * m**(-2 / 3)",
        "rate": lambda m, delta: math.log(6 * m / delta) ** 3 * m ** (-5 / 12),
        "sparsity": "m**(1 / 6)",
    }
    tables = experiment(filters="tikhonov", tunings=["paper", written], repetitions=5, sizes={"from": 1e12})
    for name, differing in (("curves", []), ("rates", ["theta", "exponent_limit", "support_exponent_bound"])):
        table = tables[name].set_index("tuning").select_dtypes("number").drop(columns=differing).astype(float)
        assert table.loc["written"].to_numpy() == pytest.approx(
            table.loc["paper"].to_numpy(), rel=1e-5, nan_ok=True
        )
    assert tables["rates"]["rate_verdict"].nunique() == 1


def test_hard_shrinkage_follows_its_prediction_and_is_not_soft():
    soft = MINIMAX.model_dump()
    tunings = [soft, soft | {"name": "hard", "shrinkage": "hard"}]
    curves = experiment(filters="landweber", tunings=tunings, repetitions=60, sizes=[1e8, 1e12])["curves"]
    for prefix in ("error", "worst_error"):
        gap = (curves[f"{prefix}_rms"] - curves[f"{prefix}_predicted"]).abs()
        assert (gap < 0.01 * curves[f"{prefix}_predicted"] + 4 * curves[f"{prefix}_rms_se"]).all()
    errors = curves.pivot(index="m", columns="tuning", values="error_rms")
    assert (errors["hard"] < 0.9 * errors["minimax"]).all()


def test_a_claim_runs_at_its_own_sizes_and_may_claim_nothing():
    tables = experiment(points=64, filters=["tikhonov", "inverse"], tunings=PLAIN, repetitions=2)
    last = schedule_for(points=64).regime.eigenvalues[-1]
    assert tables["curves"]["m"].tolist() == [
        10**power for power in range(2, 19) if 10 ** (-0.3 * power) >= last
    ]
    assert tables["rates"][["rate_verdict", "sparsity_verdict"]].to_numpy().tolist() == [
        ["not applicable"] * 2
    ]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"threshold": "log(1000 - m)"}, ["key 'threshold'", "m = 1000", "-inf"]),
        ({"rate": "sqrt(1e6 - m)"}, ["key 'rate'", "m = 1e+06", "gives 0"]),
        ({"sparsity": "sqrt(-m)"}, ["key 'sparsity'", "m = 100", "nan"]),
        ({"regularization": "-1 / m"}, ["key 'regularization'", "m = 100", "-0.01"]),
        ({"regularization": "beta / m"}, ["key 'regularization'", "'beta' is unknown"]),
        ({"regularization": "regularization"}, ["'regularization' is unknown"]),
        ({"rate": "9**9**9**9"}, ["key 'rate'", "range of floating point"]),
        ({"rate": lambda n: n}, ["key 'rate'", "'n' is unknown"]),
        ({"rate": lambda m: math.log(-m)}, ["key 'rate'", "It failed"]),
        ({"regularization": "1e-30"}, ["too few usable sizes", "last eigenvalue"]),
        ({"shrinkage": "firm"}, ["key 'shrinkage'", "'hard'"]),
        ({"treshold": "0"}, ["Did you mean 'threshold'"]),
    ],
)
def test_a_bad_formula_is_refused_with_its_tuning_key_and_size(keys, words):
    with pytest.raises(InputError) as refusal:
        schedule_for(tunings=["sharp", PLAIN | keys])
    for word in ["tuning 'mine'", *words]:
        assert word in str(refusal.value)


@pytest.mark.parametrize("tunings", [[PLAIN | {"name": "Sharp"}], [PLAIN, PLAIN | {"threshold": "1"}]])
def test_a_tuning_s_name_is_its_own(tunings):
    with pytest.raises(InputError, match="name"):
        schedule_for(tunings=tunings)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("where(i<3,10,2)**10", [1e10, 1e10, 1024]),
        ("2**40 * (i > 1)", [0, 2.0**40, 2.0**40]),
        ("((i<3) + (i<2))**40", [2.0**40, 1, 0]),
        ("where((i == 1) + (i == 3), 5, 7)", [5, 7, 5]),
        ("(i < 3) * (i > 1) | (i == 3)", [0, 1, 1]),
        ("~((i == 1) + (i == 2))", [0, 0, 1]),
        ("(-1)**i * (i % 2)", [-1, 0, -1]),
        ("where((i > 1) & (i < 3), 1, 1/2)", [0.5, 1, 0.5]),
    ],
)
def test_formulas_are_evaluated_in_floating_point(formula, expected):
    assert over_indices(formula, 3, schedule_for().settings, "coefficients") == pytest.approx(
        np.array(expected)
    )
