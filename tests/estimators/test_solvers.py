"""The short cuts against the full decomposition."""

import tracemalloc

import numpy as np
import pytest
from estimators.oracle import direct_weights, gaussian, rms, smooth_problem
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge

from thresholded_spectral import ThresholdedSpectralRegressor as Regressor


@pytest.mark.parametrize(("threshold", "stops_early"), [(0.05, True), (0.005, True), (1e-6, False)])
def test_exact_solver_stops_where_no_coefficient_can_survive(threshold, stops_early):
    X, y, new = smooth_problem(1200)
    weights, count = direct_weights(gaussian(X, X, 1 / 3), y, "tikhonov", 1e-3, threshold)
    model = Regressor(gamma=1 / 3, threshold=threshold, fit_intercept=False, solver="exact").fit(X, y)
    assert_allclose(model.predict(new), gaussian(new, X, 1 / 3) @ weights, rtol=0, atol=1e-8)
    assert model.n_nonzero_ == count
    assert (len(model.eigenvalues_) < 300) == stops_early


def test_early_stop_waits_for_every_target_and_survives_a_kernel_of_rank_3():
    X, y, new = smooth_problem(600)
    targets = np.column_stack([y, np.zeros(600), y, X[:, 1]])
    exact, low_rank = (
        Regressor("linear", threshold=1e-3, solver=solver).fit(X, targets) for solver in ("exact", "low_rank")
    )
    assert_allclose(exact.predict(new), low_rank.predict(new), atol=1e-8)
    assert list(exact.n_nonzero_) == [3, 0, 3, 3]


@pytest.mark.parametrize(
    ("name", "regularization", "threshold"),
    [("tikhonov", 1e-7, 0), ("landweber", 1e-4, 1e-3), ("cutoff", 1e-6, 1e-5), ("inverse", 1, 1e-3)],
)
def test_auto_keeps_a_low_rank_within_half_a_percent_of_exact(name, regularization, threshold):
    X, y, new = smooth_problem(1200)
    model = Regressor(kernel_params={"gamma": 0.2}, filter=name, regularization=regularization)
    approximate = model.set_params(threshold=threshold).fit(X, y).predict(new)
    assert model.solver_ == "low_rank"
    assert rms(approximate - model.set_params(solver="exact").fit(X, y).predict(new)) < 0.005 * y.std()


def test_auto_solves_exactly_where_no_low_rank_will_do():
    X, y, _ = smooth_problem(1100, features=20)
    model = Regressor(regularization=1e-5).fit(X, y)
    assert (model.solver_, model.rank_, model.residual_) == ("exact", 1100, 0)


def test_low_rank_fit_is_equation_6_for_the_nystrom_kernel_and_reports_its_residual():
    X, y, _ = smooth_problem(400, features=6)
    model = Regressor(gamma=1 / 6, threshold=0.01, fit_intercept=False, max_rank=150)
    with pytest.warns(ConvergenceWarning):
        model.fit(X, y)
    cross = gaussian(X, X[model.support_], 1 / 6)
    nystrom = cross @ np.linalg.solve(cross[model.support_], cross.T)
    weights, _ = direct_weights(nystrom, y, "tikhonov", 1e-3, 0.01)
    assert_allclose(model.predict(X), nystrom @ weights, atol=1e-8)
    assert model.rank_ == 150
    assert model.residual_ == pytest.approx(1 - np.trace(nystrom) / 400)
    assert model.last_change_ > 0.005


def test_rows_beyond_the_pivot_pool_all_count():
    X, y, new = smooth_problem(60_000)
    weights = np.linspace(0, 1, 60_000)
    ridge = Ridge(1e-3 * weights.sum()).fit(X, y, weights)
    model = Regressor("linear", threshold=0).fit(X, y, weights)
    assert_allclose(model.predict(new), ridge.predict(new), rtol=0, atol=1e-8)
    assert (model.solver_, model.rank_) == ("low_rank", 3)


def test_memory_holds_no_matrix_of_rows_by_rank():
    X, y, _ = smooth_problem(100_000, features=8)
    tracemalloc.start()
    try:
        with pytest.warns(ConvergenceWarning):
            model = Regressor(max_rank=200).fit(X, y)
        fit_peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.reset_peak()
        model.predict(X)
        predict_peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    matrix = 8 * len(X) * model.rank_
    assert fit_peak < matrix / 2
    assert predict_peak < matrix / 10
    assert model.residual_ > 0
