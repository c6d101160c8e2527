"""The study of a data set, against scikit-learn."""

import io
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler

from thresholded_spectral.config.datasets import Dataset
from thresholded_spectral.figures.base.canvas import Canvas
from thresholded_spectral.figures.catalogue import FIGURES
from thresholded_spectral.studies.datasets import study
from thresholded_spectral.studies.datasets.decay import decay_table
from thresholded_spectral.studies.datasets.table import read_dataset

DIABETES = Dataset(name="diabetes", path="sklearn:diabetes", target="target")


def saved(folder, content, name="data.csv", **fields):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Dataset(name="mine", path=str(folder / name), **{"target": "y", **fields})


def test_decay_fit_recovers_known_spectra():
    index = np.arange(1.0, 201)
    polynomial, exponential = (decay_table(values, 200).iloc[0] for values in (index**-2.5, 1.3**-index))
    assert (polynomial["closer_decay"], polynomial["alpha"]) == ("polynomial", pytest.approx(2.5))
    assert (exponential["closer_decay"], exponential["beta"]) == ("exponential", pytest.approx(1.3))


def drawn(tables, dataset, folder):
    """The text of both figures, drawn from the tables as CSV gives them back."""
    tables = {name: pd.read_csv(io.StringIO(frame.to_csv())) for name, frame in tables.items()}
    texts = []
    for name in tables:
        figure, canvas = FIGURES[name], Canvas(7.0)
        (sheet,) = figure.sheets(SimpleNamespace(datasets=[dataset]))
        figure.draw(canvas, sheet, tables)
        canvas.save([folder / f"{name}.png"])
        texts += [axes.get_title() for axes in canvas.figure.axes]
    return "\n".join(texts)


def test_diabetes_path_runs_from_the_mean_to_kernel_ridge(tmp_path):
    tables = study.run(DIABETES, ["tikhonov", "inverse"], seed=0)
    rows, spectrum = tables["datasets"], tables["dataset_spectra"]
    path = rows.query("filter == 'tikhonov' and selection == 'path'")
    _, X, y = read_dataset(DIABETES)
    assert path["nonzero_mean"].iloc[0] == 0
    assert path["test_rmse"].iloc[0] == pytest.approx(y.std(), rel=0.01)
    assert path["test_rmse"].iloc[-1] == pytest.approx(rows["test_rmse"].iloc[0])
    gram = rbf_kernel(StandardScaler().fit_transform(X), gamma=spectrum["kernel_gamma"].iloc[0])
    assert_allclose(spectrum["eigenvalue"][:100], np.linalg.eigvalsh(gram / len(y))[::-1][:100], atol=1e-12)
    assert f"α = {spectrum['alpha'].iloc[0]:.2f}" in drawn(tables, DIABETES, tmp_path)


def test_one_binary_feature_has_no_decay_to_fit(tmp_path):
    dataset = saved(tmp_path, "a,b,y\n" + "0,7,1\n1,7,3\n" * 10)
    tables = study.run(dataset, ["landweber"], seed=0)
    assert tables["datasets"]["test_rmse"].iloc[0] < 1e-6
    assert "too few eigenvalues" in drawn(tables, dataset, tmp_path)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_max_rank_caps_every_fit():
    dataset = Dataset(name="capped", path="sklearn:diabetes", target="target", max_rank=12)
    table = study.run(dataset, ["cutoff"], 0)["datasets"]
    assert set(table["solver"]) == {"low_rank"}
    assert 10 < table["nonzero_mean"].max() <= 12
