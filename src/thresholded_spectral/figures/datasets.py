"""Test error against support size on the user's data sets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from thresholded_spectral.figures.base.panels import CLAIMED, where
from thresholded_spectral.figures.base.sheet import Figure, Sheet, Tables, file_stem

if TYPE_CHECKING:
    from thresholded_spectral.figures.base.canvas import Canvas

CHOICE: dict[str, Any] = {
    "label": "sparsest within 1 standard error",
    "color": "black",
    "marker": "o",
    "markersize": 8,
    "markerfacecolor": "none",
    "linestyle": "none",
}


def draw(canvas: Canvas, sheet: Sheet, tables: Tables) -> None:
    rows = where(tables["datasets"], dataset=sheet.subject)
    ridge = where(rows, filter="kernel_ridge").iloc[0]
    level, error = ridge["test_rmse"], ridge["test_rmse_se"]
    paths = where(rows, selection="path")
    # The first model is the mean. An unregularized fit can be far worse, and would flatten the rest.
    low, high = min(rows["test_rmse"].min(), level - error), max(paths["test_rmse"].iloc[0], level + error)
    filters = paths["filter"].unique()
    for axes, name in zip(canvas.panels(len(filters)), filters, strict=True):
        style = canvas.filter_style(name)
        canvas.title(axes, style.pop("label"))
        axes.axhspan(level - error, level + error, color="0.9", linewidth=0)
        axes.axhline(level, label="kernel ridge, ± 1 standard error", **CLAIMED)
        for selection, line in (("path", style), ("sparsest", CHOICE)):
            models = where(rows, filter=name, selection=selection)
            axes.plot(models["nonzero_mean"], models["test_rmse"], **line)
        axes.set_xscale("symlog", linthresh=1, linscale=0.4)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set(
            xlabel="non-zero coefficients",
            ylabel="test RMSE",
            xlim=(-0.3, 1.4 * max(rows["nonzero_mean"].max(), 1)),
            ylim=(low - 0.08 * (high - low), high + 0.08 * (high - low)),
        )
    canvas.heading(f"{sheet.subject} ({ridge['rows']:,} rows, dimension {ridge['features']:,})")


FIGURE = Figure(
    title="Test error against support size",
    caption=(
        "Each point is one threshold γ, averaged over five test folds. The scaling, the Gaussian kernel's "
        "width and λ are chosen on the training folds alone, as is the ringed model. Where a curve meets "
        "kernel ridge, further empirical features add nothing. Errors far above the first are cut off."
    ),
    tables=("datasets",),
    sheets=lambda request: [
        Sheet(f"datasets-{file_stem(entry.name)}", subject=entry.name) for entry in request.datasets
    ],
    draw=draw,
    target="datasets",
)
