from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict, final, overload

from typing_extensions import TypeAlias, Unpack

_Path: TypeAlias = str | PathLike[str]
_Piece: TypeAlias = Literal["queen", "superqueen", "semiqueen"]
_Squares: TypeAlias = Iterable[Sequence[int]]

class _BoardOptions(TypedDict, total=False):
    queens: _Squares
    blocked: _Squares
    piece: _Piece
    torus: bool

class _Resources(TypedDict, total=False):
    engine: Literal["parity", "bitmask", "array", "stack"]
    simd: Literal["avx512", "avx2", "neon", "none"]
    threads: int
    memory: int | str
    split_depth: int
    mirror: bool

class _CountOptions(_BoardOptions, _Resources, total=False):
    distinct: bool
    dark_rows: int
    checkpoint: _Path
    time_limit: float
    progress: Callable[[float], object]

@final
class Board:
    def __new__(cls, n: int | Board, **options: Unpack[_BoardOptions]) -> Board: ...
    @staticmethod
    def parse(text: str) -> Board: ...
    @property
    def n(self) -> int: ...
    def _repr_svg_(self) -> str: ...

@overload
def count(n: int | Board, **options: Unpack[_CountOptions]) -> int: ...
@overload
def count(n: int | Board, *, shard: tuple[int, int], **options: Unpack[_CountOptions]) -> None: ...
def solutions(n: int) -> Iterator[tuple[int, ...]]: ...
def solve(
    n: int | Board, *, seed: int | None = None, **options: Unpack[_BoardOptions]
) -> tuple[int, ...] | None: ...
def check(columns: Sequence[int]) -> bool: ...
def clashes(columns: Sequence[int]) -> list[str]: ...
@overload
def sequence(name: str, indexes: int) -> int: ...
@overload
def sequence(name: str, indexes: Iterable[int]) -> list[int]: ...
def estimate(n: int, seconds: float = 10.0, **options: Unpack[_Resources]) -> dict[str, Any]: ...
def status(*folders: _Path) -> dict[str, Any]: ...
def report(*folders: _Path) -> dict[str, Any]: ...
def run_program(words: list[str]) -> int: ...
