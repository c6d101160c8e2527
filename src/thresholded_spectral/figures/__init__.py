"""One module a figure. Each defines `FIGURE`, and the workflow and the report find it here."""

from importlib import import_module
from pkgutil import iter_modules

from thresholded_spectral.figures.base.sheet import Figure


def figure_names() -> list[str]:
    return [module.name for module in iter_modules(__path__) if not module.ispkg]


def get_figure(name: str) -> Figure:
    return import_module(f"{__name__}.{name}").FIGURE
