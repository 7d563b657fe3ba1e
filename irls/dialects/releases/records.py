"""Reads the records of MLIR's releases, an operation at a time.

`generated/` has a table for each operation in which the releases differ: `since` and `until`, the
`model` of one that the latest has dropped, and `earlier`, which lists the keys that were different.
`kept.toml` has what ODS does not tell.
"""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path

from irls.dialects import packaged
from irls.dialects.toml_keys import Table
from irls.ir.models.operation import MLIR_RELEASES

GENERATED = Path(__file__).parent / "generated"
KEPT = Path(__file__).parent / "kept.toml"
LATER = MLIR_RELEASES.stop
"""Stands for every release after those that irls knows."""


@cache
def files() -> dict[str, Path]:
    return {file.stem: file for file in GENERATED.glob("*.toml")}


@cache
def kept() -> Table:
    return tomllib.loads(KEPT.read_text(encoding="utf-8"))


def record(name: str) -> Table:
    file = files().get(name.partition(".")[0])
    return (file and packaged.table_in(file, "ops", name)) or {}


def latest_table(name: str) -> Table | None:
    """What the ODS of the last release that has the operation says."""
    dialect = name.partition(".")[0]
    is_upstream = dialect in packaged.upstream_dialects()
    current = packaged.table_in(packaged.files()[dialect][0], "ops", name) if is_upstream else None
    return record(name).get("model") if current is None else current


def last_tables(name: str) -> list[Table]:
    """The model of an operation that the latest release has dropped."""
    if (table := record(name).get("model")) is None:
        return []
    return [table, kept()["ops"].get(name, {})]


def releases(name: str) -> range:
    if latest_table(name) is not None or name in kept()["without_ods"]:
        found = record(name)
        return range(found.get("since", MLIR_RELEASES.start), found.get("until", LATER) + 1)
    return range(LATER, LATER + (name in _later_names(name.partition(".")[0])))


def names(dialect: str) -> set[str]:
    """They include all that the latest release lacks."""
    file = files().get(dialect)
    return {*(packaged.names_in(file, "ops") if file else ()), *_later_names(dialect)}


def _later_names(dialect: str) -> list[str]:
    return [f"{dialect}.{name}" for name in kept()["later"].get(dialect, "").split()]
