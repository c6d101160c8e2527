"""Sample sizes: a list, or a range on a logarithmic grid."""

from collections import Counter
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from thresholded_spectral.config.fields import DISTINCT, WHOLE, Section, as_decimal, as_list

MAX_SIZES = 200
# Beyond this, NumPy's samplers no longer have the right law.
MAX_SIZE = 10**18

Size = Annotated[int, Field(ge=2, le=MAX_SIZE), WHOLE]


class SizeRange(Section):
    """The sizes from · 10^(k / per_decade), up to `to`."""

    start: Size = Field(100, alias="from")
    to: Size = MAX_SIZE
    per_decade: Annotated[int, Field(ge=1, le=MAX_SIZES), WHOLE] = 1

    def sizes(self) -> list[int]:
        if self.start > self.to:
            raise ValueError(f"`from` ({self.start}) is above `to` ({self.to}). Swap them.")
        steps = range(18 * self.per_decade)
        grid = (round(self.start * 10 ** (Decimal(step) / self.per_decade)) for step in steps)
        return [size for size in grid if size <= self.to]


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return SizeRange.model_validate(value).sizes()
    sizes = as_list(value)
    for size, count in Counter(map(as_decimal, sizes or ())).items():
        if count > 1 or size == 0:
            raise ValueError(
                f"The list holds {size}{f' {count} times' if count > 1 else ''}. Write each size once and "
                "without thousands separators, as 2500 or 2.5e3: 2,500 is read as 2 and 500."
            )
    return sizes


def _ordered(sizes: tuple[int, ...]) -> tuple[int, ...]:
    if len(sizes) > MAX_SIZES:
        raise ValueError(
            f"These are {len(sizes)} sizes, and the limit is {MAX_SIZES}. Take fewer per decade."
        )
    return tuple(sorted(sizes))


Sizes = Annotated[
    tuple[Size, ...],
    DISTINCT,
    AfterValidator(_ordered),
    BeforeValidator(_listed, json_schema_input_type=SizeRange | Size | list[Size]),
]
