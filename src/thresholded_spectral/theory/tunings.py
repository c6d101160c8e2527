"""A tuning is one object: how it chooses λ and γ, and what it claims. These are the built-in ones."""

import math
from abc import ABC, abstractmethod
from functools import cached_property, partial

from thresholded_spectral.config.tuning_names import CALIBRATED, PAPER, SHARP, UNTHRESHOLDED
from thresholded_spectral.method.filters import Filter
from thresholded_spectral.method.parameters import FitParameters
from thresholded_spectral.theory.calibration import CALIBRATION_SIZES, least_log_constant
from thresholded_spectral.theory.reasons import Reason
from thresholded_spectral.theory.theorems import Theorem, bounded_exp, paper_constant
from thresholded_spectral.theory.worst_case import hardest_target


class Tuning(ABC):
    """Unless it says otherwise, it has the theorem's λ and claims, at the sizes that the theorem covers."""

    name: str
    shrinkage = "soft"
    follows_theorem = True
    claims_sparsity = True
    # Its sparsity is claimed from this size on, and for every target or only for the regime's own.
    sparse_from = 0.0
    knows_target = False

    def __init__(self, theorem: Theorem) -> None:
        self.theorem, self.regime = theorem, theorem.regime

    @property
    def theta(self) -> float:
        """The claimed power of 1/m in the error."""
        return self.theorem.theta

    @property
    def claims_rate(self) -> bool:
        return not math.isnan(self.theta)

    def regularization(self, size: float) -> float:
        return self.theorem.regularization(size)

    @abstractmethod
    def threshold(self, size: float) -> float:
        """The threshold γ."""

    def bound_shape(self, size: float) -> float:
        """The claimed bound on the error, up to a constant."""
        return self.theorem.bound_shape(size)

    def sparsity_bound(self, size: float) -> int | None:
        return self.theorem.sparsity_bound(size)

    def covers(self, size: float) -> bool:
        """Whether the regime's X has enough eigenvalues for it at this size."""
        return self.theorem.covers(size)

    def is_defined(self, size: float) -> bool:
        """Whether its formulas have values at this size, which may lie far beyond X."""
        return True

    def floor_refutes(self, spectral_filter: Filter) -> bool:
        """Whether the counterexample's floor, which holds for every sample, outlasts the claimed bound."""
        return self.theorem.saturates(spectral_filter)

    def failures(self) -> list[Reason]:
        """How it leaves the theorem's hypotheses."""
        return []

    def parameters(self, spectral_filter: Filter, size: float) -> FitParameters:
        return FitParameters(spectral_filter, self.regularization(size), self.threshold(size), self.shrinkage)


class ScaledTuning(Tuning):
    """The theorem's γ with some constant in place of C₀."""

    @cached_property
    @abstractmethod
    def log_constant(self) -> float: ...

    def threshold(self, size: float) -> float:
        return bounded_exp(self.log_constant + self.theorem.log_threshold_shape(size))

    def failures(self) -> list[Reason]:
        """The calibrated constant and larger ones count: they keep the schedule, and a sparse fit."""
        if self.log_constant >= Paper(self.theorem).log_constant:
            return []
        if not self.knows_target and self.log_constant < Calibrated(self.theorem).log_constant:
            return [Reason.SMALL_CONSTANT]
        return [Reason.SMALL_SIZES] if self.regime.settings.sizes[0] < CALIBRATION_SIZES[0] else []


class Paper(ScaledTuning):
    """The theorem as it is stated, with the constant of (24)."""

    name = PAPER

    @cached_property
    def log_constant(self) -> float:
        # |f_ρ| ≤ κR = 1, so M counts only under loud noise. Otherwise a preview needs no eigenfunctions.
        r, regime = self.theorem.r, self.regime
        is_quiet = paper_constant(1 + regime.noise_bound, r) == paper_constant(0, r)
        return math.log(paper_constant(0 if is_quiet else regime.label_bound, r))


class Calibrated(ScaledTuning):
    """An oracle: the least constant that keeps the regime's own target sparse."""

    name = CALIBRATED
    knows_target = True

    @cached_property
    def log_constant(self) -> float:
        theorem, regime = self.theorem, self.regime
        return least_log_constant(
            theorem, theorem.log_threshold_shape, lambda _: regime.target, regime.target_norm
        )


class Constant(ScaledTuning):
    """The user's own C₀, which is also its name."""

    def __init__(self, theorem: Theorem, name: str) -> None:
        super().__init__(theorem)
        self.name = name

    @cached_property
    def log_constant(self) -> float:
        return math.log(float(self.name))


class Sharp(Tuning):
    """A stronger claim: no logarithm, and the least constant that keeps every target sparse."""

    name = SHARP
    sparse_from = CALIBRATION_SIZES[0]

    @cached_property
    def log_constant(self) -> float:
        hardest = partial(hardest_target, self.regime.eigenvalues, self.theorem.r)
        return least_log_constant(self.theorem, self.theorem.log_sharp_shape, hardest, self.regime.zero_error)

    def threshold(self, size: float) -> float:
        return bounded_exp(self.log_constant + self.theorem.log_sharp_shape(size))

    def bound_shape(self, size: float) -> float:
        return self.theorem.sharp_bound_shape(size)


class Unthresholded(Tuning):
    """The classical algorithm at the theorem's λ, for comparison. It claims nothing."""

    name = UNTHRESHOLDED
    claims_sparsity = False

    @property
    def theta(self) -> float:
        return math.nan

    def threshold(self, size: float) -> float:
        return 0.0

    def failures(self) -> list[Reason]:
        return [Reason.NO_THRESHOLD]


BUILT_IN: dict[str, type[Tuning]] = {kind.name: kind for kind in (Paper, Sharp, Calibrated, Unthresholded)}
