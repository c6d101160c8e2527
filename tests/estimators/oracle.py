"""Equation (6) the slow, obvious way, sharing no code with the package."""

import math

import numpy as np
from scipy.spatial.distance import cdist

FILTER_NAMES = ["tikhonov", "iterated_tikhonov", "landweber", "gradient_flow", "cutoff", "inverse"]


def gaussian(left, right, gamma):
    return np.exp(-gamma * cdist(left.astype(float), right.astype(float), "sqeuclidean"))


def gain(name, t, regularization, kernel_bound):
    if name == "landweber":
        steps = np.arange(math.ceil(kernel_bound / regularization - 1e-9))
        return np.sum((1 - t / kernel_bound) ** steps) / kernel_bound
    return {
        "tikhonov": 1 / (t + regularization),
        "iterated_tikhonov": (t + 2 * regularization) / (t + regularization) ** 2,
        "gradient_flow": -math.expm1(-t / regularization) / t,
        "cutoff": (t >= regularization) / t,
        "inverse": 1 / t,
    }[name]


def direct_weights(gram, y, name, regularization, threshold):
    """The weights on K(x_k, ·), and the number of non-zero coefficients."""
    m, weights, count = len(y), np.zeros(len(y)), 0
    eigenvalues, vectors = np.linalg.eigh(gram / m)
    for t, vector in zip(eigenvalues, vectors.T, strict=True):
        projection = math.sqrt(max(t, 0) / m) * (vector @ y)
        if abs(projection) > threshold / 2 and t > 1e-15 * eigenvalues[-1]:
            shrunk = math.copysign(abs(projection) - threshold / 2, projection)
            coefficient = gain(name, t, regularization, max(1, gram.diagonal().max())) * shrunk
            weights += coefficient * vector / math.sqrt(m * t)
            count += coefficient != 0
    return weights, count


def smooth_problem(rows, features=3, seed=0):
    """Training rows, noisy labels and new rows."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features))
    y = 3 + np.sin(2 * X[:, 0]) + X[:, -1] ** 2 / 2 + 0.2 * random.normal(size=rows)
    return X, y, random.normal(size=(200, features))


def sine_problem(rows, noise, seed):
    """One standardised feature with y = sin 2x + noise, new rows, and the sine there."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 1))
    y, new = np.sin(2 * X[:, 0]) + noise * random.normal(size=rows), random.normal(size=(1000, 1))
    return (X - X.mean()) / X.std(), y, (new - X.mean()) / X.std(), np.sin(2 * new[:, 0])


def rms(values):
    return np.sqrt(np.mean(values**2))
