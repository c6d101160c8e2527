"""The three studies that need each sample's whole spectrum. One decomposition serves them all."""

import pandas as pd

from thresholded_spectral.analysis.storage import Tables
from thresholded_spectral.studies.audit import constants, inequalities, thresholding
from thresholded_spectral.studies.audit.shared.proof import proof_samples
from thresholded_spectral.theory.schedule import Schedule


def run(schedules: list[Schedule]) -> Tables:
    """Each study measures every sample, and then turns its measurements at a size into rows."""
    studies = {"thresholding": thresholding, "inequalities": inequalities, "constants": constants}
    rows: dict[str, list[dict[str, object]]] = {name: [] for name in studies}
    for schedule in map(thresholding.with_its_tunings, schedules):
        for size in schedule.sizes:
            measured = [
                {name: study.measure(sample, schedule, size) for name, study in studies.items()}
                for sample in proof_samples(schedule.regime, size)
            ]
            for name, study in studies.items():
                rows[name] += study.rows([each[name] for each in measured], schedule, size)
    return {
        "thresholding": thresholding.table(rows["thresholding"]),
        "inequalities": pd.DataFrame(rows["inequalities"], columns=inequalities.COLUMNS),
        "constants": constants.table(rows["constants"], schedules),
        "explicit_bound": constants.explicit_bounds(schedules),
    }
