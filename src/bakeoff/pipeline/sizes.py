"""How work is shared out, and what a job asks of a cluster. None of it changes a result."""

from pathlib import Path

from bakeoff.config import DataSet
from bakeoff.files import ARCHIVES

MEDIUM, LARGE, HUGE = 300_000, 3_000_000, 30_000_000  # bytes of a data set as text
UNKNOWN_SIZE = 1_000_000  # of a download, which is planned before it is fetched
PACKED = (*ARCHIVES, ".parquet", ".xlsx", ".ods")
PACKING_RATIO = 5
BYTES_PER_NUMBER = 8
SLOW, VERY_SLOW = 6, 8  # on the registry's scale of slowness

IDLE_MEGABYTES = 600  # of a job on a tiny table
MOST_CACHE_MEGABYTES = 900
MEMORY_PER_BYTE = 10
SPARE_MINUTES = 3  # to start, and to compile
READING_MINUTES_PER_MEGABYTE = 0.02
QUICK_MINUTES_PER_MEGABYTE, SLOW_MINUTES_PER_MEGABYTE = 0.5, 20


def size_of(dataset: DataSet) -> int:
    if dataset.simulate:
        classes = dataset.simulate.classes.values()
        return sum(BYTES_PER_NUMBER * gaussian.rows * len(gaussian.mean) for gaussian in classes)
    if not dataset.path:
        return UNKNOWN_SIZE
    size = Path(dataset.path).stat().st_size
    return PACKING_RATIO * size if dataset.path.lower().endswith(PACKED) else size


def parts(size: int, slowness: int) -> int:
    """Into how many jobs an algorithm's folds go."""
    if slowness >= VERY_SLOW:
        if size < MEDIUM:
            return 2
        return 5 if size < LARGE else 10
    if size >= HUGE or (slowness >= SLOW and size >= LARGE):
        return 5
    return 1


def reading_threads(size: int) -> int:
    return 2 if size >= HUGE else 1


def megabytes(size: int) -> int:
    caches = min(size // 1000, MOST_CACHE_MEGABYTES)  # such as the SVM's, of kernel values
    return IDLE_MEGABYTES + caches + MEMORY_PER_BYTE * size // 10**6


def reading_minutes(size: int) -> int:
    return int(SPARE_MINUTES + READING_MINUTES_PER_MEGABYTE * size / 1e6)


def fitting_minutes(size: int, slowness: int, time_limit: float) -> int:
    rate = SLOW_MINUTES_PER_MEGABYTE if slowness >= SLOW else QUICK_MINUTES_PER_MEGABYTE
    return int(SPARE_MINUTES + min(rate * size / 1e6, time_limit / 60))
