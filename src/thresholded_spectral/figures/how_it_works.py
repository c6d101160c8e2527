"""One small sample, its fits, and its coefficients against the threshold."""

from __future__ import annotations

from typing import TYPE_CHECKING

from thresholded_spectral.figures.base.panels import (
    CLAIMED,
    where,
)
from thresholded_spectral.figures.base.sheet import Figure, Sheet, Tables

if TYPE_CHECKING:
    from thresholded_spectral.figures.base.canvas import Canvas


def draw(canvas: Canvas, sheet: Sheet, tables: Tables) -> None:
    fits, features = tables["example_fits"], tables["example_coefficients"]
    first = features.iloc[0]
    canvas.heading(f"How it works: {first['regime']}, m = {first['m']}")
    left, right = canvas.panels(2, aspect=0.75, wide=True)

    sample, target = where(fits, curve="sample"), where(fits, curve="target")
    left.plot(sample["x"], sample["y"], ".", color="0.7", markersize=2, label="sample")
    left.plot(target["x"], target["y"], color="black", linewidth=1.4, label=r"$f_\rho$")
    for name, curve in where(fits, tuning="calibrated").groupby("filter", sort=False):
        left.plot(curve["x"], curve["y"], markevery=len(curve) // 5 + 1, **canvas.filter_style(name))
    for name, curve in list(where(fits, tuning="unthresholded").groupby("filter", sort=False))[:1]:
        style = canvas.filter_style(name)
        left.plot(curve["x"], curve["y"], ":", color=style["color"], label=f"{style['label']}, unthresholded")
    left.set(xlabel="$x$", ylabel="$y$")
    canvas.title(left, "Fits with the calibrated threshold")

    sizes = features["projection"].abs()
    kept = sizes > first["threshold_calibrated"] / 2
    right.plot(features["index"][kept], sizes[kept], "o", color="black", label="kept")
    right.plot(features["index"][~kept], sizes[~kept], "o", color="0.4", markerfacecolor="white", label="cut")
    right.axhline(
        first["threshold_calibrated"] / 2, color="black", linewidth=0.8, label=r"$\gamma/2$, calibrated"
    )
    right.axhline(
        first["threshold_paper"] / 2, color="black", linewidth=0.8, ls="-.", label=r"$\gamma/2$, paper's"
    )
    right.axvline(first["sparsity_bound"] + 0.5, label="bound $p(m)$", **CLAIMED)
    right.set(
        xlabel="empirical feature $i$", ylabel=r"$|\langle f_\rho^\mathbf{z}, \phi_i^\mathbf{x}\rangle|$"
    )
    canvas.title(right, "Coefficients against the threshold")
    canvas.logarithmic(right, x=False)


FIGURE = Figure(
    title="How it works",
    caption="One sample from the first regime, with the regression function and each filter's fit. Bounded "
    "noise is ±σ, which puts the labels on two curves. The estimator projects the data on the empirical "
    "features, shrinks each projection by γ/2, drops those that reach zero, and filters the rest.",
    tables=("example_fits", "example_coefficients"),
    sheets=lambda request: [Sheet("how-it-works")],
    draw=draw,
)
