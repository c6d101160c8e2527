"""Tunings as a config states them: a built-in name, a number for C₀, or a claim of the user's own."""

from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, field_validator
from pydantic.json_schema import SkipJsonSchema

from thresholded_spectral.config.fields import (
    DISTINCT,
    WORD,
    Name,
    Section,
    as_decimal,
    as_word,
    several,
    suggest,
)
from thresholded_spectral.config.tuning_names import NAMED_TUNINGS, UNTHRESHOLDED

MAX_FORMULA_LENGTH = 500


def _formula(value: Any) -> Any:
    if callable(value):
        return value
    if value is None or isinstance(value, list | tuple | dict) or len(str(value)) > MAX_FORMULA_LENGTH:
        raise ValueError(f'Give a formula of up to {MAX_FORMULA_LENGTH} characters, such as "m**-0.5".')
    return str(value)


# From Python it may be a function, whose arguments are named as in a formula.
SizeFormula = Annotated[
    str | SkipJsonSchema[Callable[..., float]], BeforeValidator(_formula, json_schema_input_type=str | float)
]


class Claim(Section):
    """A schedule for λ and γ, and what is claimed of it. Each formula is in the sample size m."""

    name: Name
    """The tuning's name in tables and figures."""
    regularization: SizeFormula
    """The filter's parameter λ."""
    threshold: SizeFormula = "0"
    """The threshold γ. The cut is at γ/2."""
    rate: SizeFormula | None = None
    """The claimed bound on the error, up to a constant."""
    sparsity: SizeFormula | None = None
    """p(m), rounded up: no coefficient above it is claimed to survive."""
    shrinkage: Annotated[Literal["soft", "hard"], WORD] = "soft"
    """`hard` keeps a surviving projection whole."""

    @field_validator("name")
    @classmethod
    def _refuse_built_in_names(cls, name: str) -> str:
        try:
            _built_in(name)
        except ValueError:
            return name
        raise ValueError(f"{name!r} names a built-in tuning or a constant. Choose another name.")


def tuning_name(tuning: str | Claim) -> str:
    return tuning if isinstance(tuning, str) else tuning.name


def _built_in(value: Any) -> str:
    if as_word(value) in NAMED_TUNINGS:
        return as_word(value)
    try:
        constant = float(as_decimal(value))
    except ValueError:
        advice = suggest(str(value), NAMED_TUNINGS)
        raise ValueError(f"{value!r} is neither a tuning nor a finite number for C₀. {advice}") from None
    if constant < 0:
        raise ValueError(f"The constant {value} is negative. Give one of at least 0.")
    return f"{constant:.15g}" if constant else UNTHRESHOLDED


def _tuning(value: Any) -> str | Claim:
    return Claim.model_validate(value) if isinstance(value, dict | Claim) else _built_in(value)


def _check_names(tunings: tuple[str | Claim, ...]) -> tuple[str | Claim, ...]:
    for name, count in Counter(map(tuning_name, tunings)).items():
        if count > 1:
            raise ValueError(f"The tuning name {name!r} is used {count} times. Give each its own 'name'.")
    return tunings


TuningEntry = Annotated[str | Claim, BeforeValidator(_tuning, json_schema_input_type=str | float | Claim)]
Tunings = Annotated[tuple[TuningEntry, ...], DISTINCT, AfterValidator(_check_names), several(TuningEntry)]
