"""Timing and tables that the benchmarks share."""

import math
import resource
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Result = TypeVar("Result")


def timed(job: Callable[[], Result], repeats: int = 3, budget: float = 3.0) -> tuple[float, Result]:
    """The least wall time of up to `repeats` runs, and the last result. No run starts after `budget` s."""
    least, deadline = math.inf, time.perf_counter() + budget
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        least = min(least, time.perf_counter() - start)
        if time.perf_counter() > deadline:
            break
    return least, result


def peak_megabytes(usage: resource.struct_rusage) -> float:
    """The peak resident memory, which macOS counts in bytes and Linux in units of 1,024 bytes."""
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table, each row printed as it arrives. Floats get three significant digits."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
