"""Array types, and rounding that the paper's formulas share."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Squares of sums of such numbers stay finite, and those of their reciprocals stay above 0.
MAX_MAGNITUDE = 1e100


def exact_ceiling(value: float | Floats) -> Floats:
    """The ceiling, unmoved by rounding error: `3125 ** (1 / 5)` gives 5, not 6."""
    return np.ceil(np.multiply(value, 1 - 1e-14))
