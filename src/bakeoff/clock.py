"""A stopwatch and a time limit, neither of which counts imports and compilation."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

_seconds_paused = 0.0
_is_limited = False


def now() -> float:
    return time.perf_counter() - _seconds_paused


@contextmanager
def limited(seconds: float | None) -> Iterator[None]:
    """The operating system ends this process, even inside a kernel, if the block takes so long."""
    global _is_limited
    _is_limited = True
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds or 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        _is_limited = False


@contextmanager
def paused() -> Iterator[None]:
    global _seconds_paused
    left = signal.setitimer(signal.ITIMER_REAL, 0)[0] if _is_limited else 0
    started = now()
    try:
        yield
    finally:
        _seconds_paused += now() - started
        if left:
            signal.setitimer(signal.ITIMER_REAL, left)
