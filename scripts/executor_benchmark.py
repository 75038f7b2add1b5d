"""Times a count on two local workers against the same count on two threads.

Usage: python scripts/executor_benchmark.py [N]. It needs fastqueens[dask].
"""

from __future__ import annotations

import sys
import tempfile
import time
from concurrent.futures import Executor, ProcessPoolExecutor

import fastqueens as fq
from distributed import Client

ROUNDS = 2


def seconds(n: int, executor: Executor | None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        if executor is None:
            fq.count(n, checkpoint=folder, threads=2)
        else:
            fq.count(n, checkpoint=folder, executor=executor)
        return time.monotonic() - started


def main() -> None:
    n = int(sys.argv[1]) if len(sys.argv) > 1 else 22
    client = Client(n_workers=2, threads_per_worker=1, dashboard_address=None)  # type: ignore[no-untyped-call]
    with client, ProcessPoolExecutor(2) as processes:
        dask = client.get_executor()  # type: ignore[no-untyped-call]
        executors = {"threads": None, "process pool": processes, "Dask": dask}
        rounds = [
            {name: seconds(n, executor) for name, executor in executors.items()}
            for _ in range(ROUNDS)
        ]
    for name in executors:
        ratios = sorted(times[name] / times["threads"] for times in rounds)
        best = min(times[name] for times in rounds)
        print(f"{name}: {best:.1f} s at best;", *(f"{ratio:.2f}x" for ratio in ratios))


if __name__ == "__main__":
    main()
