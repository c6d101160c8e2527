"""Empirical features: the eigenfunctions φ_i^x of the operator L_K^x in (4)."""

from typing import NamedTuple

import numpy as np

from thresholded_spectral.arrays import Floats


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
    rank = np.count_nonzero(eigenvalues > 16 * np.finfo(float).eps * eigenvalues[0])
    eigenvalues, vectors = eigenvalues[:rank], vectors[:, :rank]
    scales = np.sqrt(eigenvalues)
    return GramFeatures(eigenvalues, scales * ((roots * labels) @ vectors), roots[:, None] * vectors / scales)
