"""Error against m, for each theorem."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from thresholded_spectral.figures.base.panels import (
    CLAIMED,
    ERROR_LABEL,
    SIZE_LABEL,
    first_filter,
    regime_panels,
    theorem_sheets,
    tuning_style,
    where,
)
from thresholded_spectral.figures.base.sheet import Figure, Sheet, Tables

if TYPE_CHECKING:
    from thresholded_spectral.figures.base.canvas import Canvas


def draw(canvas: Canvas, sheet: Sheet, tables: Tables) -> None:
    canvas.heading(f"Theorem {sheet.subject}: convergence")
    anchored = False
    for axes, name, rows in regime_panels(canvas, sheet, tables["curves"], SIZE_LABEL, ERROR_LABEL):
        rows = first_filter(rows)
        style = canvas.filter_style(rows["filter"].iloc[0])
        rates = where(tables["rates"], regime=name, filter=rows["filter"].iloc[0])
        for rate in rates.itertuples():
            curve = where(rows, tuning=rate.tuning)
            sizes, colour = curve["m"], style["color"]
            axes.fill_between(
                sizes, curve["error_quantile_low"], curve["error_quantile"], color=colour, alpha=0.25, lw=0
            )
            axes.plot(sizes, curve["error_predicted"], color=colour, linewidth=0.7)
            axes.plot(sizes, curve["error_rms"], color=colour, **tuning_style(rate.tuning, tables["curves"]))
            if rate.theta > 0 and not math.isnan(rate.exponent):
                tested = curve[sizes >= rate.window_from]
                axes.plot(tested["m"], tested["bound_shape"] * tested["ratio"].iloc[0], **CLAIMED)
                anchored = True
        theta = rates["theta"].max()
        canvas.title(axes, name, style["label"] + (f", θ = {theta:.3f}" if theta > 0 else ""))
        canvas.logarithmic(axes)
    canvas.key("δ to 1 − δ quantiles", color="0.8", linewidth=5)
    canvas.key("predicted (diagonal model)", color="0.4", linewidth=0.7)
    if anchored:
        canvas.key(r"bound $\log^k(6m/\delta)\,m^{-\theta}$, anchored", **CLAIMED)


FIGURE = Figure(
    title="Convergence",
    caption="Root mean square error (markers), with the band between its δ and 1 − δ quantiles, and the "
    "diagonal model's prediction (line). The bound's constant is unknown, so its shape (dashed) is anchored "
    "to the upper quantile at the first size of the window: only its slope has meaning.",
    tables=("curves", "rates"),
    sheets=theorem_sheets("convergence"),
    draw=draw,
)
