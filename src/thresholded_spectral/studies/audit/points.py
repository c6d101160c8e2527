"""Does the finite X decide the exponents? They are measured on the same sizes as X grows 64-fold."""

import pandas as pd

from thresholded_spectral.analysis.storage import Tables
from thresholded_spectral.analysis.tables import run_on_own_target
from thresholded_spectral.config.tuning_names import PAPER, SHARP
from thresholded_spectral.studies.audit.shared.variants import covered_decades, variant, window_decades
from thresholded_spectral.theory.schedule import Schedule

POINTS = (1024, 4096, 16_384, 65_536)
COLUMNS = [
    "regime",
    "tuning",
    "points",
    "largest_usable_m",
    "window_from",
    "window_to",
    "exponent",
    "exponent_se",
]


def run(schedules: list[Schedule]) -> Tables:
    parts = []
    for schedule in schedules:
        # The window of the smallest X serves all, or a moving window would be mistaken for an effect of X.
        sizes = window_decades(schedule, points=POINTS[0])
        for points in POINTS:
            rates = run_on_own_target(variant(schedule, points=points, sizes=sizes, tunings=(PAPER, SHARP)))
            parts.append(
                rates["rates"].assign(
                    points=points, largest_usable_m=covered_decades(schedule, points=points)[-1]
                )
            )
    return {"points": pd.concat(parts)[[*COLUMNS, "exponent_predicted"]]}
