"""A tuning whose λ, γ and claims are the user's formulas."""

import math
from functools import cached_property

import numpy as np

from thresholded_spectral.arrays import MAX_MAGNITUDE, exact_ceiling
from thresholded_spectral.config.tunings import Claim
from thresholded_spectral.errors import InputError
from thresholded_spectral.method.filters import Filter
from thresholded_spectral.model.formula import evaluate, regime_names
from thresholded_spectral.theory.far_curve import FAR_SIZES
from thresholded_spectral.theory.theorems import Theorem, bounded_exp
from thresholded_spectral.theory.tunings import Tuning

KEYS = ("regularization", "threshold", "rate", "sparsity")


class OwnClaim(Tuning):
    follows_theorem = False

    def __init__(self, theorem: Theorem, claim: Claim) -> None:
        super().__init__(theorem)
        self.claim, self.name, self.shrinkage = claim, claim.name, claim.shrinkage
        self.claims_sparsity = claim.sparsity is not None
        settings, decay = self.regime.settings, self.regime.decay
        self._names = regime_names(settings) | {
            key: getattr(settings, key) for key in ("noise", "points", "delta")
        }
        if settings.decay != "general":
            self._names |= {"d1": bounded_exp(decay.log_lower), "d2": bounded_exp(decay.log_upper)}
        self._known: dict[float, dict[str, float]] = {}
        for size in settings.sizes:
            self._values(size)

    @cached_property
    def theta(self) -> float:
        """The claimed bound's slope over the six decades up to the largest size, logarithms and all."""
        sizes = list(filter(self.covers, self.regime.settings.sizes))
        top = [float(size) for size in sizes if size * 10**6 >= sizes[-1]]
        if self.claim.rate is None or len(top) < 2:
            return math.nan
        return -float(np.polyfit(np.log(top), np.log([self.bound_shape(size) for size in top]), 1)[0])

    @property
    def claims_rate(self) -> bool:
        return self.claim.rate is not None

    def regularization(self, size: float) -> float:
        return self._values(size)["regularization"]

    def threshold(self, size: float) -> float:
        return self._values(size)["threshold"]

    def bound_shape(self, size: float) -> float:
        return self._values(size).get("rate", math.nan)

    def sparsity_bound(self, size: float) -> int | None:
        return int(exact_ceiling(self._values(size)["sparsity"])) if self.claims_sparsity else None

    def covers(self, size: float) -> bool:
        logs = self.regime.log_eigenvalues
        return math.log(self.regularization(size)) >= logs[-1] and (self.sparsity_bound(size) or 0) < len(
            logs
        )

    def is_defined(self, size: float) -> bool:
        try:
            self._values(size)
        except InputError:
            return False
        return True

    def floor_refutes(self, spectral_filter: Filter) -> bool:
        """With noise there is a second floor: no estimator finds even one coefficient faster than m^−½."""
        ends, residual = FAR_SIZES[[0, -1]].tolist(), spectral_filter.residual
        if not all(map(self.is_defined, ends)):
            return False
        floors = [[self.regime.settings.noise / math.sqrt(size) for size in ends]]
        if residual:
            floors.append(
                [residual(self.regime.eigenvalues[:1], self.regularization(size))[0] for size in ends]
            )
        near, far = (np.array(floors) / [self.bound_shape(size) for size in ends]).T
        return bool((far > 1.001 * near).any())

    def _values(self, size: float) -> dict[str, float]:
        if size not in self._known:
            names, values = {"m": float(size), **self._names}, {}
            for key in (key for key in KEYS if getattr(self.claim, key) is not None):
                values[key] = self._value(key, names)
                names["regularization"] = values["regularization"]
            self._known[size] = values
        return self._known[size]

    def _value(self, key: str, names: dict[str, float]) -> float:
        where = (
            f"regime {self.regime.settings.name!r}, tuning {self.name!r}, key {key!r}, at m = {names['m']:g}"
        )
        try:
            value = evaluate(getattr(self.claim, key), names).item()
        except ValueError as error:
            raise InputError(f"{where}: {error}") from None
        may_be_zero = key in ("threshold", "sparsity")
        if not (MAX_MAGNITUDE**-2 <= value <= MAX_MAGNITUDE or (may_be_zero and value == 0)):
            allowed = (
                f"{'0, or ' * may_be_zero}a positive number from {MAX_MAGNITUDE**-2:g} to {MAX_MAGNITUDE:g}"
            )
            raise InputError(f"{where}: It gives {value:g}. Make it {allowed}, at every size.")
        return value
