"""The rules that draw figures, write the report and record the settings."""

import platform
from importlib import import_module
from pathlib import Path

from thresholded_spectral.commands.digests import library_version
from thresholded_spectral.commands.files import read_json, write_json
from thresholded_spectral.commands.runner import Output, folder_of, main

RECORDED = ("thresholded-spectral", "numpy", "scipy", "pandas", "numexpr", "scikit-learn", "matplotlib")
RECORDED_TOOLS = ("pydantic", "snakemake")


def versions() -> dict[str, str]:
    libraries = {name: library_version(name) for name in (*RECORDED, *RECORDED_TOOLS)}
    return {"python": platform.python_version(), **libraries}


def provenance(*, settings: Path, stamp: Path, record: Output) -> None:
    """Clear away what other settings made, and record these settings and the packages' versions."""
    if aside := folder_of(stamp).clear(read_json(stamp)["keys"]):
        print(f"Outputs that were edited, or made by another release or working folder, are kept in {aside}.")
    write_json(read_json(settings), record)


def plot(
    *, module: str, sheets: Path, tables: list[Path], width: float, titles: int, images: list[Output]
) -> None:
    """Each sheet of the figure that `module` defines, in each format."""
    from thresholded_spectral.analysis.storage import read_table
    from thresholded_spectral.figures.base.canvas import Canvas
    from thresholded_spectral.figures.base.sheet import Sheet

    figure, by_name = import_module(module).FIGURE, {path.stem: read_table(path) for path in tables}
    for sheet in (Sheet(**keys) for keys in read_json(sheets)):
        canvas = Canvas(width, bool(titles))
        figure.draw(canvas, sheet, by_name)
        canvas.save(path for path in images if path.stem == sheet.stem)


def report(*, provenance: Path, contents: Path, tables: list[Path], images: list[Path], page: Output) -> None:
    """One page that opens offline. `contents` lists each figure's sheets."""
    from thresholded_spectral.analysis.storage import read_table
    from thresholded_spectral.figures.report.page import render

    by_stem = {path.stem: path for path in images}
    sheets = {name: [by_stem[stem] for stem in stems] for name, stems in read_json(contents).items()}
    by_name = {path.stem: read_table(path) for path in tables}
    page.write_text(render(by_name, sheets, read_json(provenance)), encoding="utf-8")


if __name__ == "__main__":
    main(provenance, plot, report)
