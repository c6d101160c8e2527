"""The wording of one refusal that lists every cause."""

from collections.abc import Iterable, Sequence

from thresholded_spectral.errors import InputError

SHOWN_ITEMS = 12
SHOWN_CHARACTERS = 40


def refuse(causes: Sequence[str]) -> None:
    """Raise the causes as one error, if there are any."""
    if len(causes) > 1:
        raise InputError("\n  - ".join([f"it has {len(causes)} problems.", *causes]))
    if causes:
        raise InputError(causes[0])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    return repr(text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + "...")


def listed(items: Iterable[str]) -> str:
    items = list(items)
    more = f" and {len(items) - SHOWN_ITEMS:,} more" if len(items) > SHOWN_ITEMS else ""
    return ", ".join(items[:SHOWN_ITEMS]) + more
