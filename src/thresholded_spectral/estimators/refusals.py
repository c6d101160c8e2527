"""What no solver can do: fit an indefinite kernel, or outgrow the memory."""

import psutil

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


def require_memory(floats: int, task: str, remedy: str) -> None:
    needed, available = 8 * floats, psutil.virtual_memory().available
    if needed > available:
        raise MemoryError(
            f"{task} needs {needed / 1e9:,.1f} GB, and {available / 1e9:,.1f} GB are available. {remedy}"
        )
