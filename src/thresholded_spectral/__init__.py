"""Thresholded spectral algorithms (Guo, Xiang, Guo and Zhou, 2017)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from thresholded_spectral.api import Regime, Result, simulate
    from thresholded_spectral.estimators import ThresholdedSpectralRegressor, ThresholdedSpectralRegressorCV

__all__ = ["Regime", "Result", "ThresholdedSpectralRegressor", "ThresholdedSpectralRegressorCV", "simulate"]


def __getattr__(name: str) -> Any:
    # Lazy, or every workflow job would pay for importing scikit-learn and pandas.
    if name in __all__:
        return getattr(import_module(f"{__name__}.{'estimators' if 'Regressor' in name else 'api'}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
