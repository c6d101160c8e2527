"""Empirical features of samples on the finite X. It sees the sample and the kernel, never the target."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.method.features import eigenpairs, gram_features
from thresholded_spectral.method.threshold import coefficients
from thresholded_spectral.model.eigensystem import Eigensystem
from thresholded_spectral.simulation.sampling import Samples
from thresholded_spectral.theory.schedule import Estimator

# Keeps least squares defined where a small sample leaves gaps in X.
JITTER = 1e-13


@dataclass(frozen=True)
class Features:
    """t_i and a_i, one sample a row. `expand` takes leading c_i to the leading coefficients on the e_j."""

    eigenvalues: Floats
    projections: Floats
    distinct_points: Integers
    expand: Callable[[Floats], Floats]

    def coefficients(self, estimator: Estimator) -> Floats:
        """The c_i of (6), up to the last that could be non-zero in any sample."""
        largest = np.maximum(self.projections.max(axis=0), -self.projections.min(axis=0))
        count = 1 + np.flatnonzero(largest > estimator.threshold / 2).max(initial=0)
        return coefficients(
            self.eigenvalues[:, :count],
            self.projections[:, :count],
            estimator.filter,
            estimator.regularization,
            estimator.threshold,
        )


def solve(system: Eigensystem, samples: Samples, block: int) -> Features:
    """The features, with a decomposition of about `block` × `block`."""
    if _gram_is_small(system, samples.size, block):
        return _from_gram(system, samples)
    return _from_block(system, samples, min(block, system.rank))


def is_exact(system: Eigensystem, size: int, block: int) -> bool:
    return block >= system.rank or _gram_is_small(system, size, block)


def empirical_operator(system: Eigensystem, moments: Floats) -> Floats:
    """The leading block of L_K^x in the basis √λ_j e_j: Λ^½ S Λ^½."""
    roots = system.roots[: moments.shape[-1]]
    return moments * np.outer(roots, roots)


def _gram_is_small(system: Eigensystem, size: int, block: int) -> bool:
    occupied = -system.points * math.expm1(-size / system.points)
    return size <= 2 * system.points and occupied <= min(2 * block, system.rank)


def _from_block(system: Eigensystem, samples: Samples, block: int) -> Features:
    """Decompose the leading block. Beyond it the operator is nearly diagonal, so √λ_j e_j is the feature."""
    roots = system.roots
    moments = system.moments(samples.weights, block)
    sums = system.analyse(samples.label_sums)
    leading, vectors = eigenpairs(empirical_operator(system, moments))
    leading_projections = np.vecmat(roots[:block] * sums[:, :block], vectors)
    if block < system.rank:
        # True features are orthogonal on the sample, so what the block explains must not reach the tail.
        fit: Floats = np.linalg.solve(moments + JITTER * np.eye(block), sums[:, :block, None])[..., 0].astype(
            float
        )
        sums = system.analyse(samples.label_sums - samples.weights * system.synthesise(fit))
    projections = roots * sums
    projections[:, :block] = leading_projections
    eigenvalues = np.tile(system.eigenvalues, (len(sums), 1))
    eigenvalues[:, :block] = leading
    # A sample has no more features than distinct points.
    distinct = np.count_nonzero(samples.weights, axis=1)
    for row, count in zip(projections, distinct, strict=True):
        row[count:] = 0

    def expand(weights: Floats) -> Floats:
        head = np.matvec(vectors[..., : weights.shape[1]], weights[:, :block])
        return roots[: max(block, weights.shape[1])] * np.hstack([head, weights[:, block:]])

    return Features(eigenvalues, projections, distinct, expand)


def _from_gram(system: Eigensystem, samples: Samples) -> Features:
    """Decompose the Gram matrix of the points that occur, weighted by their counts. This is exact."""
    occupied = [np.flatnonzero(weights) for weights in samples.weights]
    found = [
        gram_features(system.gram(places), sums[places] / weights[places], weights[places])
        for places, weights, sums in zip(occupied, samples.weights, samples.label_sums, strict=True)
    ]
    eigenvalues, projections = np.zeros((2, len(found), max(len(each.eigenvalues) for each in found)))
    for row, each in enumerate(found):
        eigenvalues[row, : len(each.eigenvalues)] = each.eigenvalues
        projections[row, : len(each.eigenvalues)] = each.projections

    def expand(weights: Floats) -> Floats:
        on_points = np.zeros_like(samples.weights)
        for row, (places, each) in enumerate(zip(occupied, found, strict=True)):
            on_points[row, places] = (
                each.expansions[:, : weights.shape[1]] @ weights[row, : len(each.eigenvalues)]
            )
        return system.eigenvalues * system.analyse(on_points)

    return Features(eigenvalues, projections, np.array(list(map(len, occupied))), expand)
