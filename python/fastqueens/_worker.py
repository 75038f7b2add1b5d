"""What an executor's worker runs. It needs no folder of the caller's."""

from __future__ import annotations

import platform
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from . import _native, _waiting


class Reply(NamedTuple):
    records: str
    """The text of a checkpoint with the tasks that were finished."""
    seconds: float
    error: Exception | None
    """A refusal or a failed check. It is returned, so that no executor tries again by itself."""


def count_part(n: int, options: dict[str, Any], attempt: str) -> Reply:
    """`attempt` differs in every call, as Dask answers a call that it has seen from memory."""
    started = time.monotonic()
    error: Exception | None = None
    memory = _native.memory_for(options["threads"])
    with tempfile.TemporaryDirectory(prefix=f"queens-{attempt}-") as folder:
        try:
            _waiting.answer(_native.count(n, {"memory": memory, **options, "checkpoint": folder}))
        except TimeoutError:
            pass
        except (ValueError, RuntimeError) as cause:
            error = type(cause)(f"on the worker {platform.node()!r}: {cause}")
        records = "".join(file.read_text("utf-8") for file in Path(folder).glob("*.jsonl"))
    return Reply(records, time.monotonic() - started, error)
