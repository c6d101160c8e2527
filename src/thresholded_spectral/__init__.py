"""Thresholded spectral algorithms (Guo, Xiang, Guo and Zhou, 2017)."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from thresholded_spectral.estimators import ThresholdedSpectralRegressor, ThresholdedSpectralRegressorCV

__all__ = ["ThresholdedSpectralRegressor", "ThresholdedSpectralRegressorCV"]


def __getattr__(name: str) -> type:
    # Lazy, or every workflow job would pay for importing scikit-learn.
    if name in __all__:
        return getattr(import_module("thresholded_spectral.estimators"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
