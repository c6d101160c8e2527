"""Every figure. Each gets a rule of the workflow, and a place in both reports."""

from thresholded_spectral.figures import (
    constants,
    convergence,
    corrections,
    counterexample,
    dataset_spectra,
    datasets,
    exponents,
    gram,
    how_it_works,
    inequalities,
    limits,
    points,
    published,
    ratio,
    sparsity,
    thresholding,
)

FIGURES = {
    "convergence": convergence.FIGURE,
    "sparsity": sparsity.FIGURE,
    "ratio": ratio.FIGURE,
    "how_it_works": how_it_works.FIGURE,
    "points": points.FIGURE,
    "gram": gram.FIGURE,
    "thresholding": thresholding.FIGURE,
    "limits": limits.FIGURE,
    "inequalities": inequalities.FIGURE,
    "constants": constants.FIGURE,
    "exponents": exponents.FIGURE,
    "counterexample": counterexample.FIGURE,
    "corrections": corrections.FIGURE,
    "datasets": datasets.FIGURE,
    "dataset_spectra": dataset_spectra.FIGURE,
    "published": published.FIGURE,
}
