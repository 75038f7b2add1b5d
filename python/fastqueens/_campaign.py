"""A count on an executor. Parts of it go out to the workers, and their records come back."""

from __future__ import annotations

import math
import operator
import os
import tempfile
import time
import uuid
from collections import deque
from collections.abc import Callable
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple, SupportsIndex, cast

from . import _waiting
from ._native import Dispatcher, Job
from ._types import Subject
from ._worker import Reply, count_part

ATTEMPTS = 4
# When so many parts in a row have used up their attempts, the others would too.
MOST_PARTS_GIVEN_UP = 8
FEWEST_PARTS_AT_ONCE = 4
MOST_PARTS_AT_ONCE = 8192
POLL_SECONDS = 0.1
PROBE_SECONDS = 1.0
# How long past the time limit the workers have to send what they finished.
GRACE_SECONDS = 1.5


class Part(NamedTuple):
    tasks: list[int]
    failures: int = 0


class Window:
    """How many parts are out at a time. An executor does not say how many workers it has."""

    def __init__(self, fixed: SupportsIndex | None) -> None:
        self.is_fixed = fixed is not None
        self.size = FEWEST_PARTS_AT_ONCE if fixed is None else operator.index(fixed)
        if self.size < 1:
            raise ValueError("parts_at_once must be at least 1")

    def adapt(self, seconds_of_work: float, seconds_away: float) -> None:
        """A part that hardly had to queue means that a worker may be idle."""
        if self.is_fixed:
            return
        if seconds_of_work > seconds_away / 2:
            self.size = min(self.size + 1, MOST_PARTS_AT_ONCE)
        elif seconds_of_work < seconds_away / 4:
            self.size = max(self.size - 1, FEWEST_PARTS_AT_ONCE)


class StopFile:
    """It tells the workers on this machine to stop, since no executor can end a running call."""

    def __init__(self) -> None:
        self.path = os.path.join(tempfile.gettempdir(), f"queens-stop-{uuid.uuid4().hex}")

    def keep_for(self, futures: list[Future[Reply]]) -> None:
        """Makes the file, and has the last of the futures remove it."""

        def remove_if_unneeded(_: object = None) -> None:
            if all(future.done() for future in futures):
                Path(self.path).unlink(missing_ok=True)

        # On a full disk, the parts just run to their ends.
        with suppress(OSError):
            Path(self.path).touch()
        for future in futures:
            future.add_done_callback(remove_if_unneeded)
        remove_if_unneeded()


def remedy(cause: BaseException) -> str:
    if type(cause).__name__ in ("KilledWorker", "BrokenProcessPool"):
        return ". Its workers died, perhaps for lack of memory: give a lower `memory`"
    if isinstance(cause, ImportError) or "deserializ" in str(cause):
        return ". Every worker needs this version of fastqueens, and so does Dask's scheduler"
    return ""


