"""Empirical features: the eigenfunctions φ_i^x of the operator L_K^x in (4)."""

from typing import NamedTuple

import numpy as np

from thresholded_spectral.arrays import Floats

# What rounding does to an eigenvalue, as a share of the largest.
ROUNDING = 16 * float(np.finfo(float).eps)


class GramFeatures(NamedTuple):
    """φ_i^x = Σ_k expansions[k, i] K(x_k, ·), with eigenvalue t_i and projection a_i = ⟨f_ρ^z, φ_i^x⟩."""

    eigenvalues: Floats
    projections: Floats
    expansions: Floats


def eigenpairs(operator: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues, largest first, and eigenvectors in columns, of one symmetric matrix or a stack."""
    eigenvalues, vectors = np.linalg.eigh(operator)
    return eigenvalues[..., ::-1], np.ascontiguousarray(vectors[..., ::-1])


def gram_features(gram: Floats, labels: Floats, weights: Floats) -> GramFeatures:
    """The features of a sample whose points carry `weights` that sum to 1 (1/m each, if none repeats).

    Eigenvalues that rounding cannot tell from zero are left out.
    """
    roots = np.sqrt(weights)
    eigenvalues, vectors = eigenpairs(roots[:, None] * gram * roots)
    return features_above(ROUNDING * eigenvalues[0], eigenvalues, vectors, labels, roots)


def features_above(
    floor: float, eigenvalues: Floats, vectors: Floats, labels: Floats, roots: Floats
) -> GramFeatures:
    """The features whose eigenvalue exceeds `floor`, from eigenpairs of the Gram matrix scaled by `roots`."""
    rank = np.count_nonzero(eigenvalues > floor)
    eigenvalues, vectors = eigenvalues[:rank], vectors[:, :rank]
    scales = np.sqrt(eigenvalues)
    return GramFeatures(eigenvalues, scales * ((roots * labels) @ vectors), roots[:, None] * vectors / scales)
