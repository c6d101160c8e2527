"""Only the eigenpairs that a threshold lets through, by block Lanczos from the data."""

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.estimators.refusals import require_semidefinite
from thresholded_spectral.estimators.spectrum import starts_eigenspace
from thresholded_spectral.method.features import ROUNDING, eigenpairs

MIN_ROWS = 500
BLOCK = 16
FIRST_CHECK = 48
# A search that fails at this share of the rows has cost a small part of the full decomposition.
MAX_SHARE = 0.25


def surviving_eigenpairs(
    operator: Floats, labels: Floats, thresholds: Floats, trace: float
) -> tuple[Floats, Floats] | None:
    """The leading eigenpairs, up to where no later one can survive; None if a full `eigh` is the better way.

    The squared projections a_i² sum to the data vector's energy. So once the converged pairs leave
    under (γ/2)² of it, every other |a_i| is under the cut.
    """
    size, width = len(operator), max(BLOCK, len(labels))
    limit = int(MAX_SHARE * size) // width * width
    if size < MIN_ROWS or not thresholds.all():
        return None
    basis, images = np.empty((limit, size)), np.empty((limit, size))
    padding = np.random.default_rng(0).normal(size=(width - len(labels), size))
    block, check = np.vstack([labels, padding]), FIRST_CHECK
    for start in range(0, limit, width):
        stop = start + width
        # Twice, as the block may be all rounding error when the kernel's rank runs out.
        for _ in range(2):
            block = np.linalg.qr(_outside(block, basis[:start]).T)[0].T
        basis[start:stop] = block
        images[start:stop] = block @ operator
        block = _outside(images[start:stop], basis[:stop])
        if stop < min(check, limit):
            continue
        check = stop * 3 // 2
        eigenvalues, rotation = eigenpairs(images[:stop] @ basis[:stop].T)
        require_semidefinite(eigenvalues[-1], trace)
        converged = np.linalg.norm(rotation[start:].T @ block, axis=1) <= ROUNDING * trace
        starts = np.flatnonzero(starts_eigenspace(eigenvalues, ROUNDING * trace))
        count = starts[starts <= np.argmin(np.append(converged, False))][-1]
        remaining = (labels @ basis[:stop].T @ rotation[:, count:]) ** 2 @ np.abs(eigenvalues[count:])
        if count and (remaining < (thresholds / 2) ** 2).all():
            return eigenvalues[:count], basis[:stop].T @ rotation[:, :count]
    return None


def _outside(block: Floats, basis: Floats) -> Floats:
    return block - (block @ basis.T) @ basis
