"""Waits for native jobs. Signals, warnings and callbacks happen here, on the caller's thread."""

from __future__ import annotations

import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ._native import Job, News
from ._types import Progress

SHORTEST_SLEEP = 0.00005
LONGEST_SLEEP = 0.02


def warn(messages: Iterable[str], stacklevel: int) -> None:
    for message in messages:
        warnings.warn(message, UserWarning, stacklevel=stacklevel + 1)


@contextmanager
def shown(progress: Progress) -> Iterator[Callable[[float], object] | None]:
    """What to call with the share that is done. True asks for a bar."""
    if progress is not True:
        yield progress or None
        return
    try:
        from tqdm.auto import tqdm  # type: ignore[import-untyped]
    except ImportError:
        warn(["a progress bar needs tqdm: pip install tqdm"], stacklevel=3)
        yield None
        return
    with tqdm(total=1.0, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:
        yield lambda share: bar.update(min(share, 1.0) - bar.n)
        bar.update(1.0 - bar.n)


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
