"""How a regime's samples are shared out, so that a job's time and its draws are bounded."""

from collections.abc import Sequence

# Repetitions × points in a batch, within these limits on the repetitions.
BATCH_POINTS = 100 * 4096
BATCH_LIMITS = (4, 100)
# Sizes × repetitions × points in one file of draws, which takes 16 bytes for each.
MAX_DRAWS = 2**24


def batches(repetitions: int, points: int) -> list[range]:
    step = _batch_size(points)
    return [range(start, min(start + step, repetitions)) for start in range(0, repetitions, step)]


def size_groups(sizes: Sequence[int], points: int) -> list[Sequence[int]]:
    step = MAX_DRAWS // (_batch_size(points) * points)
    return [sizes[start : start + step] for start in range(0, len(sizes), step)]


def _batch_size(points: int) -> int:
    return min(max(BATCH_POINTS // points, BATCH_LIMITS[0]), BATCH_LIMITS[1])
