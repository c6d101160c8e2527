"""The estimator (6), with λ and γ chosen by cross-validation."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.estimators.base import SpectralRegressorBase, checked_values
from thresholded_spectral.estimators.sample import Sample
from thresholded_spectral.estimators.search import (
    Grid,
    choose,
    regularization_grid,
    search,
    shuffled_splits,
    threshold_grid,
)
from thresholded_spectral.estimators.spectrum import Tuning
from thresholded_spectral.method.filters import Filter, get_filter


@dataclass(repr=False, eq=False, kw_only=True)
class ThresholdedSpectralRegressorCV(SpectralRegressorBase):
    """`ThresholdedSpectralRegressor`, with each target's (λ, γ) chosen by K-fold cross-validation.

    A fold is decomposed once, whatever the size of the grid. The parameters and attributes that are not
    listed here are those of `ThresholdedSpectralRegressor`.

    Parameters
    ----------
    regularizations : int or array, default=25
        The values of λ, or how many to space from the mean of K(x, x) down to 1e-12 of it.
    thresholds : int or array, default=18
        The values of γ, or how many to space from one that leaves nothing down to 1e-8 of it, and then 0.
    cv : int, splitter or iterable of (train, test), optional
        A number gives shuffled folds, seeded by `random_state`. By default there are 10 up to 1,500 rows,
        where the choice is noisy and a fold is cheap, and 5 above.
    selection : {"best", "sparsest"}, default="best"
        The least mean error, or the fewest non-zero coefficients within one standard error of it.

    Attributes
    ----------
    regularization_, threshold_ : a number, or one a target
        The choice, with which the model is fitted to all rows.
    regularizations_, thresholds_ : ndarray
        The grid. With several targets, `thresholds_` and the paths have one more axis in front.
    mse_path_, n_nonzero_path_ : ndarray of shape (n_regularizations, n_thresholds, n_folds)
        Each fold's held-out mean squared error, and its number of non-zero coefficients.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = ThresholdedSpectralRegressorCV(selection="sparsest").fit(X, y)
    >>> print(model.mse_path_.shape, model.n_nonzero_ < 20)
    (25, 18, 10) True
    """

    regularizations: ArrayLike = 25
    thresholds: ArrayLike = 18
    cv: Any = None
    selection: Literal["best", "sparsest"] = "best"

    # It is the splitter that asks for groups, as with LassoCV.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": False}
    # Near ties on the grid make the choice more sensitive to a low rank than one fit is.
    _exact_rows: ClassVar[int] = 1500
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **SpectralRegressorBase._parameter_constraints,
        "regularizations": [Interval(Integral, 2, None, closed="left"), "array-like"],
        "thresholds": [Interval(Integral, 2, None, closed="left"), "array-like"],
        "cv": ["cv_object"],
        "selection": [StrOptions({"best", "sparsest"})],
    }

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Choose (λ, γ) and fit all rows. Weights count in the held-out errors too; `groups` go to `cv`."""
        sample = self._sample(X, y, sample_weight)
        spectral_filter = get_filter(self.filter)
        grid, splits = self._grid(sample, spectral_filter), self._splits(sample, y, groups)
        path, plan = search(self._plan(sample), splits, spectral_filter, grid)
        targets = range(len(sample.labels))
        rows, columns = np.transpose(
            [choose(path, target, self.selection == "sparsest") for target in targets]
        )
        tuning = Tuning(spectral_filter, grid.regularizations[rows], grid.thresholds[targets, columns])
        self._fit_tuning(plan, tuning)
        self.regularizations_: Floats = grid.regularizations
        self.thresholds_: Floats = self._by_target(grid.thresholds)
        self.mse_path_: Floats = self._by_target(path.errors)
        self.n_nonzero_path_: Integers = self._by_target(path.support_sizes)
        return self

    def get_metadata_routing(self) -> MetadataRouter:
        """Where scikit-learn's metadata routing sends `groups`: to `cv`, if that asks for them."""
        router = MetadataRouter(owner=type(self).__name__).add_self_request(self)
        return router.add(splitter=self.cv, method_mapping=MethodMapping().add(caller="fit", callee="split"))

    def _grid(self, sample: Sample, spectral_filter: Filter) -> Grid:
        if isinstance(self.regularizations, int | np.integer):
            regularizations = regularization_grid(sample, spectral_filter, int(self.regularizations))
        else:
            regularizations = checked_values(
                "regularizations", self.regularizations, zero_allowed=not spectral_filter.regularizes
            )
        if isinstance(self.thresholds, int | np.integer):
            return Grid(regularizations, threshold_grid(sample, int(self.thresholds)))
        thresholds = checked_values("thresholds", self.thresholds, zero_allowed=True)
        return Grid(regularizations, np.tile(thresholds, (len(sample.labels), 1)))

    def _splits(
        self, sample: Sample, y: ArrayLike, groups: ArrayLike | None
    ) -> list[tuple[Integers, Integers]]:
        if self.cv is None or isinstance(self.cv, Integral):
            if groups is not None:
                raise ValueError("groups need a splitter that uses them, such as cv=GroupKFold(5).")
            rows_used = np.count_nonzero(sample.weights)
            default = int(np.clip(rows_used, 2, 10)) if rows_used <= self._exact_rows else 5
            return shuffled_splits(sample, default if self.cv is None else int(self.cv), self.random_state)
        rows = np.arange(sample.size)
        splits = [
            (rows[train], rows[test]) for train, test in check_cv(self.cv).split(sample.rows, y, groups)
        ]
        if not splits or not all(sample.weights[part].any() for split in splits for part in split):
            raise ValueError("cv must give splits whose two parts each hold a row with a positive weight.")
        if self.selection == "sparsest" and len(splits) < 2:
            raise ValueError(
                "selection='sparsest' needs a standard error, so cv must give at least 2 splits."
            )
        return splits
