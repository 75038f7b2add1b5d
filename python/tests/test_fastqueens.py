"""The installed package, as a user meets it."""

import importlib.metadata
import inspect
import itertools
import multiprocessing
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fastqueens as fq
import numpy as np
import pytest


def test_counts_take_the_options_of_the_command() -> None:
    assert fq.count(12) == fq.count(12, engine="bitmask", simd="none", memory="64MiB") == 14200
    assert fq.count(8, distinct=True, threads=1) == 12
    assert fq.count(12, dark_rows=0x1A7) == 24
    assert fq.count(8, queens=[(3, 3), [4, 1]]) == 2
    assert fq.count(fq.Board.parse("x...\n....\n....\n....")) == 2
    assert fq.count(7, torus=True) == 28
    assert fq.count(11, piece="superqueen") == 44


def test_solutions_are_lazy_tuples() -> None:
    assert list(fq.solutions(4)) == [(1, 3, 0, 2), (2, 0, 3, 1)]
    assert all(map(fq.check, itertools.islice(fq.solutions(22), 3)))


def test_solving_and_checking() -> None:
    assert (fq.solve(3), fq.solve(4)) == (None, (1, 3, 0, 2))
    assert fq.solve(40, seed=1) == fq.solve(40, seed=1) != fq.solve(40, seed=2)
    assert fq.solve(4, queens=[(0, 2)]) == (2, 0, 3, 1)
    assert not fq.check([0, 1]) and not fq.check([1, 3, 0, -2])
    assert fq.clashes([0, 1]) == ["the queens at 0,0 and 1,1 share a diagonal"]


def test_sequences_and_estimates() -> None:
    assert fq.sequence("A002562", range(4, 9)) == [1, 2, 1, 6, 12]
    assert fq.sequence("A051223", 10) == 4
    assert fq.estimate(8, 0.2)["count"]["likely"] == 92
    assert fq.estimate(22, 0.2, torus=True)["count"]["likely"] == 0
    assert fq.estimate(5, 0.2, sequence="A032522")["count"]["likely"] == 2


def test_a_term_takes_threads_shards_and_a_checkpoint(tmp_path: Path) -> None:
    assert fq.sequence("A032522", 21, threads=1, checkpoint=tmp_path, shard=(0, 2)) is None
    assert fq.sequence("A032522", 21, checkpoint=tmp_path) == 375664
    assert fq.sequence("A319283", 4, threads=1) == 17
    with pytest.raises(ValueError, match="one term"):
        fq.sequence("A032522", [4, 5], tasks=[0])


def test_a_report_numbers_its_hosts_and_exports(tmp_path: Path) -> None:
    fq.count(12, checkpoint=tmp_path / "c")
    assert fq.report(tmp_path / "c", hosts=True)["hosts"][0]["host"] != "host 1"
    exported = fq.report(tmp_path / "c", export=tmp_path / "e")
    assert (exported["hosts"][0]["host"], exported["term"]) == ("host 1", 14200)
    assert exported == fq.report(tmp_path / "c") == fq.report(tmp_path / "e")


def test_shards_status_and_report(tmp_path: Path) -> None:
    assert fq.count(12, checkpoint=tmp_path, shard=(0, 2)) is None
    assert 0 < fq.status(tmp_path)["tasks_done"] < 30 and fq.report(tmp_path)["count"] is None
    (tmp_path / "foreign.jsonl").write_text("{}")
    with pytest.warns(UserWarning, match="foreign.jsonl"):
        assert fq.count(12, checkpoint=str(tmp_path)) == fq.report(tmp_path)["count"] == 14200


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: fq.count(31), ValueError, "0 to 30"),
        (lambda: fq.count(-1), ValueError, "out of range"),
        (lambda: fq.count(8, thread=2), TypeError, "'thread'"),
        (lambda: fq.count(8, engine="quick"), ValueError, "parity, bitmask"),
        (lambda: fq.count(8, queens=[(8, 0)]), ValueError, "off a board"),
        (lambda: fq.count(8, time_limit=-1), ValueError, "seconds"),
        (lambda: fq.count(28, time_limit=0.05), TimeoutError, "time limit"),
        (lambda: fq.solve(10**12), ValueError, "out of range"),
        (lambda: fq.status("nowhere"), FileNotFoundError, "nowhere"),
        (lambda: fq.Board.parse(".K"), ValueError, "line 1"),
    ],
)
def test_errors_are_ordinary_exceptions(call, error, words) -> None:
    with pytest.raises(error, match=words):
        call()


