"""The eigenvalue decay of the user's data sets, beside the two decays that the theorems assume."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from thresholded_spectral.figures.base.panels import where
from thresholded_spectral.figures.base.sheet import Figure, Sheet, Tables, paginate

if TYPE_CHECKING:
    from pandas import Series

    from thresholded_spectral.figures.base.canvas import Canvas

DOTS: dict[str, Any] = {"marker": "o", "markersize": 2.5, "markeredgewidth": 0, "linestyle": "none"}
FITS: dict[str, dict[str, Any]] = {
    "polynomial_fit": {"label": r"fit of $i^{-\alpha}$", "linestyle": "--"},
    "exponential_fit": {"label": r"fit of $\beta^{-i}$", "linestyle": ":", "linewidth": 1.4},
}


def draw(canvas: Canvas, sheet: Sheet, tables: Tables) -> None:
    for axes, name in zip(canvas.panels(len(sheet.panels), aspect=1.05), sheet.panels, strict=True):
        rows = where(tables["dataset_spectra"], dataset=name)
        fitted = rows[rows["in_fit"]]
        axes.plot(rows["index"], rows["eigenvalue"], color="0.8", label="eigenvalues outside the fit", **DOTS)
        axes.plot(fitted["index"], fitted["eigenvalue"], color=canvas.accent, label="inside the fit", **DOTS)
        for column, style in FITS.items():
            axes.plot(fitted["index"], fitted[column], color="black", **style)
        canvas.logarithmic(axes)
        axes.set(xlabel="index $i$", ylabel=r"eigenvalue $\lambda_i^{\mathbf{x}}$")
        canvas.title(axes, name, *_reading(rows.iloc[0]))


def _reading(fit: Series) -> list[str]:
    if fit["closer_decay"] == "undetermined":
        return ["too few eigenvalues to fit"]
    if fit["closer_decay"] == "exponential":
        verdict = "closer to Theorem 1.7"
    else:
        verdict = "closer to Theorem 1.5" if fit["alpha"] > 1 else "α ≤ 1: neither theorem"
    return [
        f"α = {fit['alpha']:.2f} (R² = {fit['polynomial_r2']:.3f})",
        f"β = {fit['beta']:.3f} (R² = {fit['exponential_r2']:.3f})",
        verdict,
    ]


FIGURE = Figure(
    title="Eigenvalue decay of the data",
    caption=(
        "Eigenvalues of the empirical operator at the chosen kernel width, with least-squares fits of their "
        "logarithms. Theorem 1.5 assumes polynomial decay and Theorem 1.7 exponential decay. The fits "
        "describe this sample's range of eigenvalues; they do not establish either assumption."
    ),
    tables=("dataset_spectra",),
    sheets=lambda request: paginate("dataset_spectra", {each.name: each.name for each in request.datasets}),
    draw=draw,
    target="datasets",
)
