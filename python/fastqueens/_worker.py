"""What an executor's worker runs. It needs no folder of the caller's."""

from __future__ import annotations

import os
import platform
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from . import _native, _waiting
from ._dask import DaskTask


class Reply(NamedTuple):
    records: str
    """The text of a checkpoint with the tasks that were finished."""
    seconds: float
    error: Exception | None
    """A refusal or a failed check. It is returned, so that no executor tries again by itself."""


def count_part(n: int, options: dict[str, Any], attempt: str) -> Reply:
    """`attempt` differs in every call, as Dask answers a call that it has seen from memory.

    It stops early if Dask cancels it, or once there is a file at the option `stop_file`, which only
    a worker on the caller's machine can see.
    """
    started = time.monotonic()
    options = dict(options)
    stop_file = options.pop("stop_file")
    task = DaskTask.current()

    def stop_if_unwanted(_share: float) -> None:
        if os.path.exists(stop_file) or (task is not None and task.is_cancelled()):
            raise TimeoutError

    memory = _native.memory_for(options["threads"])
    limit = task.memory() if task is not None and "memory" not in options else None
    is_limited = limit is not None and limit < memory
    options.setdefault("memory", limit if is_limited else memory)
    error: Exception | None = None
    with tempfile.TemporaryDirectory(prefix=f"queens-{attempt}-") as folder:
        try:
            stop_if_unwanted(0)
            _waiting.answer(_native.count(n, {**options, "checkpoint": folder}), stop_if_unwanted)
        except TimeoutError:
            pass
        except (ValueError, RuntimeError) as cause:
            why = ". Dask's memory_limit sets that budget" * (is_limited and "budget" in str(cause))
            error = type(cause)(f"on the worker {platform.node()!r}: {cause}{why}")
        records = "".join(file.read_text("utf-8") for file in Path(folder).glob("*.jsonl"))
    return Reply(records, time.monotonic() - started, error)
