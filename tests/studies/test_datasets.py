"""Data sets: reading files as people save them, and the study against scikit-learn."""

import io
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from ruamel.yaml import YAML
from sklearn.datasets import load_diabetes
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import KernelCenterer, StandardScaler

from thresholded_spectral.config.datasets import Dataset
from thresholded_spectral.errors import InputError
from thresholded_spectral.figures import get_figure
from thresholded_spectral.figures.base.canvas import Canvas
from thresholded_spectral.studies.datasets import study, table
from thresholded_spectral.studies.datasets.decay import decay_table
from thresholded_spectral.studies.datasets.table import read_dataset

VALUES = np.column_stack([1000 + 7 * np.arange(24), np.arange(24) / 4 + 0.5, np.arange(24) % 5 - 1.5])
CLEAN = "mass,größe,y\n" + "".join(f"{a:g},{b:g},{y:g}\n" for a, b, y in VALUES)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
DIABETES = Dataset(name="diabetes", path="sklearn:diabetes", target="target")


def saved(folder, content, name="data.csv", **fields):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Dataset(name="mine", path=str(folder / name), **{"target": "y", **fields})


SAME = {
    "clean": CLEAN,
    "Excel's UTF-8": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "semicolons and quoted names": CLEAN.replace("mass,größe,y", '"mass","größe","y"').replace(",", ";"),
    "tabs under a header with spaces": CLEAN.replace(",", "   ", 2).replace(",", "\t"),
    "aligned by spaces": CLEAN.replace(",", "    ").replace("\n", " \n  "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "decimal commas": EUROPEAN,
    "empty rows and column": "\n" + CLEAN.replace("\n", ",\n\n") + ",,,\n",
    "capitals": CLEAN.replace(",y", ",Y "),
}


@pytest.mark.parametrize("form", SAME)
def test_file_as_saved_gives_the_clean_numbers(form, tmp_path):
    names, features, target = read_dataset(saved(tmp_path, SAME[form]))
    assert names == ("mass", "größe")
    assert_array_equal(np.column_stack([features, target]), VALUES)


REMARKS = CLEAN.replace("\n", ",fine\n").replace("y,fine", "y,remark")
REFUSED = {
    "line 3, column 'mass' is empty": CLEAN.replace("1007", ""),
    "line 3, column 'mass' holds 'NaN'": CLEAN.replace("1007", "NaN"),
    "holds '10_07'": CLEAN.replace("1007", "10_07"),
    "holds '1e300'": CLEAN.replace("1007", "1e300"),
    "line 3 has 4 cell": CLEAN.replace("1007", "1,007"),
    "line 3 has 2 cell": CLEAN.replace("1007,", ""),
    "'1,007', where this file's separators are ambiguous": CLEAN.replace(",", ";").replace("1007", "1,007"),
    "'1.007', where this file's separators are ambiguous": EUROPEAN.replace("1007", "1.007"),
    "line 3 has a stray or unclosed quote": CLEAN.replace("1007", '"1007'),
    "Line 1 is read as the header, and holds 'Report'": "Report\n\n" + CLEAN,
    "Delete it if it holds units": CLEAN.replace("y\n", "y\nkg,m,s\n"),
    "column 'remark' holds 'fine', and the column has no numbers": REMARKS,
    "column 1 has values but no name": CLEAN.replace("mass", ""),
    "2 columns are named 'y'": CLEAN.replace("mass", "y"),
    "it has 0 rows": "mass,y\n",
    "the file is empty": "",
    "the target 'y' is the same in every row": "a,y\n" + "1,2\n3,2\n" * 12,
    "'4.216', may separate either thousands or decimals": "area;y\n" + "114;4.216\n59;816\n" * 12,
    "varies by under 1e-100": "a,y\n" + "1,2e-170\n3,4e-170\n" * 12,
    "is not UTF-8 text": "a,y\n1,2\n".encode("utf-16-le"),
    "Save it as CSV in UTF-8": CLEAN.encode("utf-16"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_unclear_file_is_refused_with_its_cause(message, tmp_path):
    with pytest.raises(InputError, match=f"Data set 'mine' .*{re.escape(message)}"):
        read_dataset(saved(tmp_path, REFUSED[message]))


def test_bad_entries_and_sizes_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "MAX_ROWS", 23)
    for dataset, message in [
        (saved(tmp_path, b"PK", "book.XLSX"), "workbook. Save the sheet as CSV"),
        (saved(tmp_path, CLEAN, features=("mass", "Y")), "also among `features`"),
        (saved(tmp_path, CLEAN), "24 rows, and the limit is 23"),
        (Dataset(name="a", path=str(tmp_path / "absent.csv"), target="y"), "No such file"),
        (Dataset(name="a", path="sklearn:iris", target="y"), "only bundled data set"),
    ]:
        with pytest.raises(InputError, match=message):
            read_dataset(dataset)


def test_features_choose_and_order_the_columns(tmp_path):
    chosen = read_dataset(saved(tmp_path, REMARKS, features=("größe", "mass")))
    assert_array_equal(chosen.features, VALUES[:, [1, 0]])


def test_example_of_the_manual_reads_the_diabetes_data():
    page = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
    entries = YAML().load(re.search(r"```yaml\n(.*?)```", page, flags=re.DOTALL)[1])["datasets"]
    datasets = [Dataset(**entry) for entry in entries]
    assert_array_equal(read_dataset(datasets[0]).features, load_diabetes(scaled=False).data)


@pytest.mark.parametrize("exact_rows", [1500, 0])
def test_baseline_is_kernel_ridge_and_test_rows_choose_nothing(exact_rows, monkeypatch):
    monkeypatch.setattr(study, "EXACT_ROWS", exact_rows)
    _, X, y = read_dataset(DIABETES)
    scores = study.score_split(X[:80], y[:80], X[80:], y[80:], ["cutoff"], seed=0)
    ridge, rows = scores.iloc[0], StandardScaler().fit(X[:80]).transform(X)
    gram = rbf_kernel(rows, rows[:80], gamma=ridge["kernel_gamma"])
    gram = KernelCenterer().fit(gram[:80]).transform(gram)
    peer = KernelRidge(80 * ridge["regularization"], kernel="precomputed").fit(
        gram[:80], y[:80] - y[:80].mean()
    )
    residuals = peer.predict(gram[80:]) + y[:80].mean() - y[80:]
    assert ridge["test_rmse"] == pytest.approx(np.sqrt(np.mean(residuals**2)))
    spoiled = study.score_split(X[:80], y[:80], 3 * X[80:], -y[80:], ["cutoff"], seed=0)
    pd.testing.assert_frame_equal(spoiled.drop(columns="test_rmse"), scores.drop(columns="test_rmse"))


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
        figure, canvas = get_figure(name), Canvas(7.0)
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
