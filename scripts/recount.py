#!/usr/bin/env python3
"""Recount one task of the parity engine, from the definitions in docs/evidence.md alone.

    queens plan 14 --task 5 --format json | python3 recount.py

It prints the task's count and balance, to compare with its line in a checkpoint. It shares no code
with `queens`, and is slow: a task of N = 16 takes seconds, and one of N = 20 many minutes.
"""

import json
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any


def placements(n: int, rows: list[int], colour: int) -> Counter[int]:
    """Count, by their set of columns, the ways to put a queen of one colour in each row."""
    found: Counter[int] = Counter()

    def place(index: int, columns: int, falling: int, rising: int) -> None:
        if index == len(rows):
            found[columns] += 1
            return
        row = rows[index]
        for column in range((row + colour) % 2, n, 2):
            on, down, up = 1 << column, 1 << (column - row + n), 1 << (column + row)
            if not (columns & on or falling & down or rising & up):
                place(index + 1, columns | on, falling | down, rising | up)

    place(0, 0, 0, 0)
    return found


def halves(n: int, lines: int) -> tuple[str, str]:
    """The even half and the odd half of a set, as binary numerals."""
    digits = format(lines, f"0{n}b")[::-1]
    return digits[0::2][::-1], digits[1::2][::-1]


def least_oriented(half: str) -> int:
    """The least number among the rotations of a half and of its reverse."""
    images = (image[by:] + image[:by] for image in (half, half[::-1]) for by in range(len(half)))
    return min((int(image, 2) for image in images), default=0)


def key_function(task: dict[str, Any]) -> Callable[[int], tuple[int, int]]:
    """A function that gives the keys of a set's even half and of its odd half."""
    n = task["n"]

    def half_key(half: str, table: str) -> int:
        return int(task[table][hex(least_oriented(half))])

    @cache
    def keys(lines: int) -> tuple[int, int]:
        even, odd = halves(n, lines)
        return half_key(even, "even_keys"), half_key(odd, "odd_keys")

    return keys


def major_and_minor(n: int, keys: tuple[int, int]) -> tuple[int, int]:
    return keys if n % 2 else (max(keys), min(keys))


def against(value: int, bound: int) -> int:
    return (value < bound) + (value <= bound)


def weight(task: dict[str, Any], rows_key: int, even: str, keys: tuple[int, int]) -> int:
    """For rows with this major key, and columns with this even half and these keys."""
    n = task["n"]
    mirror = against(int(even, 2), int(even[::-1], 2)) if n % 2 else 1
    if task["scheme"] == "tori-1":
        return mirror * against(major_and_minor(n, keys)[0], rows_key)
    if hex(int(even or "0", 2)) not in task["even_columns"]:
        return 0
    return against(rows_key, keys[0]) * (mirror if n % 2 else against(keys[1], keys[0]))


def mix(major: int, first: int, second: int) -> int:
    word = (major << 32 | first << 16 | second) + 0x9E3779B97F4A7C15
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31


def main() -> None:
    task = json.load(sys.stdin)
    n, keys, count, balance = task["n"], key_function(task), 0, 0
    for unit in task["units"]:
        rows = int(unit["dark_rows"], 16)
        dark = placements(n, [row for row in range(n) if rows >> row & 1], 0)
        light = placements(n, [row for row in range(n) if not rows >> row & 1], 1)
        key, ours = major_and_minor(n, keys(rows))
        for columns, ways in dark.items():
            times = unit["weight"] * weight(task, key, halves(n, columns)[0], keys(columns))
            solutions = times * ways * light[columns ^ (1 << n) - 1]
            count += solutions
            major, theirs = major_and_minor(n, keys(columns))
            if major == key:
                balance += solutions * (mix(key, ours, theirs) - mix(key, theirs, ours))
    line = {"task": task["task"], "count": str(count), "balance": f"{balance % 2**64:016x}"}
    print(json.dumps(line, separators=(",", ":")))


if __name__ == "__main__":
    main()
