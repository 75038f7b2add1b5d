"""The types of the package's arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from os import PathLike
from typing import TYPE_CHECKING, Literal, SupportsIndex, TypedDict, Union

if TYPE_CHECKING:
    from ._native import Board

Path = Union[str, "PathLike[str]"]
Subject = Union[SupportsIndex, "Board", Sequence[SupportsIndex]]
"""A size, a board, or the columns of a solution."""
Squares = Iterable[Union[Sequence[SupportsIndex], str, SupportsIndex]]
Progress = Union[Callable[[float], object], bool, None]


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
    progress: Progress
