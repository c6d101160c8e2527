"""What a regime runs: each filter and tuning, its sizes, and what the diagonal model predicts for it."""

from functools import cached_property
from typing import NamedTuple

from thresholded_spectral.arrays import Floats
from thresholded_spectral.config.tuning_names import SHARP
from thresholded_spectral.config.tunings import Claim
from thresholded_spectral.method.filters import Filter, get_filter
from thresholded_spectral.method.parameters import FitParameters
from thresholded_spectral.model.regime import RegimeModel
from thresholded_spectral.theory.calibration import CALIBRATION_SIZES
from thresholded_spectral.theory.diagonal import DiagonalModel
from thresholded_spectral.theory.far_curve import FarCurve, far_curves
from thresholded_spectral.theory.own_claim import OwnClaim
from thresholded_spectral.theory.theorems import theorem_for
from thresholded_spectral.theory.tunings import BUILT_IN, Constant, Tuning
from thresholded_spectral.theory.worst_case import TargetSearch, WorstCase, least_price

# Without a threshold, float64 resolves neither λ/λ_1 nor the error under this.
RESOLUTION = 1e-12
# The run that the controls plant their false claims on, and the share of its γ that must be too small.
CONTROL_RUN = ("landweber", SHARP)
CONTROL_SHARE = 0.25


class Run(NamedTuple):
    """One filter and one tuning."""

    filter: Filter
    tuning: Tuning

    @property
    def key(self) -> tuple[str, str]:
        return self.filter.name, self.tuning.name

    def parameters(self, size: float) -> FitParameters:
        return self.tuning.parameters(self.filter, size)


class Schedule:
    def __init__(self, regime: RegimeModel) -> None:
        self.regime, self.settings, self.theorem = regime, regime.settings, theorem_for(regime)
        self._tunings: dict[str | Claim, Tuning] = {}
        self._worst_errors: dict[tuple[str, int], dict[str, float]] = {}
        self._far: dict[str, dict[str, FarCurve]] = {}
        self.filters = list(map(get_filter, self.settings.filters))
        self.tunings = list(map(self.tuning, self.settings.tunings))
        self.runs = [Run(each, tuning) for each in self.filters for tuning in self.tunings]
        for tuning in self.tunings:
            self._refuse_too_few_sizes(tuning)
        self.sizes = [size for size in self.settings.sizes if any(each.covers(size) for each in self.tunings)]

    def tuning(self, entry: str | Claim) -> Tuning:
        """A tuning on this regime, from its entry in a config."""
        if entry not in self._tunings:
            if isinstance(entry, Claim):
                self._tunings[entry] = OwnClaim(self.theorem, entry)
            else:
                kind = BUILT_IN.get(entry)
                self._tunings[entry] = kind(self.theorem) if kind else Constant(self.theorem, entry)
        return self._tunings[entry]

    def parameters(self, filter_name: str, tuning: str, size: float) -> FitParameters:
        return self.tuning(tuning).parameters(get_filter(filter_name), size)

    def runs_at(self, size: int) -> list[Run]:
        """The runs that are defined, and that float64 resolves, at this size."""
        return [run for run in self.runs if run.tuning.covers(size) and self._is_resolved(run, size)]

    @cached_property
    def sizes_of(self) -> dict[Run, list[int]]:
        """Each run that has any size, with its sizes."""
        at_size = {size: self.runs_at(size) for size in self.sizes}
        sizes = {run: [size for size in self.sizes if run in at_size[size]] for run in self.runs}
        return {run: own for run, own in sizes.items() if own}

    def model(self, size: int, target: Floats | None = None, noise: float | None = None) -> DiagonalModel:
        """The diagonal model, by default with the regime's own target and noise."""
        target = self.regime.target if target is None else target
        return DiagonalModel(
            self.regime.eigenvalues, target, size, self.settings.noise if noise is None else noise
        )

    def worst_cases(self, tuning: Tuning, size: int) -> dict[str, WorstCase]:
        """Each filter's least favourable target, by the filter's name."""
        r, noise, threshold = self.settings.r, self.settings.noise, tuning.threshold(size)
        eigenvalues = self.regime.eigenvalues
        price = least_price(eigenvalues, r, self.filters, tuning.regularization(size))
        search = TargetSearch(eigenvalues, r, size, noise, threshold, tuning.shrinkage, least_price=price)
        found = {each.name: search.worst(each, tuning.regularization(size)) for each in self.filters}
        self._worst_errors[tuning.name, size] = {name: case.error for name, case in found.items()}
        return found

    def worst_error(self, run: Run, size: int) -> float:
        if (run.tuning.name, size) not in self._worst_errors:
            self.worst_cases(run.tuning, size)
        return self._worst_errors[run.tuning.name, size][run.filter.name]

    def far_curve(self, run: Run) -> FarCurve | None:
        if run.tuning.name not in self._far:
            self._far[run.tuning.name] = far_curves(self.regime, run.tuning, self.filters)
        return self._far[run.tuning.name].get(run.filter.name)

    def check_runnable(self) -> None:
        if not any(
            run.tuning.covers(size) and self._is_resolved(run, size)
            for size in self.sizes
            for run in self.runs
        ):
            raise self.settings.error(
                "tunings",
                "Nothing would run: a tuning without a threshold needs a filter other than `inverse`, and "
                f"sizes at which λ/λ_1 and the error exceed {RESOLUTION:g}. Add a tuning, or smaller sizes.",
            )

    def _is_resolved(self, run: Run, size: int) -> bool:
        return run.tuning.threshold(size) > 0 or (
            run.filter.regularizes
            and run.tuning.regularization(size) >= RESOLUTION * self.regime.eigenvalues[0]
            and self.model(size).error(run.parameters(size)) > RESOLUTION
        )

    def _refuse_too_few_sizes(self, tuning: Tuning) -> None:
        settings, available = self.settings, len(self.regime.log_eigenvalues)
        needed = [CALIBRATION_SIZES[0]] if tuning.follows_theorem else []
        if sum(map(tuning.covers, settings.sizes)) >= min(2, len(settings.sizes)) and all(
            map(tuning.covers, needed)
        ):
            return
        size = next(size for size in (*settings.sizes, *needed) if not tuning.covers(size))
        if (bound := tuning.sparsity_bound(size) or 0) >= available:
            cause = (
                f"p(m) is under the number of eigenvalues, {available}, but p({size:g}) is at least {bound}"
            )
        else:
            cause = f"λ is not under the last eigenvalue, but λ({size:g}) is {tuning.regularization(size):g}"
        remedy = (
            "Raise 'points' (under 'audit', for its regimes), or choose a faster decay or smaller sizes."
            if available == settings.points
            else f"The spectrum ends before its {settings.points} points: give more, or check its decay."
        )
        raise settings.error(
            "points",
            f"The tuning {tuning.name!r} has too few usable sizes. A size is usable if {cause}. {remedy}",
        )
