"""Counts the solutions of the N-queens problem, fast and exactly.

Rows and columns count from 0. A solution is a tuple of the queens' columns, from the first row
down.
"""

from ._native import (
    Board,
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
