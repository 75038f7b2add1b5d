"""What a part can learn from the Dask worker that runs it. Nothing here imports Dask."""

from __future__ import annotations

import sys
from typing import Any

# Dask pauses a worker at 80% of its memory limit, and the worker itself takes about so much.
USABLE_SHARE = 0.75
WORKER_BYTES = 128 << 20


class DaskTask:
    """The task that this thread is running."""

    def __init__(self, worker: Any) -> None:
        self.worker = worker
        self.state = worker.state.tasks[worker.get_current_task()]

    @classmethod
    def current(cls) -> DaskTask | None:
        try:
            return cls(sys.modules["distributed"].get_worker())
        except (KeyError, ValueError):
            return None

    def is_cancelled(self) -> bool:
        """Dask cannot stop a running thread, and only notes that nobody wants its result."""
        return bool(self.state.state == "cancelled")

    def memory(self) -> int | None:
        """Its share of the worker's limit, if there is one."""
        limit = self.worker.memory_manager.memory_limit
        if not limit:
            return None
        return max(int(USABLE_SHARE * limit - WORKER_BYTES) // int(self.worker.state.nthreads), 1)
