"""The data-set study against scikit-learn, and against the classes that it goes through."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import root_mean_squared_error
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import KernelCenterer, StandardScaler

from thresholded_spectral import ThresholdedSpectralRegressorCV
from thresholded_spectral.config.datasets import Dataset
from thresholded_spectral.estimators import solving
from thresholded_spectral.studies.datasets import study

X, y = load_diabetes(return_X_y=True, scaled=False)
ROWS = StandardScaler().fit(X[:80]).transform(X)


@pytest.fixture(params=["exact", "low_rank"])
def scores(request, monkeypatch):
    if request.param == "low_rank":
        monkeypatch.setattr(solving, "EXACT_SEARCH_ROWS", 0)
        monkeypatch.setattr(solving, "MAX_RANK_SHARE", 1)
    scores = study.score_split(X[:80], y[:80], X[80:], y[80:], ["cutoff"], seed=0)
    assert set(scores["solver"]) == {request.param}
    return scores


def test_baseline_is_kernel_ridge(scores):
    ridge = scores.iloc[0]
    gram = rbf_kernel(ROWS, ROWS[:80], gamma=ridge["kernel_gamma"])
    gram = KernelCenterer().fit(gram[:80]).transform(gram)
    peer = KernelRidge(80 * ridge["regularization"], kernel="precomputed")
    predictions = peer.fit(gram[:80], y[:80] - y[:80].mean()).predict(gram[80:]) + y[:80].mean()
    assert ridge["test_rmse"] == pytest.approx(root_mean_squared_error(y[80:], predictions))


def test_test_rows_choose_nothing(scores):
    spoiled = study.score_split(X[:80], y[:80], 3 * X[80:], -y[80:], ["cutoff"], seed=0)
    pd.testing.assert_frame_equal(spoiled.drop(columns="test_rmse"), scores.drop(columns="test_rmse"))


@pytest.mark.parametrize("selection", ["best", "sparsest"])
def test_choices_are_those_of_the_class(scores, selection):
    row = scores.query("filter == 'cutoff' and selection == @selection").iloc[0]
    model = ThresholdedSpectralRegressorCV(
        gamma=row["kernel_gamma"], filter="cutoff", thresholds=34, cv=5, selection=selection
    ).fit(ROWS[:80], y[:80])
    assert row["nonzero"] == model.n_nonzero_
    assert row["test_rmse"] == pytest.approx(root_mean_squared_error(y[80:], model.predict(ROWS[80:])))


def test_copies_of_rows_do_not_lower_the_test_error(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(100, 3)), columns=["a", "b", "c"])
    table["y"] = np.sin(2 * table["a"]) + 0.5 * random.normal(size=100)
    errors = []
    for copies in (1, 2):
        pd.concat([table] * copies).to_csv(tmp_path / "data.csv", index=False)
        tables = study.run(Dataset(name="mine", path=str(tmp_path / "data.csv"), target="y"), ["cutoff"], 0)
        errors.append(tables["datasets"].query("selection == 'best'")["test_rmse"].to_numpy())
    assert errors[1].min() > 0.5
    assert errors[1] == pytest.approx(errors[0], rel=0.1)
