"""What no solver can do: fit an indefinite kernel, square a huge label, or outgrow the memory."""

import numpy as np
import psutil

from thresholded_spectral.arrays import MAX_MAGNITUDE, Floats

# Rounding, even of a kernel computed in float32, stays well under this share of the kernel's size.
INDEFINITE = 1e-5
LOWER_RANK = "Set a lower max_rank."


def require_semidefinite(least: float, size: float) -> None:
    """`least` is a quantity that a Mercer kernel keeps from being negative, and `size` is its scale."""
    if least < -INDEFINITE * max(size, 0):
        raise ValueError(
            "The kernel is not positive semi-definite on these rows, by more than rounding explains, "
            "so it has no empirical features. Use a Mercer kernel such as 'rbf', 'laplacian' or 'poly' "
            "('sigmoid' and 'additive_chi2' are not), and pass similarities, not distances."
        )


def require_moderate(labels: Floats) -> None:
    sizes = np.abs(labels).max(axis=1)
    if ((sizes > MAX_MAGNITUDE) | ((sizes > 0) & (sizes < 1 / MAX_MAGNITUDE))).any():
        raise ValueError(
            f"The largest |y| must lie between {1 / MAX_MAGNITUDE:g} and {MAX_MAGNITUDE:g}, "
            "so that its square can be computed. Rescale y."
        )


def require_memory(floats: int, task: str, remedy: str) -> None:
    needed, available = 8 * floats, psutil.virtual_memory().available
    if needed > available:
        raise MemoryError(
            f"{task} needs {needed / 1e9:,.1f} GB, and {available / 1e9:,.1f} GB are available. {remedy}"
        )
