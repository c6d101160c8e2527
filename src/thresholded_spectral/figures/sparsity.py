"""The support and the last non-zero index against m, for each theorem."""

from __future__ import annotations

from typing import TYPE_CHECKING

from thresholded_spectral.figures.base.panels import (
    CLAIMED,
    SIZE_LABEL,
    first_filter,
    regime_panels,
    theorem_sheets,
    tuning_style,
)
from thresholded_spectral.figures.base.sheet import Figure, Sheet, Tables

if TYPE_CHECKING:
    from thresholded_spectral.figures.base.canvas import Canvas


def draw(canvas: Canvas, sheet: Sheet, tables: Tables) -> None:
    canvas.heading(f"Theorem {sheet.subject}: sparsity")
    for axes, name, rows in regime_panels(canvas, sheet, tables["curves"], SIZE_LABEL, "index, or count"):
        rows = first_filter(rows)
        style = canvas.filter_style(rows["filter"].iloc[0])
        for tuning, curve in rows.groupby("tuning", sort=False):
            axes.plot(curve["m"], curve["nonzero_mean"], color=style["color"], linestyle=":")
            axes.plot(
                curve["m"],
                curve["last_index_max"],
                color=style["color"],
                **tuning_style(tuning, tables["curves"]),
            )
        bound = rows.drop_duplicates("m").sort_values("m")
        axes.plot(bound["m"], bound["sparsity_bound"], **CLAIMED)
        canvas.title(axes, name, style["label"])
        canvas.logarithmic(axes, y=False)
        # Theorem 1.7's bound is linear in log m.
        canvas.counts(axes, linear=sheet.subject == "1.7")
    canvas.key("markers: greatest last index", linestyle="none")
    canvas.key("mean support", color="0.4", linestyle=":")
    canvas.key("bound $p(m)$", **CLAIMED)


FIGURE = Figure(
    title="Sparsity",
    caption="The last non-zero index, at its largest over the repetitions (markers), and the mean number of "
    "non-zero coefficients (dotted), under the bound p(m) (dashed). The theorem lets a share δ of the "
    "repetitions pass the bound. The calibrated constant is chosen to respect it.",
    tables=("curves",),
    sheets=theorem_sheets("sparsity"),
    draw=draw,
)
