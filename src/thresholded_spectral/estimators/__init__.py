"""The scikit-learn classes and their solvers."""

from thresholded_spectral.estimators.regressor import ThresholdedSpectralRegressor
from thresholded_spectral.estimators.regressor_cv import ThresholdedSpectralRegressorCV

__all__ = ["ThresholdedSpectralRegressor", "ThresholdedSpectralRegressorCV"]
