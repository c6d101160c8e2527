import math

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.kernel_ridge import KernelRidge
from support import textbook_filter

from thresholded_spectral.method.features import gram_features
from thresholded_spectral.method.filters import FILTERS, get_filter
from thresholded_spectral.method.threshold import coefficients

PROPER = [name for name, entry in FILTERS.items() if entry.regularizes] + ["iterated_tikhonov_5"]
X = np.array([0, 0.2, 0.5, 0.6, 1])
Y = np.array([1, -0.5, 0.3, 0.8, -1])


def kernel(left, right):
    return np.exp(-4 * np.subtract.outer(left, right) ** 2)


def predict(x, y, at, name, regularization, threshold):
    t, a, expansions = gram_features(kernel(x, x), y, np.full(len(x), 1 / len(x)))
    return kernel(at, x) @ expansions @ coefficients(t, a, get_filter(name), regularization, threshold)


def test_worked_case_has_the_stated_projections():
    projections = gram_features(kernel(X, X), Y, np.full(5, 0.2)).projections
    assert np.abs(projections) == pytest.approx([0.150986, 0.146016, 0.106372, 0.076988, 0.000311], abs=1e-6)


@pytest.mark.parametrize(
    ("name", "value"), [("tikhonov", 0.0916897345), ("landweber", 0.1023874292), ("cutoff", 0.1035788380)]
)
def test_worked_case_has_the_stated_predictions(name, value):
    assert predict(X, Y, 0.4, name, 0.05, 0.2) == pytest.approx(value, abs=1e-10)


def test_tikhonov_without_a_threshold_is_kernel_ridge():
    x, y, at = np.random.default_rng(0).uniform(size=(3, 80))
    ridge = KernelRidge(alpha=80 * 0.01, kernel="rbf", gamma=4).fit(x[:, None], y)
    assert predict(x, y, at, "tikhonov", 0.01, 0) == pytest.approx(ridge.predict(at[:, None]), abs=1e-7)


@pytest.mark.parametrize("name", PROPER)
@given(st.floats(-17, 0), st.floats(-25, 0), st.floats(0.01, 6), st.floats(1, 1e4))
def test_each_filter_meets_definition_1_1(name, log_regularization, log_t, nu, kernel_bound):
    entry, regularization = get_filter(name), kernel_bound * 10**log_regularization
    t, nu = kernel_bound * 10**log_t, min(nu, entry.qualification)
    value = float(entry(np.array(t), regularization, kernel_bound))
    assert 0 <= value <= entry.b / regularization * (1 + 1e-12)
    assert value * t <= entry.b * (1 + 1e-12)
    residual = max(abs(1 - value * t) - 1e-15, 0)
    assert residual * t**nu <= entry.c(nu) * regularization**nu * (1 + 1e-9)


def test_tikhonov_fails_definition_1_1_beyond_its_qualification():
    residual = 1 - float(get_filter("tikhonov")(np.array(0.5), 1e-8)) * 0.5
    assert residual * 0.5**1.5 > 1000 * 1e-8**1.5


@given(st.floats(1e-3, 1), st.floats(1e-6, 1))
def test_landweber_is_its_sum(regularization, t):
    steps = 1 / regularization
    if abs(steps - round(steps)) > 1e-9:
        expected = textbook_filter("landweber", t, regularization)
        assert get_filter("landweber")(np.array(t), regularization) == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("t", [1e-22, 1e-17, 3e-16, 1e-3])
def test_filters_keep_their_digits_at_1e17_steps(t):
    with mpmath.workdps(80):
        exact, small = mpmath.mpf(t), mpmath.mpf(1e-17)
        residuals = {
            "landweber": (1 - exact) ** math.ceil(1e17),
            "gradient_flow": mpmath.exp(-exact / small),
            "iterated_tikhonov_3": (small / (exact + small)) ** 3,
        }
        for name, residual in residuals.items():
            assert get_filter(name)(np.array(t), 1e-17) == pytest.approx(
                float((1 - residual) / exact), rel=1e-12
            )
