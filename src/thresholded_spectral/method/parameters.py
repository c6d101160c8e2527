"""All that equation (6) needs beside the sample."""

from dataclasses import dataclass

from thresholded_spectral.arrays import Floats
from thresholded_spectral.method.filters import Filter
from thresholded_spectral.method.threshold import coefficients


@dataclass(frozen=True)
class FitParameters:
    """A filter g with its parameter λ, and a threshold γ with its kind of shrinkage. κ is 1."""

    filter: Filter
    regularization: float
    threshold: float
    shrinkage: str = "soft"

    def coefficients(self, eigenvalues: Floats, projections: Floats) -> Floats:
        return coefficients(
            eigenvalues,
            projections,
            self.filter,
            self.regularization,
            self.threshold,
            shrinkage=self.shrinkage,
        )
