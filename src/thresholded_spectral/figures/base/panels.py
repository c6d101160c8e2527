"""Sheets and styles for figures with one panel a regime."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from thresholded_spectral.figures.base.sheet import Sheet, paginate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from thresholded_spectral.config.request import Request
    from thresholded_spectral.figures.base.canvas import Canvas

SIZE_LABEL = "sample size $m$"
ERROR_LABEL = r"error $\|f_\mathbf{z} - f_\rho\|_\rho$"
# Claimed, predicted and measured lines differ without colour: dashed, solid, and markers.
CLAIMED: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 0.8}
SHADE: dict[str, Any] = {"color": "0.9", "linewidth": 0, "zorder": 0}
NAMED_TUNINGS: dict[str, dict[str, Any]] = {
    "paper": {"marker": "s", "markerfacecolor": "white", "label": "paper's $C_0$"},
    "calibrated": {"marker": "o", "label": "calibrated $C_0$"},
    "unthresholded": {"marker": "x", "label": "unthresholded"},
}


def tuning_style(tuning: str, table: DataFrame) -> dict[str, Any]:
    """Markers, since colours belong to filters. Numeric tunings take theirs by their order in `table`."""
    numbers = [each for each in table["tuning"].unique() if each not in NAMED_TUNINGS]
    own = NAMED_TUNINGS.get(tuning) or {
        "marker": "^vDP<>*"[numbers.index(tuning) % 7],
        "label": f"$C_0$ = {tuning}",
    }
    return {"linestyle": "none", "markeredgewidth": 0.7, **own}


def theorem_sheets(stem: str) -> Callable[[Request], list[Sheet]]:
    def sheets(request: Request) -> list[Sheet]:
        names: dict[str, list[str]] = {}
        for regime in request.regimes:
            names.setdefault(regime.theorem, []).append(regime.name)
        return [
            sheet for key in sorted(names) for sheet in paginate(f"{stem}-theorem-{key}", names[key], key)
        ]

    return sheets


def audit_sheet(stem: str) -> Callable[[Request], list[Sheet]]:
    return lambda request: [Sheet(stem, tuple(regime.name for regime in request.audit))]


def where(table: DataFrame, **values: Any) -> DataFrame:
    for column, value in values.items():
        table = table[table[column] == value]
    return table


def regime_panels(
    canvas: Canvas, sheet: Sheet, table: DataFrame, x_label: str, y_label: str, **shape: Any
) -> Iterator[tuple[Axes, str, DataFrame]]:
    """Each of the sheet's regimes, with titled and labelled axes and its rows of `table`."""
    for axes, name in zip(canvas.panels(len(sheet.panels), **shape), sheet.panels, strict=True):
        canvas.title(axes, name)
        axes.set(xlabel=x_label, ylabel=y_label * canvas.begins_row(axes))
        yield axes, name, where(table, regime=name)


def first_filter(rows: DataFrame) -> DataFrame:
    """Filters often coincide, so a panel shows one."""
    return where(rows, filter=rows["filter"].iloc[0])
