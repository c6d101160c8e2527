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
    distinct = used[np.unique(keys, return_index=True)[1]]
    noisy = len(counts) >= 1.2 * len(distinct)
    # Chance neither repeats a whole table, nor a y that is otherwise always new.
    whole_table = len(counts) > MANY_VALUES and np.gcd.reduce(counts) in (2, 3)
    fine_labels = noisy and len(np.unique(label_keys)) == len(counts) > max(FEW_VALUES, len(used) / 4)
    by_chance = noisy or len(distinct) <= FEW_VALUES or _fills_grid(rows, distinct)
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