def test_progress_is_reported_and_can_stop_a_count() -> None:
    shares: list[float] = []
    fq.count(18, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        fq.count(28, progress=lambda share: share / 0)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_raises_with_the_checkpoint_saved(tmp_path: Path) -> None:
    def interrupt() -> None:
        while not any('"task"' in file.read_text() for file in tmp_path.iterdir()):
            time.sleep(0.02)
        signal.raise_signal(signal.SIGINT)

    # This thread can only run if the count has released the GIL.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        fq.count(24, checkpoint=tmp_path)
    signal.signal(signal.SIGINT, previous)
    assert fq.status(tmp_path)["tasks_done"] > 0


def test_threads_and_processes() -> None:
    work = [10, 11, fq.Board(7, torus=True, blocked=[(0, 0)])]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(fq.count, work)) == [724, 2680, 24]
    for method in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(method).Pool(2) as processes:
            assert processes.map(fq.count, work) == [724, 2680, 24]


@pytest.mark.parametrize(
    "work",
    [
        "fq.count(26, progress=lambda share: (started.set(), time.sleep(0.01)))",
        "[(fq.count(4), started.set()) for _ in itertools.count()]",
        "[started.set() for _ in fq.solutions(fq.Board(21, blocked=[(0, 0)]))]",
    ],
)
def test_a_daemon_thread_lets_the_interpreter_exit(work: str) -> None:
    script = f"""
import importlib.metadata
import inspect
import itertools, threading, time, fastqueens as fq
class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
started, slow_exit = threading.Event(), SlowExit()
threading.Thread(target=lambda: {work}, daemon=True).start()
started.wait()
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")


class Whole:
    """It has nothing but `__index__`."""

    def __init__(self, value: int) -> None:
        self.value = value

    def __index__(self) -> int:
        return self.value


@pytest.mark.parametrize("whole", [Whole, np.int64])
def test_any_integer_and_any_pair_will_do(whole, tmp_path: Path) -> None:
    assert fq.solve(whole(100)) == fq.solve(100)
    assert fq.solve(whole(9), seed=whole(1)) == fq.solve(9, seed=1)
    assert len(list(fq.solutions(whole(6)))) == fq.sequence("A000170", whole(6)) == 4
    assert fq.sequence("A000170", [whole(4)]) == [2]
    assert fq.check([whole(column) for column in (1, 3, 0, 2)]) and fq.check(np.array([0]))
    assert fq.count(whole(8), queens=[[whole(3), whole(3)], np.array([4, 1])]) == 2
    assert fq.count(8, threads=whole(2), memory=whole(1 << 28), split_depth=whole(2)) == 92
    assert fq.count(12, dark_rows=whole(0x1A7), time_limit=whole(600)) == 24
    assert fq.count(8, checkpoint=tmp_path, shard=[whole(0), whole(2)]) is None
    assert fq.estimate(whole(4), 0.01)["count"]["likely"] == 2


def test_a_board_has_a_hash_and_solutions() -> None:
    assert len({fq.Board(4), fq.Board(4), fq.Board(4, torus=True)}) == 2
    assert list(fq.solutions(fq.Board(4, queens=[(0, 2)]))) == [(2, 0, 3, 1)]
    assert list(fq.solutions(fq.Board(10))) == list(fq.solutions(10))
    assert fq.check(next(fq.solutions(fq.Board(21, blocked=[(0, 0)]))))


def test_text_is_read_as_the_program_reads_it() -> None:
    with pytest.warns(UserWarning, match="pairs of row and column"):
        assert fq.check("[[0,2],[1,4],[2,1],[3,3],[4,0]]")
    with pytest.warns(UserWarning, match="empty cells"):
        assert fq.Board.parse(",Q,\n,,\n,,") == fq.Board(3, queens=[(0, 1)])
    assert not fq.check("Q.\n..") and not fq.check("0 2 3 4") and not fq.check([3, 5, 2, 4, 1])
    with pytest.raises(ValueError, match="cut short"):
        fq.check("[1, 3, 0")


@pytest.mark.skipif(sys.platform == "win32", reason="it sets a POSIX limit")
def test_the_program_stops_at_a_limit_on_file_size_as_the_binary_does(tmp_path: Path) -> None:
    program = shutil.which("queens", path=Path(sys.executable).parent) or "queens"
    counting = subprocess.Popen([program, "24", "--checkpoint", tmp_path], stderr=subprocess.PIPE)
    while not any(tmp_path.iterdir()):
        time.sleep(0.02)
    counting.send_signal(signal.SIGXFSZ)
    assert b"stopped by SIGXFSZ" in counting.communicate()[1]
    assert counting.returncode == 128 + signal.SIGXFSZ


def test_a_board_draws_itself_and_pickles() -> None:
    board = fq.Board(4, queens=enumerate((1, 3, 0, 2)), piece="semiqueen")
    assert board._repr_svg_().count("<use ") == 4
    assert pickle.loads(pickle.dumps(board)) == board != fq.Board(4)


def test_what_a_notebook_tries_first(capsys: pytest.CaptureFixture[str]) -> None:
    assert len(list(fq.solutions(8, distinct=True))) == 12
    assert len(list(fq.solutions(8, queens=[(3, 3), (4, 1)]))) == 2
    assert fq.count(8, queens=["d5", "b4"]) == 2 and fq.count(8, queens="d4") == 8
    solution = fq.solve(4)
    matrix = np.eye(4, dtype=int)[list(solution)]
    assert fq.check(matrix) and fq.check(matrix == 1) and fq.check(matrix * 1.0)
    assert fq.check(list(matrix)) and not fq.check(np.eye(4))
    board = fq.Board(solution)
    assert board == fq.Board(4, queens=solution) == fq.Board(np.array(solution))
    assert board.queens == list(enumerate(solution))
    assert str(fq.Board(board, blocked=["a1"])) == ". Q . .\n. . . Q\nQ . . .\nx . Q ."
    assert fq.__version__ == importlib.metadata.version("fastqueens")
    assert {"threads", "queens", "executor"} <= inspect.signature(fq.count).parameters.keys()
    assert fq.count(12, progress=True) == fq.count(12, progress=False) == 14200
    assert "100%|" in capsys.readouterr().err
    with pytest.raises(ValueError, match="a column for each of the 8 rows"):
        fq.count(8, queens=(3, 3))


def test_a_campaign_is_merged_and_audited(tmp_path: Path) -> None:
    parts = [tmp_path / "a", tmp_path / "b"]
    for shard, folder in enumerate(parts):
        fq.count(12, checkpoint=folder, shard=(shard, 2))
    whole = tmp_path / "whole"
    assert fq.merge(parts[0], into=whole, contributor="Ada") is None
    assert fq.merge(*parts) == fq.merge(parts[1], into=whole) == 14200
    assert fq.merge(whole, distinct=True) == 1787
    assert len(fq.audit(whole, share=0.1)["tasks"]) == 3
    assert fq.audit(whole, all=True, threads=1)["differences"] == []
    assert fq.status(whole)["tasks_audited"] == 30
    with pytest.raises(ValueError, match="only one of"):
        fq.audit(whole, all=True, sample=3)


def test_the_program_is_installed() -> None:
    program = shutil.which("queens", path=Path(sys.executable).parent) or "queens"
    ran = subprocess.run([program, "8"], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, "92\n")
    assert subprocess.run([program, "check", "0", "1"], capture_output=True).returncode == 1
