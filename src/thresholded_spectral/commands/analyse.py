"""The rules `analyse` and `example`."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from thresholded_spectral.analysis.storage import joined, write_table
from thresholded_spectral.commands.files import read_arrays
from thresholded_spectral.commands.regimes import load_schedules
from thresholded_spectral.commands.runner import Output, main
from thresholded_spectral.commands.work_tables import read_work_table


def analyse(
    *,
    settings: Path,
    eigensystems: list[Path],
    fits: list[Path],
    repetitions: Output,
    curves: Output,
    rates: Output,
    regimes: Output,
    far_curves: Output,
    controls: Output,
    rates_tex: Output,
    tabular: Output,
    summary: Output,
) -> None:
    """From one row a repetition to curves, rates and verdicts."""
    from thresholded_spectral.analysis.latex import rates_document, rates_tabular
    from thresholded_spectral.analysis.summary import summary_text
    from thresholded_spectral.analysis.tables import analyse_regime

    fits_of = defaultdict(list)
    for path in fits:
        for name in read_arrays(path)["regime"][:1]:
            fits_of[name].append(path)
    parts = []
    # Regime by regime, since all the repetitions together may not fit in memory.
    with repetitions.open("w", encoding="utf-8", newline="") as file:
        for schedule in load_schedules(settings, eigensystems):
            parts.append(
                analyse_regime(schedule, pd.concat(map(read_work_table, fits_of[schedule.settings.name])))
            )
            parts[-1].pop("repetitions").to_csv(file, header=not file.tell(), index=False)
    tables = joined(parts)
    paths = {
        "curves": curves,
        "rates": rates,
        "regimes": regimes,
        "far_curves": far_curves,
        "controls": controls,
    }
    for name, path in paths.items():
        write_table(tables[name], path)
    rates_tex.write_text(rates_document(tables["rates"]), encoding="utf-8")
    tabular.write_text(rates_tabular(tables["rates"], tables["regimes"]), encoding="utf-8")
    summary.write_text(summary_text(tables["rates"], tables["controls"]), encoding="utf-8")


def example(*, settings: Path, eigensystems: list[Path], fits: Output, coefficients: Output) -> None:
    """One small sample of a regime, with its fits and its coefficients."""
    from thresholded_spectral.studies.example import run

    tables = run(next(load_schedules(settings, eigensystems)))
    write_table(tables["example_fits"], fits)
    write_table(tables["example_coefficients"], coefficients)


if __name__ == "__main__":
    main(analyse, example)
