"""Counts the solutions of the N-queens problem, fast and exactly.

Rows and columns count from 0. A solution is a tuple of the queens' columns, from the first row
down.
"""

from ._checkpoints import audit, merge, report, status
from ._functions import (
    check,
    clashes,
    count,
    estimate,
    sequence,
    solutions,
    solve,
)
from ._functions import parse_board as _parse_board
from ._native import VERSION, Board

__version__ = VERSION

# It warns, which native code must leave to Python.
Board.parse = staticmethod(_parse_board)  # type: ignore[method-assign]

__all__ = [
    "Board",
    "audit",
    "check",
    "clashes",
    "count",
    "estimate",
    "merge",
    "report",
    "sequence",
    "solutions",
    "solve",
    "status",
]
