"""The learning curves of docs/python.md. Run it to renew docs/learning-curve.png and print their values."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV

from thresholded_spectral import Regime, ThresholdedSpectralRegressorCV, simulate
from thresholded_spectral.figures.base.canvas import Canvas

SIZES = (30, 100, 300, 1000, 2000)
REPETITIONS = 20


def learning_curves(sizes: Sequence[int], repetitions: int) -> pd.DataFrame:
    """The root mean square L² error of each method, with one row a size."""
    regime = Regime(decay="polynomial", alpha=2, r=1)
    rows = []
    for size in sizes:
        penalties = {"alpha": size * np.geomspace(1e-5, 1, 11)}
        models = {
            "our CV class": ThresholdedSpectralRegressorCV(kernel=regime.kernel, fit_intercept=False),
            "kernel ridge, by CV": GridSearchCV(
                KernelRidge(kernel=regime.kernel), penalties, scoring="neg_mean_squared_error"
            ),
        }
        for seed in range(repetitions):
            X, y = regime.sample(size, seed=seed)
            rows.append(
                {"m": size} | {name: regime.error(each.fit(X, y).predict) for name, each in models.items()}
            )
    curves = pd.DataFrame(rows).groupby("m").agg(lambda errors: np.sqrt(np.mean(errors**2)))
    sharp = simulate(regime, sizes=sizes, filters="landweber", tunings="sharp").curves
    return curves.assign(**{"sharp, Landweber": sharp.set_index("m")["error_rms"]})


if __name__ == "__main__":
    table = learning_curves(SIZES, REPETITIONS)
    print(table.round(4))
    canvas = Canvas(4.5)
    (axes,) = canvas.panels(1, aspect=0.6)
    for name, style in zip(table, ("o-", "^-", "s--"), strict=True):
        axes.plot(table.index, table[name], style, label=name)
    axes.set(xlabel="sample size m", ylabel="L² error")
    canvas.logarithmic(axes)
    canvas.save([Path(__file__).with_name("learning-curve.png")])
