"""Samples of any size, drawn exactly as each point's count and sum of noise."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from thresholded_spectral.arrays import Floats, Integers
from thresholded_spectral.config.regimes import RegimeSettings

# NumPy's binomial has wrong tails near a mean of 10^18. Drawing on finer cells and pooling them is the
# same law, and keeps every mean under 10^18 / 4096.
MIN_CELLS = 4096


@dataclass(frozen=True)
class Source:
    """All of a regime's settings that its draws depend on."""

    seed: int
    points: int
    noise_kind: str


def generator(seed: int, points: int, size: int, repetition: int) -> np.random.Generator:
    # Each entry of the key fits one 32-bit word, so no two keys run together.
    key = (points, size >> 32, size & 0xFFFFFFFF, repetition)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


def draw(settings: Source | RegimeSettings, size: int, repetitions: Iterable[int]) -> Floats:
    """Counts n_q and sums s_q of unit noise, with shape (repetitions, 2, points).

    They depend on the seed, Q, m, the repetition and the kind of noise, and on nothing else.
    """
    points = settings.points
    cells = points * -(-MIN_CELLS // points)
    # Differences of floats in [1, 2] are exact, so NumPy's running remainder gathers no rounding error.
    chances = np.diff(np.linspace(1, 2, cells + 1))
    repetitions = list(repetitions)
    draws = np.empty((len(repetitions), 2, points))
    for row, repetition in zip(draws, repetitions, strict=True):
        random = generator(settings.seed, points, size, repetition)
        counts = random.multinomial(size, chances)
        if settings.noise_kind == "gaussian":
            sums = np.sqrt(counts) * random.standard_normal(cells)
        else:
            sums = (2 * random.binomial(counts, 0.5) - counts).astype(float)
        row[0], row[1] = counts.reshape(points, -1).sum(axis=1), sums.reshape(points, -1).sum(axis=1)
    return draws


def ordinary_draw(
    settings: RegimeSettings, size: int, random: np.random.Generator
) -> tuple[Integers, Floats]:
    """A sample written out: each pair's place in X, and its unit noise."""
    places = random.integers(settings.points, size=size)
    is_gaussian = settings.noise_kind == "gaussian"
    return places, random.standard_normal(size) if is_gaussian else random.choice([-1.0, 1.0], size)
