"""The test itself: the error's quantile over the bound's shape, for each filter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from thresholded_spectral.figures.base.panels import (
    SHADE,
    SIZE_LABEL,
    regime_panels,
    where,
)
from thresholded_spectral.figures.base.sheet import Figure, Sheet, Tables, paginate

if TYPE_CHECKING:
    from thresholded_spectral.config.request import Request
    from thresholded_spectral.figures.base.canvas import Canvas


def sheets(request: Request) -> list[Sheet]:
    names: dict[str, list[str]] = {}
    for regime in request.regimes:
        for tuning in regime.tunings:
            if regime.decay != "general" and tuning != "unthresholded":
                names.setdefault(tuning, []).append(regime.name)
    return [sheet for tuning, own in names.items() for sheet in paginate(f"ratio-{tuning}", own, tuning)]


def draw(canvas: Canvas, sheet: Sheet, tables: Tables) -> None:
    canvas.heading(f"The test, with tuning {sheet.subject}: the theorems say that this ratio stays bounded")
    curves, rates = (where(tables[name], tuning=sheet.subject) for name in ("curves", "rates"))
    y_label = r"error $\div\ L^k m^{-\theta}$"
    for axes, name, rows in regime_panels(canvas, sheet, curves, SIZE_LABEL, y_label, aspect=0.75):
        claimed = rows["ratio"].notna().any()
        for place, (filter_name, curve) in enumerate(rows.groupby("filter", sort=False)):
            # Hollow markers of falling size stay visible where filters coincide.
            size = max(2, 5 - 1.2 * place)
            style = canvas.filter_style(filter_name)
            axes.plot(
                curve["m"], curve["ratio"], markersize=size, markerfacecolor="none", mew=0.7, lw=0.7, **style
            )
        windows = where(rates, regime=name).dropna(subset="window_from")
        if len(windows):
            axes.axvspan(windows["window_from"].min() / 1.3, windows["window_to"].max() * 1.3, **SHADE)
        if not claimed:
            canvas.title(axes, name, "no θ is claimed")
            axes.set_yticks([])
        canvas.logarithmic(axes, x=claimed or len(windows) > 0, y=claimed)
    if rates["window_from"][rates["regime"].isin(sheet.panels)].notna().any():
        canvas.key("window", color=SHADE["color"], linewidth=6)


FIGURE = Figure(
    title="The test",
    caption="The 1 − δ quantile of the error, divided by the shape of the theorem's bound. The bound holds "
    "only if this ratio stays bounded, so a rise across the shaded window counts against it. Before the "
    "window it can also rise while the estimator is still zero.",
    tables=("curves", "rates"),
    sheets=sheets,
    draw=draw,
)
