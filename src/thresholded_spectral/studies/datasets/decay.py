"""How a data set's eigenvalues decay: as i^(−α) of Theorem 1.5, or as β^(−i) of Theorem 1.7."""

import numpy as np
import pandas as pd
from scipy.stats import linregress

from thresholded_spectral.arrays import Floats

# The first eigenvalue belongs to the constant function. Past a quarter of the rows, or near rounding,
# the sample's eigenvalues fall away from the operator's.
FIRST_INDEX = 2
LAST_SHARE = 0.25
LEAST_SHARE = 1e-10
MIN_POINTS = 4


def decay_table(eigenvalues: Floats, rows: int) -> pd.DataFrame:
    """One row an eigenvalue, with both least-squares fits of its logarithm. Too few points give none."""
    index = np.arange(1, len(eigenvalues) + 1)
    used = (
        (index >= FIRST_INDEX) & (index <= LAST_SHARE * rows) & (eigenvalues >= LEAST_SHARE * eigenvalues[0])
    )
    table = pd.DataFrame({"index": index, "eigenvalue": eigenvalues, "in_fit": used})
    enough = used.sum() >= MIN_POINTS
    for decay, name, abscissa in (("polynomial", "alpha", np.log(index)), ("exponential", "beta", index)):
        table[[name, f"{decay}_r2", f"{decay}_fit"]] = np.nan
        if enough:
            line = linregress(abscissa[used], np.log(eigenvalues[used]))
            table[name] = -line.slope if decay == "polynomial" else np.exp(-line.slope)
            table[f"{decay}_r2"] = line.rvalue**2
            table.loc[used, f"{decay}_fit"] = np.exp(line.intercept + line.slope * abscissa[used])
    polynomial = table["polynomial_r2"] >= table["exponential_r2"]
    table["closer_decay"] = np.where(polynomial, "polynomial", "exponential") if enough else "undetermined"
    return table
