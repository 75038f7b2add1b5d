#!/usr/bin/env python3
"""Recount one task of the parity engine, from the definitions in docs/evidence.md alone.

    queens plan 14 --task 5 --format json | python3 recount.py

It prints the task's count and balance, to compare with its line in a checkpoint. It shares no code
with `queens`, and is slow: a task of N = 16 takes seconds, and one of N = 20 many minutes.
"""

import json
import sys
from collections import Counter
from functools import cache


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


@cache
def half_key(n: int, half: str) -> int:
    images = [half, half[::-1]]
    if n % 2 == 0:
        images += [image.translate(str.maketrans("01", "10")) for image in images]
    turns = (image[turn:] + image[:turn] for image in images for turn in range(len(half)))
    return min((int(turned, 2) for turned in turns), default=0)


def keys(n: int, lines: int) -> tuple[int, int]:
    """A set's major key and its minor key."""
    even, odd = (half_key(n, half) for half in halves(n, lines))
    return (even, odd) if n % 2 else (max(even, odd), min(even, odd))


def against(value: int, bound: int) -> int:
    return (value < bound) + (value <= bound)


def column_weight(n: int, key: int, columns: int) -> int:
    even = halves(n, columns)[0]
    mirror = against(int(even, 2), int(even[::-1], 2)) if n % 2 else 1
    return mirror * against(keys(n, columns)[0], key)


def mix(major: int, first: int, second: int) -> int:
    word = (major << 32 | first << 16 | second) + 0x9E3779B97F4A7C15
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31


def main() -> None:
    task = json.load(sys.stdin)
    n, key, count, balance = task["n"], task["key"], 0, 0
    for unit in task["units"]:
        rows = int(unit["dark_rows"], 16)
        dark = placements(n, [row for row in range(n) if rows >> row & 1], 0)
        light = placements(n, [row for row in range(n) if not rows >> row & 1], 1)
        for columns, ways in dark.items():
            weight = unit["weight"] * column_weight(n, key, columns)
            solutions = weight * ways * light[columns ^ (1 << n) - 1]
            count += solutions
            (major, theirs), ours = keys(n, columns), keys(n, rows)[1]
            if major == key:
                balance += solutions * (mix(key, ours, theirs) - mix(key, theirs, ours))
    line = {"task": task["task"], "count": str(count), "balance": f"{balance % 2**64:016x}"}
    print(json.dumps(line, separators=(",", ":")))


if __name__ == "__main__":
    main()
