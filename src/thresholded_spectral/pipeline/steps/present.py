"""Draw figures, and write the report."""

from pathlib import Path

from thresholded_spectral.analysis.tables import read_table
from thresholded_spectral.figures import get_figure
from thresholded_spectral.figures.base.sheet import Sheet
from thresholded_spectral.pipeline.jobs import Task, read_json


def plot(task: Task) -> None:
    from thresholded_spectral.figures.base.canvas import Canvas

    figure = get_figure(task.settings["figure"])
    tables = {name: read_table(task.folder / f"{name}.csv") for name in figure.tables}
    for described in task.settings["sheets"]:
        sheet = Sheet(described["stem"], tuple(described["panels"]), described["subject"])
        canvas = Canvas(task.settings["width"])
        figure.draw(canvas, sheet, tables)
        canvas.save(path for output, path in task.outputs.items() if Path(output).stem == sheet.stem)


def report(task: Task) -> None:
    from thresholded_spectral.figures.report.page import render

    # One row a repetition is for users' own analysis, and can be large.
    names = [Path(name) for name in task.settings["tables"] if name != "repetitions.csv"]
    tables = {name.stem: read_table(task.folder / name) for name in names}
    images = {
        name: [task.folder / path for path in paths] for name, paths in task.settings["figures"].items()
    }
    task.output.write_text(
        render(tables, images, read_json(task.folder / "provenance.json")), encoding="utf-8"
    )
