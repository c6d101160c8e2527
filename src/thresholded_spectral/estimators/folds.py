"""Shuffled folds that keep the copies of a row together, since a copy in training gives its label away."""

from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.estimators.kernels import Rows
from thresholded_spectral.estimators.sample import Split, row_keys

FEW_VALUES, MANY_VALUES = 20, 100


def copy_groups(rows: Rows, labels: Floats, used: Integers, precomputed: bool = False) -> Integers:
    """A number from 0 for each row in `used`, which copies share. `labels` has one column a target.

    Equal rows are not copies but independent replicates if x repeats by chance: it has few values,
    it fills a grid, or it often returns with another y. Holding all of them out would hide that x.
    """
    keys, label_keys = row_keys(rows, precomputed)[used], row_keys(labels)[used]
    _, groups, counts = np.unique(keys + 1j * label_keys, return_inverse=True, return_counts=True)
    if len(counts) == len(used):
        return groups
    values, firsts = np.unique(keys, return_index=True)
    noisy, factor = len(counts) >= 1.2 * len(values), np.gcd.reduce(counts)
    # Chance neither repeats a large table as a whole, nor a y that is otherwise always new.
    whole_table = len(counts) > MANY_VALUES and factor in (2, 3)
    fine_labels = noisy and len(np.unique(label_keys)) == len(counts) > max(FEW_VALUES, len(used) / 4)
    # More values still count as few if they return often, as random draws or the steps of a scale do.
    even = np.allclose(values, np.linspace(values[0], values[-1], len(values)), 0, 1e-6 * np.ptp(values))
    often = len(used) >= 3 * len(values) and (factor == 1 or even)
    few = len(values) <= (MANY_VALUES if often else FEW_VALUES)
    by_chance = noisy or few or _fills_grid(rows, used[firsts])
    return np.arange(len(used)) if by_chance and not (whole_table or fine_labels) else groups


def shuffled_splits(used: Integers, groups: Integers, count: int, seed: Any) -> list[Split]:
    """`count` folds of the rows `used`, none of which divides a group unless there are too few."""
    if len(used) < count:
        remedy = "Use fewer folds, or ThresholdedSpectralRegressor."
        raise ValueError(f"{count} folds need as many rows, but n_samples={len(used)}. {remedy}")
    groups = groups if groups.max() + 1 >= count else np.arange(len(used))
    splitter = GroupKFold(count, shuffle=True, random_state=seed)
    return [(used[train], used[test]) for train, test in splitter.split(used, groups=groups)]


def _fills_grid(rows: Rows, distinct: Integers) -> bool:
    """Whether these rows take a tenth of the combinations of their columns' values, by random pairs."""
    places = np.random.default_rng(0).integers([0, 1], len(distinct), size=(1000, 2)).cumsum(axis=1)
    left, right = distinct[places.T % len(distinct)]
    agreement = 1 - np.asarray((rows[left] != rows[right]).sum(axis=0)) / len(left)
    return bool(agreement.prod() * len(distinct) >= 0.1)
