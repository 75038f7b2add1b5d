"""Counts on executors: threads, processes and a real Dask cluster."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import fastqueens as fq
import pytest
from distributed import Client, LocalCluster

Q14, Q20 = 365596, 39029188884
Work = Callable[..., Any]
LOCAL_PAGES = ["--dashboard-address", "127.0.0.1:0"]


class Meddler(Executor):
    """Does each part at once, through a function that may change the order or the reply."""

    def __init__(self, meddle: Callable[[Work, dict[str, Any]], Any]) -> None:
        self.meddle = meddle
        self.parts: list[list[int]] = []

    def submit(self, work: Work, *arguments: Any) -> Future[Any]:
        if work is str:
            return Future()
        n, options, attempt = arguments
        self.parts.append(options["tasks"])
        future: Future[Any] = Future()
        try:
            future.set_result(self.meddle(lambda order: work(n, order, attempt), options))
        except ConnectionError as error:
            future.set_exception(error)
        return future


def changed(records: str, change: Callable[[dict[str, Any]], None]) -> str:
    """The lines of a count of 14 after a change, under sound checksums."""
    lines = []
    for line in map(json.loads, records.splitlines()):
        del line["crc"]
        change(line)
        body = json.dumps(line, separators=(",", ":"))[:-1]
        salt = "14 parity stars-1 " if "task" in line else ""
        lines.append(f'{body},"crc":"{zlib.crc32((salt + body).encode()):08x}"}}\n')
    return "".join(lines)


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_any_executor_gives_the_local_count(kind: Callable[[int], Executor]) -> None:
    with kind(2) as pool:
        assert [fq.count(n, executor=pool) for n in (0, 1, 2, 14)] == [1, 1, 0, Q14]
        assert fq.count(10, engine="bitmask", split_depth=2, threads=2, executor=pool) == 724
        assert fq.count(8, distinct=True, executor=pool, parts_at_once=1) == 12
        assert fq.count(8, queens=iter([(3, 3), (4, 1)]), executor=pool) == 2
        assert fq.count(11, piece="superqueen", executor=pool) == 44


def test_records_keep_their_workers_host(tmp_path: Path) -> None:
    def far_away(work: Work, options: dict[str, Any]) -> Any:
        assert "checkpoint" not in options
        reply = work(options)
        move = lambda line: "host" in line and line.update(host="far")  # noqa: E731
        return reply._replace(records=changed(reply.records, move))

    assert fq.count(14, checkpoint=tmp_path, executor=Meddler(far_away)) == Q14
    assert [one["name"] for one in fq.status(tmp_path)["contributors"]] == ["far"]


def test_a_part_that_keeps_failing_raises_with_the_rest_saved(tmp_path: Path) -> None:
    def lose_the_first(work: Work, options: dict[str, Any]) -> Any:
        if options["tasks"] == [0]:
            raise ConnectionError("lost")
        return work(options)

    pool = Meddler(lose_the_first)
    with pytest.raises(RuntimeError, match="failed 4 times.*lost"):
        fq.count(14, checkpoint=tmp_path, executor=pool)
    status = fq.status(tmp_path)
    assert (pool.parts.count([0]), status["tasks_done"]) == (4, status["tasks_total"] - 1)

    pool = Meddler(lambda work, options: work(options))
    assert (fq.count(14, checkpoint=tmp_path, executor=pool), pool.parts) == (Q14, [[0]])


def test_workers_that_always_fail_are_not_sent_the_whole_count() -> None:
    def lose_all(work: Work, options: dict[str, Any]) -> Any:
        raise ConnectionError("lost")

    pool = Meddler(lose_all)
    with pytest.raises(RuntimeError, match="0 of .* tasks are done"):
        fq.count(22, executor=pool)
    assert len(pool.parts) < 60


def test_a_failed_check_is_not_tried_again() -> None:
    def fail(work: Work, options: dict[str, Any]) -> Any:
        return work(options)._replace(records="", error=RuntimeError("a check failed"))

    pool = Meddler(fail)
    with pytest.raises(RuntimeError, match="a check failed"):
        fq.count(14, executor=pool)
    assert pool.parts.count([0]) == 1


def test_a_wrong_balance_gives_no_number_now_or_later(tmp_path: Path) -> None:
    def spoil(line: dict[str, Any]) -> None:
        if line.get("task") == 3:
            line["balance"] = f"{int(line['balance'], 16) ^ 1:016x}"

    def meddle(work: Work, options: dict[str, Any]) -> Any:
        reply = work(options)
        return reply._replace(records=changed(reply.records, spoil))

    for _ in range(2):
        with pytest.raises(RuntimeError, match="balance"):
            fq.count(14, checkpoint=tmp_path, executor=Meddler(meddle))


def test_an_audit_raises_at_a_wrong_record_until_it_repairs_it(tmp_path: Path) -> None:
    def spoil(line: dict[str, Any]) -> None:
        if line.get("task") == 3:
            line["count"] = str(int(line["count"]) + 8)

    fq.count(14, checkpoint=tmp_path)
    for file in tmp_path.iterdir():
        file.write_text(changed(file.read_text(), spoil))
    with pytest.raises(RuntimeError, match="published"):
        fq.merge(tmp_path)
    with pytest.raises(RuntimeError, match="task 3"):
        fq.audit(tmp_path, tasks=[3])
    assert fq.audit(tmp_path, tasks=[3], repair=True)["differences"][0]["replaced"]
    assert fq.merge(tmp_path) == Q14


def test_records_that_were_not_asked_for_are_refused(tmp_path: Path) -> None:
    pool = Meddler(lambda work, options: work({**options, "tasks": [9]}))
    with pytest.raises(RuntimeError, match="other records"):
        fq.count(14, checkpoint=tmp_path, executor=pool)
    assert list(tmp_path.iterdir()) == []


def test_a_worker_that_lacks_the_scheme_says_so() -> None:
    pool = Meddler(lambda work, options: work({**options, "scheme": "tori-9"}))
    with pytest.raises(ValueError, match='on the worker .* no scheme "tori-9"'):
        fq.count(14, executor=pool)


def test_a_time_limit_and_an_interrupt_leave_a_count_that_resumes(tmp_path: Path) -> None:
    def interrupt(share: float) -> None:
        if share > 0:
            signal.raise_signal(signal.SIGINT)

    # A test run in the background inherits this signal as ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPoolExecutor(2) as pool:
        with pytest.raises(TimeoutError, match="tasks done"):
            fq.count(26, executor=pool, time_limit=0.2)
        with pytest.raises(KeyboardInterrupt):
            fq.count(20, checkpoint=tmp_path, executor=pool, progress=interrupt)
        status = fq.status(tmp_path)
        assert 0 < status["tasks_done"] < status["tasks_total"]
        shares: list[float] = []
        assert fq.count(20, checkpoint=tmp_path, executor=pool, progress=shares.append) == Q20
    assert shares == sorted(shares) and shares[0] > 0 and shares[-1] == pytest.approx(1)


def test_a_term_is_counted_on_an_executor(tmp_path: Path) -> None:
    with ThreadPoolExecutor(2) as pool:
        assert fq.sequence("A260319", [12, 13], executor=pool, checkpoint=tmp_path) == [18, 32]
        assert fq.sequence("A006717", 3, executor=pool) == 133
        assert fq.sequence("A099152", 14, executor=pool) == 367854835
    assert fq.merge(tmp_path / "A260319-12") == 80


# A task of this count takes many minutes, so a test that waited for one would never end.
ENDLESS = {"n": 29, "engine": "bitmask", "split_depth": 2}


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
@pytest.mark.parametrize("workers", [1, 6])
def test_a_pool_that_is_shut_down_ends_the_count(kind: Work, workers: int) -> None:
    pool = kind(workers)
    with pytest.raises(RuntimeError, match="takes no more work"):
        fq.count(
            **ENDLESS,
            executor=pool,
            progress=lambda _: pool.shutdown(wait=False, cancel_futures=True),
        )
    pool.shutdown()


def test_queued_parts_do_not_get_the_time_limit_afresh() -> None:
    class Timed(ProcessPoolExecutor):
        def submit(self, *call: Any) -> Future[Any]:
            futures.append(super().submit(*call))
            return futures[-1]

    futures: list[Future[Any]] = []
    with Timed(1) as pool, pytest.raises(TimeoutError):
        fq.count(**ENDLESS, executor=pool, time_limit=2)
    replies = [future.result() for future in futures if not future.cancelled()]
    # A part that begins to count writes a header.
    assert len(replies) > 1 and sum(bool(reply.records) for reply in replies) <= 1
    assert not list(Path(tempfile.gettempdir()).glob("queens-stop-*"))


@contextmanager
def dask(**options: Any) -> Iterator[Client]:
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None, **options}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        yield client


@contextmanager
def scheduler_apart(folder: Path, **environment: str) -> Iterator[tuple[Any, Client]]:
    """A scheduler and a worker, each in a process of its own."""
    file = ["--scheduler-file", str(folder / "scheduler.json"), "--no-dashboard"]
    command = [sys.executable, "-m", "dask"]
    scheduler = subprocess.Popen(
        [*command, "scheduler", "--host", "127.0.0.1", "--port", "0", *file, *LOCAL_PAGES],
        env={**os.environ, **environment},
    )
    worker = subprocess.Popen(
        [
            *command,
            "worker",
            "--host",
            "127.0.0.1",
            "--no-nanny",
            "--nthreads",
            "1",
            *file,
            *LOCAL_PAGES,
        ]
    )
    try:
        with Client(scheduler_file=file[1], timeout=10) as client:
            yield scheduler, client
    finally:
        for process in (worker, scheduler):
            process.kill()
            process.wait()


def test_a_dask_cluster_survives_a_killed_worker(tmp_path: Path) -> None:
    with dask(n_workers=2) as client:
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one(share: float) -> None:
            if victims and 0.1 < share < 1:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))
                time.sleep(0.1)

        pool = client.get_executor()
        assert fq.count(20, checkpoint=tmp_path, executor=pool, progress=kill_one) == Q20
    assert victims == []
    assert fq.report(tmp_path)["count"] == Q20


def test_dask_workers_stop_at_an_interrupt_and_keep_to_their_memory(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def interrupt(share: float) -> None:
        if any(client.run(lambda dask_worker: dask_worker.state.executing_count).values()):
            raise KeyboardInterrupt

    with dask(memory_limit="512MiB") as client:
        pool = client.get_executor()
        # A worker on another machine would not see the caller's files.
        monkeypatch.setattr("fastqueens._campaign.StopFile.keep_for", lambda *_: None)
        with pytest.raises(KeyboardInterrupt):
            fq.count(**ENDLESS, executor=pool, progress=interrupt)
        assert fq.count(14, executor=pool) == Q14
        # With the memory that it wants, this task would pass the limit.
        worker = client.run(os.getpid)
        fq.count(24, tasks=[0], checkpoint=tmp_path, executor=pool)
        assert client.run(os.getpid) == worker and fq.status(tmp_path)["tasks_done"] == 1
        with pytest.raises(ValueError, match="memory_limit"):
            fq.count(30, threads=64, executor=pool)


def test_a_scheduler_that_dies_ends_the_count_with_its_checkpoint_saved(tmp_path: Path) -> None:
    with scheduler_apart(tmp_path) as (scheduler, client):
        with pytest.raises(RuntimeError, match="takes no more work"):
            fq.count(
                21,
                checkpoint=tmp_path / "c",
                executor=client.get_executor(),
                progress=lambda share: share > 0 and scheduler.kill(),
            )
    assert fq.status(tmp_path / "c")["tasks_done"] > 0


def test_a_scheduler_without_the_package_is_named(tmp_path: Path) -> None:
    (tmp_path / "fastqueens.py").write_text("raise ImportError('no fastqueens here')")
    with scheduler_apart(tmp_path, PYTHONPATH=str(tmp_path)) as (_, client):
        with pytest.raises(RuntimeError, match="so does Dask's scheduler"):
            fq.count(14, executor=client.get_executor())


def test_the_package_does_not_import_dask() -> None:
    script = "import sys, fastqueens; sys.exit('distributed' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
