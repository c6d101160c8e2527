"""Refuse YAML that would hang its reader, or whose lists hold numbers with thousands separators."""

import itertools
import re
from dataclasses import dataclass, field

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent, Event, ScalarEvent

MAX_DEPTH = 20
MAX_VALUES = 200_000


class StructureError(MarkedYAMLError):
    """Valid YAML that is refused. Its `problem` has the cause and the remedy."""

    def __init__(self, problem: str, event: Event) -> None:
        super().__init__(problem=problem, problem_mark=event.start_mark)


@dataclass
class _Collection:
    """A list or mapping that is still open: its anchor, the values counted before it, and its scalars."""

    anchor: str | None
    values_before: int
    scalars: list[ScalarEvent] = field(default_factory=list)


def check_structure(text: str) -> None:
    """Reads the text as a stream of events, so that nothing is expanded and nothing recurses."""
    values, nested = 0, [_Collection(None, 0)]
    sizes: dict[str | None, int] = {}
    for event in YAML(typ="safe", pure=True).parse(text):
        if isinstance(event, CollectionStartEvent):
            nested.append(_Collection(event.anchor, values))
            # An alias inside its own anchor never ends.
            sizes[event.anchor] = MAX_VALUES
        elif isinstance(event, CollectionEndEvent):
            closed = nested.pop()
            sizes[closed.anchor] = values - closed.values_before
            _refuse_thousands_separators(closed.scalars)
        elif isinstance(event, ScalarEvent):
            nested[-1].scalars.append(event)
        values += sizes.get(event.anchor, 1) if isinstance(event, AliasEvent) else 1
        if len(nested) > MAX_DEPTH:
            raise StructureError(
                f"it is nested over {MAX_DEPTH} deep. No key needs that: remove brackets", event
            )
        if values > MAX_VALUES:
            raise StructureError(f"it holds over {MAX_VALUES:,} values, with its aliases. Use fewer", event)


def _refuse_thousands_separators(scalars: list[ScalarEvent]) -> None:
    """In [250, 2,500] only one comma lacks its space. [100,200] has no such sign, and is two numbers."""
    pairs = list(itertools.pairwise(scalars))
    tight = [(left, right) for left, right in pairs if right.start_mark.index == left.end_mark.index + 1]
    for left, right in tight if len(tight) < len(pairs) else ():
        if re.fullmatch(r"\d{1,3},\d{3}", typed := f"{left.value},{right.value}"):
            raise StructureError(
                f"{typed} would be read as two numbers. Remove thousands separators, or add a space", left
            )
