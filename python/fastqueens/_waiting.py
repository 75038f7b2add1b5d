"""Waits for native jobs. Signals, warnings and callbacks happen here, on the caller's thread."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ._native import Job


def warn(messages: Iterable[str], stacklevel: int) -> None:
    for message in messages:
        warnings.warn(message, UserWarning, stacklevel=stacklevel + 1)


def answer(job: Job, progress: Callable[[float], object] | None = None) -> Any:
    """The job's answer. Any exception stops it cleanly, so that its checkpoint is saved."""
    try:
        while True:
            news = job.wait()
            warn(news.warnings, stacklevel=3)
            if progress is not None and news.share is not None:
                progress(news.share)
            if news.is_over:
                return job.answer()
    finally:
        job.stop()
        while not job.wait().is_over:
            pass


def solutions(job: Job) -> Iterator[tuple[int, ...]]:
    """The job stops when nothing refers to it any more."""
    while True:
        news = job.wait()
        yield from map(tuple, news.solutions)
        if news.is_over:
            job.answer()
            return
