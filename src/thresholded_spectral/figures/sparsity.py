"""The last non-zero index against m, under the claimed bound p(m), for each theorem."""

from __future__ import annotations

from typing import TYPE_CHECKING

from thresholded_spectral.figures.base.panels import (
    CLAIMED,
    FAINT,
    SIZE_LABEL,
    first_filter,
    regime_panels,
    theorem_sheets,
    tuning_style,
    where,
)
from thresholded_spectral.figures.base.sheet import Figure, Sheet, Tables
from thresholded_spectral.theory.reasons import OWN_CLAIM

if TYPE_CHECKING:
    from thresholded_spectral.figures.base.canvas import Canvas


def draw(canvas: Canvas, sheet: Sheet, tables: Tables) -> None:
    canvas.heading(f"Theorem {sheet.subject}: the last non-zero index, under the claimed bound")
    # Theorem 1.7's bound is linear in log m, and has no exponent.
    is_linear = sheet.subject == "1.7"
    for axes, name, rows in regime_panels(canvas, sheet, tables["curves"], SIZE_LABEL, "last non-zero index"):
        rows = first_filter(rows)
        rates = where(tables["rates"], regime=name, filter=rows["filter"].iloc[0])
        notes = []
        for rate in rates.itertuples():
            curve, style = where(rows, tuning=rate.tuning), tuning_style(rate.tuning, tables["curves"])
            axes.plot(curve["m"], curve["last_index_quantile"], color=style["color"], **FAINT)
            axes.plot(curve["m"], curve["worst_last_index"], **style)
            is_own = rate.hypotheses == OWN_CLAIM
            colour = {"color": style["color"]} if is_own else {"label": "bound p(m)"}
            axes.plot(curve["m"], curve["sparsity_bound"], **CLAIMED | colour)
            top = curve.iloc[-1]
            if is_linear and top["sparsity_bound"] > 0:
                notes.append(
                    (
                        f"{rate.tuning}: {top['worst_last_index']} of {top['sparsity_bound']:.0f}",
                        style["color"],
                    )
                )
            elif rate.worst_support_exponent > 1e-9:
                own = (
                    f" vs {rate.support_exponent_bound:.3f}"
                    if is_own and rate.support_exponent_bound > 0
                    else ""
                )
                notes.append((f"{rate.tuning}: {rate.worst_support_exponent:.3f}{own}", style["color"]))
        claimed = rates["support_exponent_bound"][rates["hypotheses"] != OWN_CLAIM].max()
        canvas.logarithmic(axes, y=False)
        canvas.counts(axes, linear=is_linear)
        canvas.notes(
            axes, [*([(f"p(m): {claimed:.3f}", "black")] if claimed > 0 else []), *notes], "upper left"
        )
    shown = tables["rates"][tables["rates"]["regime"].isin(sheet.panels)].drop_duplicates("regime")
    canvas.filter_key(shown["filter"], "markers: the worst target")
    canvas.key("own target", color="0.3", **FAINT)


FIGURE = Figure(
    title="Sparsity",
    caption="The 1 − δ quantile of the last non-zero index, on the worst of the targets fitted (markers), "
    "under the claimed bound p(m) (dashed). The numbers are the powers of m at which they grow or, under "
    "exponential decay, the index and the bound at the largest size. The faint line is that quantile on the "
    "regime's own target. The sharp threshold is the least that holds at these sizes, so its markers may "
    "near the bound.",
    tables=("curves", "rates"),
    sheets=theorem_sheets("sparsity"),
    draw=draw,
)
