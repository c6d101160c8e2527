"""The steps that write tables."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd

from thresholded_spectral.analysis.curves import repetition_table, split_series
from thresholded_spectral.analysis.tables import Tables, analyse, joined, read_table, write_table
from thresholded_spectral.config import Dataset
from thresholded_spectral.pipeline.jobs import Task
from thresholded_spectral.pipeline.steps.simulate import load_schedule


def experiment(task: Task) -> None:
    from thresholded_spectral.analysis.latex import rates_document
    from thresholded_spectral.analysis.summary import summary

    parts = []
    with task.outputs["repetitions.csv"].open("w", encoding="utf-8", newline="") as file:
        for entry in task.settings["regimes"]:
            schedule = load_schedule(task, entry["regime"])
            rows = np.concatenate([np.load(task.folder / path) for path in entry["fits"]])
            parts.append(analyse(schedule, rows))
            for series in split_series(schedule, rows):
                repetition_table(schedule, series).to_csv(file, header=not file.tell(), index=False)
    tables = joined(parts)
    _write(task, tables)
    task.outputs["rates.tex"].write_text(rates_document(tables["rates"]), encoding="utf-8")
    task.outputs["summary.txt"].write_text(summary(tables["rates"]), encoding="utf-8")


def example(task: Task) -> None:
    from thresholded_spectral.studies.example import run

    _write(task, run(load_schedule(task, task.settings["regime"])))


def audit(task: Task) -> None:
    study = import_module(f"thresholded_spectral.studies.audit.{task.settings['study']}")
    _write(task, study.run([load_schedule(task, reference) for reference in task.settings["regimes"]]))


def published_batch(task: Task) -> None:
    from thresholded_spectral.studies.published.study import measure, published_rows

    write_table(
        measure(published_rows(), task.settings["seed"], range(*task.settings["repetitions"])), task.output
    )


def published(task: Task) -> None:
    from thresholded_spectral.studies.published.study import published_rows, summarise

    measures = pd.concat(read_table(task.folder / path) for path in task.settings["batches"])
    write_table(summarise(published_rows(), measures), task.output)


def dataset(task: Task) -> None:
    from thresholded_spectral.studies.datasets.study import run

    settings = task.settings
    _write(task, run(Dataset.model_validate(settings["dataset"]), settings["filters"], settings["seed"]))


def join(task: Task) -> None:
    parts = task.settings["parts"]
    _write(task, joined({Path(path).stem: read_table(task.folder / path) for path in part} for part in parts))


def _write(task: Task, tables: Tables) -> None:
    paths = {Path(output).name: path for output, path in task.outputs.items()}
    for name, table in tables.items():
        write_table(table, paths[f"{name}.csv"])
