"""Counts the solutions of the N-queens problem, fast and exactly.

Rows and columns count from 0. A solution is a tuple of the queens' columns, from the first row
down.
"""

from ._functions import (
    check,
    clashes,
    count,
    estimate,
    report,
    sequence,
    solutions,
    solve,
    status,
)
from ._functions import parse_board as _parse_board
from ._native import Board

# It warns, which native code must leave to Python.
Board.parse = staticmethod(_parse_board)  # type: ignore[method-assign]

__all__ = [
    "Board",
    "check",
    "clashes",
    "count",
    "estimate",
    "report",
    "sequence",
    "solutions",
    "solve",
    "status",
]
