"""The config: its typed model, and how files and `--config` values become one."""

from thresholded_spectral.config.datasets import Dataset
from thresholded_spectral.config.model import Config
from thresholded_spectral.config.regimes import RegimeSettings

__all__ = ["Config", "Dataset", "RegimeSettings"]
