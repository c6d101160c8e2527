"""The classes as scikit-learn and the docs use them."""

import doctest
import pickle
import re
from pathlib import Path

import pytest
from estimators.oracle import gaussian, smooth_problem
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from thresholded_spectral import ThresholdedSpectralRegressor as Regressor
from thresholded_spectral import ThresholdedSpectralRegressorCV as RegressorCV
from thresholded_spectral.estimators import regressor, regressor_cv


@parametrize_with_checks(
    [Regressor(), RegressorCV(), Regressor(solver="low_rank"), RegressorCV(solver="low_rank")]
)
def test_scikit_learn_check(estimator, check):
    check(estimator)


def test_grid_search_over_a_pipeline_finds_the_width_and_pickles():
    X, y, new = smooth_problem(100)
    widths = [{"gamma": gamma} for gamma in (0.2, 1000)]
    pipeline = make_pipeline(StandardScaler(), RegressorCV())
    search = GridSearchCV(pipeline, {"thresholdedspectralregressorcv__kernel_params": widths}, cv=3).fit(X, y)
    assert search.best_index_ == 0
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(new), search.predict(new))


def test_precomputed_kernel_is_split_on_both_axes():
    X, y, _ = smooth_problem(60)
    scores = cross_val_score(Regressor("precomputed"), gaussian(X, X, 1 / 3), y)
    assert_allclose(scores, cross_val_score(Regressor(), X, y))


def test_fitted_model_keeps_its_own_rows_and_kernel():
    X, y, new = smooth_problem(30)
    parameters = {"gamma": 0.5}
    model = Regressor(kernel_params=parameters).fit(X, y)
    expected = model.predict(new)
    X[:], parameters["gamma"] = 0, 9
    assert_array_equal(model.predict(new), expected)


@pytest.mark.parametrize("module", [regressor, regressor_cv])
def test_docstring_example(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed


def test_examples_of_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "estimator.md").read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, flags=re.DOTALL))
    failed, attempted = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(examples, {}, "", "", 0)
    )
    assert attempted
    assert not failed
