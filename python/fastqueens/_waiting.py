"""Waits for native jobs. Signals, warnings and callbacks happen here, on the caller's thread."""

from __future__ import annotations

import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ._native import Job, News

SHORTEST_SLEEP = 0.00005
LONGEST_SLEEP = 0.02


def warn(messages: Iterable[str], stacklevel: int) -> None:
    for message in messages:
        warnings.warn(message, UserWarning, stacklevel=stacklevel + 1)


def bulletins(job: Job) -> Iterator[News]:
    """The job's news until it is over. It is asked less often the longer it has given nothing."""
    since = time.monotonic()
    while True:
        news = job.news()
        yield news
        if news.is_over:
            return
        if news.solutions:
            since = time.monotonic()
        else:
            time.sleep(min(SHORTEST_SLEEP + (time.monotonic() - since) / 16, LONGEST_SLEEP))


def answer(job: Job, progress: Callable[[float], object] | None = None) -> Any:
    """The job's answer. Any exception stops it cleanly, so that its checkpoint is saved."""
    try:
        for news in bulletins(job):
            warn(news.warnings, stacklevel=3)
            if progress is not None and news.share is not None:
                progress(news.share)
        return job.answer()
    finally:
        job.stop()
        for _ in bulletins(job):
            pass


def solutions(job: Job) -> Iterator[tuple[int, ...]]:
    """The job stops when nothing refers to it any more."""
    for news in bulletins(job):
        yield from map(tuple, news.solutions)
    job.answer()
