"""The package's functions."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, cast, overload

from . import _campaign, _native, _waiting
from ._native import Board
from ._types import BoardOptions, CountOptions, Path

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def count(n: SupportsIndex | Board, **options: Unpack[CountOptions]) -> int: ...
@overload
def count(
    n: SupportsIndex | Board, *, shard: Sequence[SupportsIndex], **options: Unpack[CountOptions]
) -> None: ...
@overload
def count(
    n: SupportsIndex | Board, *, tasks: Iterable[SupportsIndex], **options: Unpack[CountOptions]
) -> int | None: ...
def count(n: SupportsIndex | Board, **options: Any) -> int | None:
    """The number of solutions of a board of `n`, or of a `Board`.

    The keywords are the options of `queens count`: engine, simd, threads, memory, split_depth,
    mirror, distinct, dark_rows, checkpoint, scheme, shard, tasks and time_limit (in seconds), and
    those of `Board`. `progress` is called with the share that is done. A shard or some of the
    tasks return None, and a count that meets its time limit raises TimeoutError.

    With an `executor` from `concurrent.futures` or Dask, its workers do the counting. Then simd,
    threads (by default 1) and memory are for each part, and `parts_at_once` fixes how many parts
    are out at a time.
    """
    progress = options.pop("progress", None)
    executor = options.pop("executor", None)
    if executor is not None:
        return _campaign.count(n, options, executor, progress)
    return cast("int | None", _waiting.answer(_native.count(n, options), progress))


def solutions(n: SupportsIndex | Board) -> Iterator[tuple[int, ...]]:
    """Every solution of a board of `n`, or of a `Board`, lazily, in the order of their columns."""
    return _waiting.solutions(_native.visit(n)) if isinstance(n, Board) else _native.Solutions(n)


def solve(
    n: SupportsIndex | Board, *, seed: SupportsIndex | None = None, **options: Unpack[BoardOptions]
) -> tuple[int, ...] | None:
    """One solution, or None. With a `seed`, or on a `Board`, it is searched for, up to 64 wide."""
    if isinstance(n, Board) or seed is not None or options:
        columns = _waiting.answer(_native.solve(n, 0 if seed is None else seed, options))
    else:
        columns = _native.construct(n)
    return None if columns is None else tuple(columns)


def check(columns: Sequence[SupportsIndex] | str) -> bool:
    """Whether these columns are a solution. `clashes` says why not.

    A string may have any layout that `queens check` reads.
    """
    if isinstance(columns, str):
        is_a_solution, notes = _native.check_text(columns)
        _waiting.warn(notes, stacklevel=2)
        return is_a_solution
    try:
        return not clashes(columns)
    except ValueError:
        return False


def clashes(columns: Sequence[SupportsIndex]) -> list[str]:
    """The queens that attack each other, in words."""
    return _native.clashes(columns)


def parse_board(text: str) -> Board:
    """The board in a grid, a list or one of CSPLib's layouts. A warning tells of an unusual one."""
    board, notes = _native.read_board(text)
    _waiting.warn(notes, stacklevel=2)
    return board


@overload
def sequence(name: str, indexes: Iterable[SupportsIndex], **options: Any) -> list[int]: ...
@overload
def sequence(
    name: str, indexes: SupportsIndex, *, shard: Sequence[SupportsIndex], **options: Any
) -> None: ...
@overload
def sequence(name: str, indexes: SupportsIndex, **options: Any) -> int: ...
def sequence(name: str, indexes: Any, **options: Any) -> int | list[int] | None:
    """A term of an OEIS sequence such as "A051223", or a list of them for several indexes.

    It takes threads and progress as `count` does. One term also takes checkpoint, shard and tasks.
    """
    _native.check_sequence(name)
    progress = options.pop("progress", None)
    try:
        several = iter(indexes)
    except TypeError:
        return cast("int | None", _waiting.answer(_native.term(name, indexes, options), progress))
    if any(options.get(key) is not None for key in ("checkpoint", "shard", "tasks")):
        raise ValueError("checkpoint, shard and tasks are for one term: give one index")
    return [_waiting.answer(_native.term(name, index, options), progress) for index in several]


def estimate(n: SupportsIndex | Board, seconds: float = 10.0, **options: Any) -> dict[str, Any]:
    """The time, memory and likely count of a board, from `seconds` of samples of its real work.

    It takes the board and the resources of `count`. With `sequence`, `n` is an index of that.
    """
    return dict(json.loads(_waiting.answer(_native.estimate(n, seconds, options))))


def status(*folders: Path) -> dict[str, Any]:
    """How far the checkpoint in these folders has come, as `queens status` has it."""
    return dict(json.loads(_waiting.answer(_native.status(folders))))


def report(*folders: Path, hosts: bool = False, export: Path | None = None) -> dict[str, Any]:
    """The evidence for a checkpoint's total, as `queens report` has it.

    Its "count" is None while a task is missing or a check fails. Hosts are numbered, unless `hosts`
    asks for their names. `export` names a new folder for the page and a copy of the checkpoint.
    """
    total, term, evidence = json.loads(_waiting.answer(_native.report(folders, hosts, export)))
    return {**evidence, "count": total, "term": term}
