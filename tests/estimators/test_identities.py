"""The regressor against independent solutions."""

import numpy as np
import pytest
from estimators.oracle import FILTER_NAMES, direct_weights, gaussian, smooth_problem
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.gaussian_process.kernels import RBF, DotProduct, Matern
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso, Ridge

from thresholded_spectral import ThresholdedSpectralRegressor as Regressor

SOLVERS = ["exact", "low_rank"]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("name", "value"), [("tikhonov", 0.0916897345), ("landweber", 0.1023874292), ("cutoff", 0.1035788380)]
)
def test_worked_case(name, value, solver):
    model = Regressor(kernel_params={"gamma": 4}, regularization=0.05, threshold=0.2, fit_intercept=False)
    model.set_params(filter=name, solver=solver).fit([[0], [0.2], [0.5], [0.6], [1]], [1, -0.5, 0.3, 0.8, -1])
    assert model.predict([[0.4]]) == pytest.approx(value, abs=1e-10)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    name=st.sampled_from(FILTER_NAMES),
    rows=st.integers(2, 60),
    seed=st.integers(0, 1000),
    regularization=st.floats(1e-4, 1),
    threshold=st.floats(1e-4, 0.5),
)
def test_exact_solver_is_equation_6(name, rows, seed, regularization, threshold):
    X, y, new = smooth_problem(rows, seed=seed)
    weights, count = direct_weights(gaussian(X, X, 1 / 3), y, name, regularization, threshold)
    model = Regressor(filter=name, regularization=regularization, threshold=threshold, fit_intercept=False)
    model.set_params(gamma=1 / 3)
    assert_allclose(model.fit(X, y).predict(new), gaussian(new, X, 1 / 3) @ weights, rtol=0, atol=1e-8)
    assert model.n_nonzero_ == np.count_nonzero(model.coef_) == count


def test_attributes_are_the_eigenvalues_and_the_lasso_on_the_empirical_features():
    X, y, _ = smooth_problem(30)
    eigenvalues, vectors = np.linalg.eigh(gaussian(X, X, 1 / 3) / 30)
    lasso = Lasso(0.02 / 2, fit_intercept=False, tol=1e-12).fit(vectors * np.sqrt(30 * eigenvalues), y)
    model = Regressor(gamma=1 / 3, filter="inverse", threshold=0.02, fit_intercept=False).fit(X, y)
    assert_allclose(model.eigenvalues_, eigenvalues[::-1], atol=1e-14)
    assert_allclose(model.coef_, np.abs(lasso.coef_[::-1]), atol=1e-8)
    assert 0 < model.n_nonzero_ < 30


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("kernel", "parameters"),
    [
        ("rbf", {"gamma": 0.7}),
        ("laplacian", {}),
        ("poly", {"degree": 2}),
        ("cosine", {}),
        ("chi2", {"gamma": 0.5}),
        (Matern(nu=1.5), {}),
        (2 * RBF([1, 2, 3]) + DotProduct(), {}),
        (lambda a, b, power: (1 + a @ b) ** power, {"power": 2}),
    ],
)
def test_no_threshold_is_weighted_kernel_ridge(kernel, parameters, solver):
    X, y, new = (np.abs(part[:25]) for part in smooth_problem(25))
    weights = np.linspace(0, 3, 25)
    named = parameters if isinstance(kernel, str) else {"kernel_params": parameters}
    ridge = KernelRidge(0.01 * weights.sum(), kernel=kernel, **named).fit(X, y, weights)
    model = Regressor(kernel, kernel_params=parameters, regularization=0.01, threshold=0, fit_intercept=False)
    model.set_params(solver=solver).fit(X, y, weights)
    assert_allclose(model.predict(new), ridge.predict(new), rtol=0, atol=1e-8)


@pytest.mark.parametrize("solver", SOLVERS)
def test_linear_kernel_with_an_intercept_is_ridge(solver):
    X, y, new = smooth_problem(50)
    weights = np.linspace(0.1, 3, 50)
    ridge = Ridge(0.01 * weights.sum()).fit(X + 10, y, weights)
    model = Regressor("linear", regularization=0.01, threshold=0, solver=solver).fit(X + 10, y, weights)
    assert_allclose(model.predict(new + 10), ridge.predict(new + 10), rtol=0, atol=1e-8)
    assert model.intercept_ == pytest.approx(ridge.intercept_)


def test_intercept_is_equation_6_on_the_centred_kernel():
    X, y, _ = smooth_problem(50)
    centring = np.eye(50) - 1 / 50
    gram = centring @ gaussian(X, X, 1 / 3) @ centring
    weights, _ = direct_weights(gram, y - y.mean(), "cutoff", 1e-3, 0.01)
    model = Regressor(gamma=1 / 3, filter="cutoff", threshold=0.01).fit(X, y)
    assert_allclose(model.predict(X), gram @ weights + y.mean(), rtol=0, atol=1e-8)


@pytest.mark.parametrize("solver", SOLVERS)
def test_precomputed_and_sparse_input_give_the_dense_result(solver):
    X, y, new = smooth_problem(60)
    model = Regressor(threshold=0.01, solver=solver)
    expected = model.fit(X, y).predict(new)
    assert_allclose(model.fit(csr_array(X), y).predict(csr_array(new)), expected, atol=1e-8)
    gamma = 1 / X.var(axis=0).sum()
    gram = gaussian(X, X, gamma)
    model.set_params(kernel="precomputed").fit(gram, y)
    assert_allclose(model.predict(gaussian(new, X, gamma)), expected, atol=1e-8)
    assert_allclose(gram, gaussian(X, X, gamma), rtol=0)


@pytest.mark.parametrize("solver", SOLVERS)
def test_targets_are_fitted_each_on_its_own(solver):
    X, y, new = smooth_problem(60)
    targets, thresholds = np.column_stack([y, 100 * X[:, 1], np.ones(60)]), [0.01, 3, 0]
    together = Regressor(threshold=thresholds, solver=solver).fit(X, targets)
    for place, threshold in enumerate(thresholds):
        alone = Regressor(threshold=threshold).fit(X, targets[:, place])
        assert_allclose(together.predict(new)[:, place], alone.predict(new), atol=1e-7)
        assert together.n_nonzero_[place] == alone.n_nonzero_


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_default_fit_does_not_depend_on_the_unit_of_y(unit):
    X, y, new = smooth_problem(100)
    model = Regressor().fit(X, y)
    assert_allclose(Regressor().fit(X, unit * y).predict(new), unit * model.predict(new))
    assert 0 < model.n_nonzero_ < len(model.eigenvalues_)
