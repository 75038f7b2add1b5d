"""Times a count on two threads, and then on two local Dask workers.

Usage: python scripts/executor_benchmark.py [N]. It needs fastqueens[dask].
"""

from __future__ import annotations

import sys
import tempfile
import time
from typing import Any

import fastqueens as fq
from distributed import Client


def seconds(n: int, **options: Any) -> float:
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        fq.count(n, checkpoint=folder, **options)
        return time.monotonic() - started


def main() -> None:
    n = int(sys.argv[1]) if len(sys.argv) > 1 else 22
    on_threads = seconds(n, threads=2)
    print(f"two threads: {on_threads:.1f} s", flush=True)
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:  # type: ignore[no-untyped-call]
        on_workers = seconds(n, executor=client.get_executor())
    print(f"two workers: {on_workers:.1f} s, {on_workers / on_threads:.2f} times as long")


if __name__ == "__main__":
    main()
