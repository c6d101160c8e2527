"""The rules for users' data sets, and for the published table."""

import shutil
import tempfile
from pathlib import Path

import pandas as pd

from thresholded_spectral.analysis.storage import write_table
from thresholded_spectral.commands.digests import file_digest
from thresholded_spectral.commands.files import read_json
from thresholded_spectral.commands.runner import Output, main
from thresholded_spectral.commands.work_tables import read_work_table, write_work_table
from thresholded_spectral.errors import InputError


def fit(*, settings: Path, errors: Output, spectrum: Output) -> None:
    """One data set's test errors against support, and its eigenvalues."""
    from thresholded_spectral.config.datasets import Dataset
    from thresholded_spectral.studies.datasets.study import run

    keys = read_json(settings)
    dataset = Dataset.model_validate(keys["dataset"])
    with tempfile.TemporaryDirectory() as private:
        if keys["sha256"]:
            # A copy cannot change between its check and its use.
            source = Path(dataset.path).expanduser()
            copy = Path(private, source.name)
            if not source.is_file() or file_digest(shutil.copyfile(source, copy)) != keys["sha256"]:
                raise InputError(f"{dataset.path} was saved or moved during the run. Run again.")
            dataset = dataset.model_copy(update={"path": str(copy)})
        tables = run(dataset, keys["filters"], keys["seed"])
    write_work_table(tables["datasets"], errors)
    write_work_table(tables["dataset_spectra"], spectrum)


def join(*, errors: list[Path], spectra: list[Path], datasets: Output, dataset_spectra: Output) -> None:
    """The tables of all data sets."""
    write_table(pd.concat(map(read_work_table, errors)), datasets)
    write_table(pd.concat(map(read_work_table, spectra)), dataset_spectra)


def fit_published(*, seed: int, first: int, stop: int, measures: Output) -> None:
    """Our measures for the published table, in the repetitions from `first` to before `stop`."""
    from thresholded_spectral.studies.published.study import measure, published_rows

    write_work_table(measure(published_rows(), seed, range(first, stop)), measures)


def compare_published(*, measures: list[Path], table: Output) -> None:
    """The published table, with our means beside its own."""
    from thresholded_spectral.studies.published.study import published_rows, summarise

    write_table(summarise(published_rows(), pd.concat(map(read_work_table, measures))), table)


if __name__ == "__main__":
    main(fit, join, fit_published, compare_published)
