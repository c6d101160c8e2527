"""Data whose scale or precision hides features from a solver, each case with its right value."""

import numpy as np
import pytest
from estimators.oracle import gaussian, rms, smooth_problem
from numpy.testing import assert_allclose
from scipy.sparse import csr_array, csr_matrix
from sklearn.linear_model import LinearRegression, Ridge

from thresholded_spectral import ThresholdedSpectralRegressor as Regressor
from thresholded_spectral import ThresholdedSpectralRegressorCV as RegressorCV


def distance_from_exact(X, y, **parameters):
    auto, exact = (Regressor(solver=solver, **parameters).fit(X, y) for solver in ("auto", "exact"))
    return rms(auto.predict(X) - exact.predict(X)) / y.std()


@pytest.mark.parametrize("scales", [(0.01, 0.01), (0.02, 0.03, 0.001), (0.002,) * 30])
@pytest.mark.parametrize("switch", [0, 1])
def test_a_nearly_constant_kernel_is_not_cut_to_its_constant(scales, switch):
    random = np.random.default_rng(0)
    X = np.column_stack(
        [random.normal(size=(1100, len(scales))) * scales, switch * random.integers(0, 2, 1100)]
    )
    assert distance_from_exact(X, X[:, 0], gamma=1 / X.shape[1]) < 0.005


@pytest.mark.parametrize("regularization", [1e-4, 1e-6, 1e-8])
@pytest.mark.parametrize("spoil", [lambda gram: gram.astype(np.float32), lambda gram: gram.round(6)])
def test_a_kernel_of_few_digits_is_fitted(regularization, spoil):
    X, y, _ = smooth_problem(1200, features=4)
    gram = spoil(gaussian(X, X, 0.1))
    assert distance_from_exact(gram, y, kernel="precomputed", regularization=regularization) < 0.005
    for seed in range(3):
        model = Regressor("precomputed", regularization=regularization, solver="low_rank", random_state=seed)
        assert model.fit(gram, y).score(gram, y) > 0.85


def test_rare_categories_outside_the_pool_of_pivots_are_found():
    random = np.random.default_rng(0)
    rare = np.zeros((60_000, 20))
    rare[np.arange(40), np.arange(40) % 20] = 1
    X = np.column_stack([random.normal(size=(60_000, 3)), rare])
    y = X[:, 0] + 10 * rare.sum(axis=1) + 0.1 * random.normal(size=60_000)
    model = Regressor("linear", regularization=1e-8, threshold=0).fit(X, y)
    assert_allclose(model.predict(X[:100]), Ridge(6e-4).fit(X, y).predict(X[:100]), atol=1e-6)


@pytest.mark.parametrize(("offset", "spread"), [(5e5, 1e5), (1.7e9, 1e3)])
def test_a_linear_fit_needs_no_standardising(offset, spread):
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(offset, spread, 400), random.normal(3, 1, 400), random.random(400)])
    y = (X[:, 0] - offset) / spread + X[:, 1] + 3 * X[:, 2] + 0.1 * random.normal(size=400)
    standard = (X - X.mean(axis=0)) / X.std(axis=0)
    expected = LinearRegression().fit(standard, y).predict(standard)
    for model in (RegressorCV("linear"), Regressor("linear", regularization=1e-6, threshold=0)):
        assert rms(model.fit(X, y).predict(X) - expected) < 0.02
        assert_allclose(model.predict(csr_array(X)), model.predict(X))
        assert rms(model.fit(csr_array(X), y).predict(csr_array(X)) - expected) < 0.02


@pytest.mark.parametrize("sparse", [csr_array, csr_matrix])
@pytest.mark.parametrize(("kernel", "share"), [("rbf", 1), ("rbf", 0.3), ("linear", 1)])
@pytest.mark.parametrize("offset", [1e7, 1.7e9])
def test_sparse_rows_far_from_zero_give_the_dense_fit(offset, kernel, share, sparse):
    X, y, _ = smooth_problem(200)
    X[:, 0] = (X[:, 0] + offset) * (np.arange(200) < share * 200)
    X[X[:, 1] < 1, 1] = 0
    model = Regressor(kernel, gamma=0.5 if kernel == "rbf" else None)
    expected = model.fit(X, y).predict(X)
    assert_allclose(model.predict(sparse(X)), expected, atol=1e-6)
    assert_allclose(model.fit(sparse(X), y).predict(sparse(X)), expected, atol=1e-6)
    assert_allclose(model.predict(X), expected, atol=1e-6)
    assert csr_array(model.X_fit_).nnz <= np.count_nonzero(X)


@pytest.mark.parametrize("estimator", [Regressor, RegressorCV])
@pytest.mark.parametrize("unit", [1e-6, 100])
def test_default_fit_does_not_depend_on_the_unit_of_x(unit, estimator):
    X, y, new = smooth_problem(100)
    expected = estimator().fit(X, y).predict(new)
    assert_allclose(estimator().fit(unit * X, y).predict(unit * new), expected, atol=1e-6)


def test_default_gamma_is_one_over_the_weighted_variances():
    X, y, _ = smooth_problem(50)
    counts = np.arange(50) % 3
    expected = 1 / np.repeat(X, counts, axis=0).var(axis=0).sum()
    for rows in (X, csr_array(X)):
        assert Regressor().fit(rows, y, counts).gamma_ == pytest.approx(expected)
    assert Regressor().fit((X - X.mean(axis=0)) / X.std(axis=0), y).gamma_ == 1 / 3
    assert Regressor().fit(np.full((50, 2), 0.1), y).gamma_ == 1 / 2


@pytest.mark.parametrize("second_target", [False, True])
def test_the_order_of_repeated_rows_does_not_change_the_folds(second_target):
    random = np.random.default_rng(0)
    X = random.integers(0, 4, (300, 2)).astype(float)
    y = np.round(X @ [[1, 0], [0, 1]] + random.normal(size=(300, 2)))[:, : 1 + second_target]
    weights, order = np.ones(300) if second_target else random.exponential(size=300), random.permutation(300)
    first, second = (RegressorCV().fit(X[rows], y[rows], weights[rows]) for rows in (np.arange(300), order))
    assert_allclose(first.mse_path_, second.mse_path_, rtol=1e-6)


def test_only_the_weights_ratios_matter_even_when_their_sum_overflows():
    X, y, _ = smooth_problem(300)
    assert_allclose(Regressor().fit(X, y, np.full(300, 1e306)).predict(X), Regressor().fit(X, y).predict(X))


@pytest.mark.parametrize(
    ("change", "remedy"),
    [
        (lambda y: y * 1e160, "Rescale y"),
        (lambda y: y * 1e-170, "Rescale y"),
        (lambda y: [None, *y[1:]], "y contains NaN"),
        (lambda y: np.array([np.inf, *y[1:]], dtype=object), "y contains infinity"),
        (lambda y: csr_array(y[:, None]), "toarray"),
    ],
)
def test_labels_that_cannot_be_squared_or_stored_are_refused(change, remedy):
    X, y, _ = smooth_problem(30)
    with pytest.raises(ValueError, match=remedy):
        RegressorCV().fit(X, change(y))