class Campaign:
    """Has the executor count whatever a dispatcher lacks. A term of a sequence has an `index`."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        index: SupportsIndex | None,
        executor: Executor,
        resources: dict[str, Any],
        window: Window,
        deadline: float,
    ) -> None:
        self.dispatcher = dispatcher
        self.index = index
        self.executor = executor
        self.resources = resources
        self.window = window
        self.deadline = deadline
        self.away: dict[Future[Reply], tuple[Part, float]] = {}
        self.to_repeat: deque[Part] = deque()
        self.given_up_in_a_row = 0
        self.last_cause: BaseException | None = None
        self.stop_file = StopFile()
        self.has_just_failed = False
        self.next_probe = time.monotonic() + PROBE_SECONDS

    def run(self, progress: Callable[[float], object] | None) -> None:
        is_late = False
        try:
            self.send()
            while self.away and time.monotonic() < self.deadline + GRACE_SECONDS:
                # A future that is cancelled before it runs never wakes `wait`.
                wait(self.away, POLL_SECONDS, FIRST_COMPLETED)
                for future in [future for future in self.away if future.done()]:
                    self.receive(future)
                if time.monotonic() >= self.deadline and not is_late:
                    is_late = True
                    self.stop_file.keep_for(list(self.away))
                if progress is not None:
                    progress(self.dispatcher.share_done())
                self.send()
                self.probe()
        finally:
            self.withdraw()
        done, total = self.dispatcher.tasks()
        if done == total:
            return
        if self.last_cause is not None:
            raise RuntimeError(
                f"a part failed {ATTEMPTS} times, the last with {self.last_cause!r}; {done} of "
                f"{total} tasks are done{remedy(self.last_cause)}"
            ) from self.last_cause
        raise TimeoutError(f"the count met its time limit with {done} of {total} tasks done")

    def send(self) -> None:
        n, scheme = self.dispatcher.subject()
        while len(self.away) < self.window.size and self.given_up_in_a_row < MOST_PARTS_GIVEN_UP:
            seconds_left = self.deadline - time.monotonic()
            if seconds_left <= 0:
                return
            if self.to_repeat:
                part = self.to_repeat.popleft()
            else:
                part = Part(self.dispatcher.next_part(self.resources["threads"], self.window.size))
            if not part.tasks:
                return
            options = {**self.resources, "scheme": scheme, "tasks": part.tasks}
            options["stop_file"] = self.stop_file.path
            if seconds_left < math.inf:
                options["time_limit"] = seconds_left
            subject = n if self.index is None else operator.index(self.index)
            future = self.submit(count_part, subject, options, uuid.uuid4().hex)
            self.away[future] = part, time.monotonic()

    def submit(self, *call: Any) -> Future[Any]:
        try:
            return self.executor.submit(*call)
        except Exception as cause:
            done, total = self.dispatcher.tasks()
            raise RuntimeError(
                f"the executor takes no more work ({cause}); {done} of {total} tasks are done"
                f"{remedy(cause)}"
            ) from cause

    def probe(self) -> None:
        """An executor that closes may drop the parts that it has, but refuses a new call.

        Such a call could cost a batch system a job, so it goes only to a pool or after a failure.
        """
        is_a_pool = isinstance(self.executor, (ProcessPoolExecutor, ThreadPoolExecutor))
        if self.away and (is_a_pool or self.has_just_failed) and time.monotonic() > self.next_probe:
            self.submit(str, uuid.uuid4().hex).cancel()
            self.next_probe = time.monotonic() + PROBE_SECONDS

    def receive(self, future: Future[Reply]) -> None:
        part, sent = self.away.pop(future)
        cause = CancelledError() if future.cancelled() else future.exception()
        self.has_just_failed = cause is not None
        if cause is not None:
            self.repeat(part, cause)
            return
        reply = future.result()
        missing = self.dispatcher.take(part.tasks, reply.records)
        if reply.error is not None:
            raise reply.error
        if not missing:
            self.given_up_in_a_row = 0
            self.window.adapt(reply.seconds, time.monotonic() - sent)
        elif time.monotonic() < self.deadline:
            self.repeat(part._replace(tasks=missing), RuntimeError("its reply lacked tasks"))

    def repeat(self, part: Part, cause: BaseException) -> None:
        if part.failures + 1 < ATTEMPTS:
            self.to_repeat.append(part._replace(failures=part.failures + 1))
        else:
            self.given_up_in_a_row += 1
            self.last_cause = cause

    def withdraw(self) -> None:
        """Saves every reply that is here, even if one of them raises, and stops the rest."""
        with ExitStack() as replies:
            replies.callback(self.stop_file.keep_for, list(self.away))
            for future in self.away:
                if future.done():
                    replies.callback(self.receive, future)
                else:
                    future.cancel()


def count(
    n: Subject,
    options: dict[str, Any],
    executor: Executor,
    progress: Callable[[float], object] | None,
    add_up: Callable[[Any, dict[str, Any]], Job],
) -> int | None:
    """`add_up` makes the job that gives the answer, once the checkpoint has every task."""
    options = {name: value for name, value in options.items() if value is not None}
    # The options are read more than once, and these may be iterators.
    for name in {"queens", "blocked", "tasks"} & options.keys():
        if not isinstance(options[name], str):
            options[name] = list(options[name])
    window = Window(options.pop("parts_at_once", None))
    deadline = time.monotonic() + float(options.get("time_limit", math.inf))
    with tempfile.TemporaryDirectory(prefix="queens-") as folder:
        options.setdefault("checkpoint", folder)
        dispatcher = Dispatcher(n, options)
        _waiting.warn(dispatcher.warnings, stacklevel=3)
        resources = {"threads": 1}
        for name in {"simd", "threads", "memory"} & options.keys():
            resources[name] = options.pop(name)
        index = None
        if "sequence" in options:
            resources["sequence"], index = options["sequence"], cast(SupportsIndex, n)
        # Only what is read back from the disk counts as done.
        while operator.lt(*dispatcher.tasks()):
            Campaign(dispatcher, index, executor, resources, window, deadline).run(progress)
            dispatcher = Dispatcher(n, options)
        # With no task left, this only adds up and checks.
        return cast("int | None", _waiting.answer(add_up(n, options), progress))
