"""A regime's kernel as scikit-learn takes one."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.gaussian_process.kernels import Kernel

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.errors import InputError
from thresholded_spectral.model.eigensystem import Eigensystem, grid


class GridKernel(Kernel):
    """K on the regime's finite X. As a Gaussian-process kernel, regressors ask it for whole matrices."""

    def __init__(self, system: Eigensystem) -> None:
        self.system = system

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None, eval_gradient: bool = False) -> Any:
        gram = self.system.gram(self._places(X), None if Y is None else self._places(Y))
        return (gram, np.empty((*gram.shape, 0))) if eval_gradient else gram

    def __repr__(self) -> str:
        return f"GridKernel(points={self.system.points})"

    def diag(self, X: ArrayLike) -> Floats:
        places, rows = np.unique(self._places(X), return_inverse=True)
        return np.array([self.system.gram(place).item() for place in places[:, None]])[rows]

    def is_stationary(self) -> bool:
        return False

    def _places(self, rows: ArrayLike) -> Integers:
        rows, points = np.asarray(rows, float), self.system.points
        places = np.clip(np.nan_to_num(rows.ravel()) * points, 0, points - 1).astype(int)
        if rows.size != len(rows) or not np.allclose(grid(points)[places], rows.ravel(), rtol=0, atol=1e-7):
            raise InputError(
                f"The regime's kernel is defined on its X alone: one feature, with values (q − ½)/{points}. "
                "Pass rows from `sample`, without scaling them."
            )
        return places
