"""The types of the package's arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from os import PathLike
from typing import Literal, SupportsIndex, TypedDict, Union

Path = Union[str, "PathLike[str]"]
Squares = Iterable[Sequence[SupportsIndex]]


class BoardOptions(TypedDict, total=False):
    queens: Squares
    blocked: Squares
    piece: Literal["queen", "superqueen", "semiqueen"]
    torus: bool


class Resources(TypedDict, total=False):
    engine: Literal["parity", "bitmask", "array", "stack"]
    simd: Literal["avx512", "avx2", "neon", "none"]
    threads: SupportsIndex
    memory: SupportsIndex | str
    split_depth: SupportsIndex
    mirror: bool


class CountOptions(BoardOptions, Resources, total=False):
    distinct: bool
    dark_rows: SupportsIndex
    checkpoint: Path
    scheme: str
    time_limit: float
    executor: Executor
    parts_at_once: SupportsIndex
    progress: Callable[[float], object]
