"""Tables between jobs, as named columns that keep every digit."""

from pathlib import Path

import numpy as np
import pandas as pd

from thresholded_spectral.commands.files import read_arrays


def write_work_table(table: pd.DataFrame, path: Path) -> None:
    np.savez(path, allow_pickle=False, **{name: np.array(column.tolist()) for name, column in table.items()})


def read_work_table(path: Path) -> pd.DataFrame:
    return pd.DataFrame(read_arrays(path))
