"""The worst error against m, beside the claimed bound, for each theorem."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from thresholded_spectral.figures.base.panels import (
    CLAIMED,
    ERROR_LABEL,
    FAINT,
    SIZE_LABEL,
    first_filter,
    regime_panels,
    theorem_sheets,
    tuning_style,
    where,
)
from thresholded_spectral.figures.base.sheet import Figure, Sheet, Tables
from thresholded_spectral.theory.reasons import OWN_CLAIM, Reason

if TYPE_CHECKING:
    from thresholded_spectral.figures.base.canvas import Canvas


def draw(canvas: Canvas, sheet: Sheet, tables: Tables) -> None:
    canvas.heading(f"Theorem {sheet.subject}: the error on the worst target, against the claimed slope")
    for axes, name, rows in regime_panels(canvas, sheet, tables["curves"], SIZE_LABEL, ERROR_LABEL):
        rows = first_filter(rows)
        rates = where(tables["rates"], regime=name, filter=rows["filter"].iloc[0])
        notes = []
        for rate in rates.itertuples():
            curve, style = where(rows, tuning=rate.tuning), tuning_style(rate.tuning, tables["curves"])
            axes.plot(curve["m"], curve["error_rms"], color=style["color"], **FAINT)
            axes.plot(curve["m"], curve["worst_error_predicted"], color=style["color"], linewidth=0.7)
            axes.plot(curve["m"], curve["worst_error_rms"], **style)
            if math.isnan(rate.worst_exponent) or Reason.SHORT_WINDOW.code in rate.reason_codes.split():
                continue
            is_plain = rate.hypotheses != OWN_CLAIM and math.isclose(rate.bound_exponent, rate.theta)
            against = "" if is_plain or math.isnan(rate.bound_exponent) else f" vs {rate.bound_exponent:.3f}"
            notes.append((f"{rate.tuning}: {rate.worst_exponent:.3f}{against}", style["color"]))
            if not math.isnan(rate.bound_exponent):
                tested = curve[curve["m"] >= rate.worst_window_from]
                anchor = (tested["worst_error_rms"] / tested["bound_shape"]).iloc[0]
                axes.plot(tested["m"], anchor * tested["bound_shape"], label="claimed slope", **CLAIMED)
        theta = rates["theta"][rates["hypotheses"] != OWN_CLAIM].max()
        canvas.logarithmic(axes)
        canvas.notes(
            axes, [*notes, *([] if math.isnan(theta) else [(f"θ = {theta:.3f}", "black")])], "lower left"
        )
    shown = tables["rates"][tables["rates"]["regime"].isin(sheet.panels)].drop_duplicates("regime")
    canvas.filter_key(shown["filter"], "markers: the worst target")
    canvas.key("predicted", color="0.3", linewidth=0.7)
    canvas.key("own target", color="0.3", **FAINT)


FIGURE = Figure(
    title="Convergence",
    caption="The root mean square error on the least favourable target, measured (markers) and predicted by "
    "the diagonal model (thin line), with its measured exponent and the claimed θ. The claimed bound "
    "(dashed) is anchored at the first size of the window, so only its slope has meaning: the claim holds "
    "if the markers fall as fast. Where a logarithm flattens the bound, its own slope follows “vs”. The "
    "faint line is the error on the regime's own target.",
    tables=("curves", "rates"),
    sheets=theorem_sheets("convergence"),
    draw=draw,
)
