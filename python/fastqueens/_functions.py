"""The package's functions."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Iterable, Iterator, Sequence, Sized
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, SupportsIndex, cast, overload

from . import _campaign, _native, _waiting
from ._native import Board, Job
from ._types import BoardOptions, CountOptions, Path, Progress, Squares, Subject

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def count(n: Subject, **options: Unpack[CountOptions]) -> int: ...
@overload
def count(
    n: Subject, *, shard: Sequence[SupportsIndex], **options: Unpack[CountOptions]
) -> None: ...
@overload
def count(
    n: Subject, *, tasks: Iterable[SupportsIndex], **options: Unpack[CountOptions]
) -> int | None: ...
def count(
    n: Subject,
    *,
    queens: Squares | None = None,
    blocked: Squares | None = None,
    piece: str | None = None,
    torus: bool | None = None,
    distinct: bool = False,
    engine: str | None = None,
    simd: str | None = None,
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | str | None = None,
    split_depth: SupportsIndex | None = None,
    mirror: bool | None = None,
    dark_rows: SupportsIndex | None = None,
    checkpoint: Path | None = None,
    scheme: str | None = None,
    shard: Sequence[SupportsIndex] | None = None,
    tasks: Iterable[SupportsIndex] | None = None,
    time_limit: float | None = None,
    executor: Executor | None = None,
    parts_at_once: SupportsIndex | None = None,
    progress: Progress = None,
) -> int | None:
    """The number of solutions of a board of `n`, or of a `Board`.

    The keywords are those of `Board` and the options of `queens count`, with time_limit in seconds.
    `progress` is True for a bar, or is called with the share that is done. A shard or some of the
    tasks return None, and a count that meets its time limit raises TimeoutError.

    With an `executor` from `concurrent.futures` or Dask, its workers do the counting. Then simd,
    threads (by default 1) and memory are for each part, and `parts_at_once` fixes how many parts
    are out at a time.
    """
    options = {name: value for name, value in locals().items() if value is not None}
    del options["n"]
    options.pop("executor", None)
    with _waiting.shown(options.pop("progress", None)) as show:
        if executor is not None:
            return _campaign.count(n, options, executor, show, _native.count)
        return cast("int | None", _waiting.answer(_native.count(n, options), show))


def solutions(
    n: Subject, *, distinct: bool = False, **options: Unpack[BoardOptions]
) -> Iterator[tuple[int, ...]]:
    """Every solution of a board of `n`, or of a `Board`, lazily, in the order of their columns.

    With `distinct`, only the first of those that differ by a rotation or a mirror.
    """
    if _is_a_size(n) and not distinct and not options:
        return _native.Solutions(cast(SupportsIndex, n))
    return _waiting.solutions(_native.visit(Board(n, **options), distinct))


def _is_a_size(n: Subject) -> bool:
    return not isinstance(n, (Board, Sized))


def solve(
    n: Subject, *, seed: SupportsIndex | None = None, **options: Unpack[BoardOptions]
) -> tuple[int, ...] | None:
    """One solution, or None. With a `seed`, or on a `Board`, it is searched for, up to 64 wide."""
    if not _is_a_size(n) or seed is not None or options:
        columns = _waiting.answer(_native.solve(n, 0 if seed is None else seed, options))
    else:
        columns = _native.construct(cast(SupportsIndex, n))
    return None if columns is None else tuple(columns)


def check(columns: Iterable[Any] | str) -> bool:
    """Whether these columns are a solution. `clashes` says why not.

    It also takes a matrix with 1 for each queen, and any other layout that `queens check` reads.
    """
    if isinstance(columns, str):
        is_a_solution, notes = _native.check_text(columns)
        _waiting.warn(notes, stacklevel=2)
        return is_a_solution
    # A data frame would give its labels, and the rows of numpy's `matrix` are matrices again.
    values = getattr(columns, "values", columns) if hasattr(columns, "iloc") else columns
    items: list[Any] = list(values.tolist() if hasattr(values, "tolist") else values)
    if any(isinstance(item, Sized) for item in items):
        return _native.check_text(json.dumps(items, default=lambda array: array.tolist()))[0]
    try:
        return not clashes(items)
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

    It takes threads, progress, checkpoint, shard and executor as `count` does. Several terms each
    get a folder below the checkpoint. One term also takes tasks.
    """
    _native.check_sequence(name)
    progress = options.pop("progress", None)
    executor = options.pop("executor", None)

    def job(index: Any, options: dict[str, Any]) -> Job:
        return _native.term(name, index, {k: v for k, v in options.items() if k != "sequence"})

    def term(index: SupportsIndex, options: dict[str, Any]) -> Any:
        with _waiting.shown(progress) as show:
            if executor is not None:
                return _campaign.count(index, {**options, "sequence": name}, executor, show, job)
            return _waiting.answer(job(index, options), show)

    def below(index: SupportsIndex) -> dict[str, Any]:
        if options.get("checkpoint") is None:
            return options
        folder = f"{name.upper()}-{operator.index(index)}"
        return {**options, "checkpoint": os.path.join(options["checkpoint"], folder)}

    try:
        several = iter(indexes)
    except TypeError:
        return cast("int | None", term(indexes, options))
    if options.get("tasks") is not None:
        raise ValueError("tasks are for one term: give one index")
    return [term(index, below(index)) for index in several]


def estimate(n: Subject, seconds: float = 10.0, **options: Any) -> dict[str, Any]:
    """The time, memory and likely count of a board, from `seconds` of samples of its real work.

    It takes the board and the resources of `count`. With `sequence`, `n` is an index of that.
    """
    return dict(json.loads(_waiting.answer(_native.estimate(n, seconds, options))))
