"""The functions that take checkpoints."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex, cast

from . import _native, _waiting
from ._types import Path, Progress


def merge(
    *folders: Path, into: Path | None = None, contributor: str | None = None, distinct: bool = False
) -> int | None:
    """The total of the checkpoint in these folders, or None while a task is missing.

    With `into`, their records are first copied to that folder, under the name of any `contributor`.
    """
    return cast("int | None", _waiting.answer(_native.merge(folders, into, contributor, distinct)))


def audit(
    *folders: Path,
    sample: SupportsIndex | None = None,
    share: float | None = None,
    tasks: Iterable[SupportsIndex] | None = None,
    all: bool = False,
    seed: SupportsIndex | None = None,
    shard: Sequence[SupportsIndex] | None = None,
    plain: bool = False,
    again: bool = False,
    repair: bool = False,
    simd: str | None = None,
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | str | None = None,
    time_limit: float | None = None,
    progress: Progress = None,
) -> dict[str, Any]:
    """Works recorded tasks out again, as `queens audit` does. A `share` of 2% is 0.02.

    It raises RuntimeError if it finds a wrong record and does not repair it.
    """
    options = dict(locals())
    del options["folders"], options["progress"]
    with _waiting.shown(progress) as show:
        return dict(json.loads(_waiting.answer(_native.audit(folders, options), show)))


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
