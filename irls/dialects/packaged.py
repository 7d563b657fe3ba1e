"""Reads the built-in model files a table at a time, so that only the ops in use cost time."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Literal

from irls.dialects.toml_keys import Table

Kind = Literal["ops", "functions"]
KINDS: tuple[Kind, ...] = ("ops", "functions")

GENERATED = Path(__file__).parent / "generated"
PROJECTS = Path(__file__).parent / "projects"
"""Generated too, from the ODS of projects other than MLIR itself."""
KEPT = Path(__file__).parent / "kept"

# Also matches the headers of sub-tables, such as [ops."x".memory] and [[ops."x".flow]].
_HEADER = re.compile(r'\n\[\[?(ops|functions)\."([^"\n]*)"')


@cache
def files() -> dict[str, list[Path]]:
    """Each dialect's generated file, then its hand-kept one. No path is made from the IR's text."""
    found: dict[str, list[Path]] = {}
    for file in (file for folder in (GENERATED, PROJECTS, KEPT) for file in folder.glob("*.toml")):
        found.setdefault(file.stem, []).append(file)
    return found


@cache
def _index(file: Path, kind: Kind) -> dict[str, str]:
    """The text of each name's table."""
    text = "\n" + file.read_text(encoding="utf-8")
    headers = list(_HEADER.finditer(text))
    ends = [header.start() for header in headers[1:]] + [len(text)]
    index: dict[str, str] = {}
    for header, end in zip(headers, ends, strict=False):
        if header[1] == kind:
            index[header[2]] = index.get(header[2], "") + text[header.start() : end]
    return index


def table_in(file: Path, kind: Kind, name: str) -> Table | None:
    text = _index(file, kind).get(name)
    return tomllib.loads(text)[kind][name] if text else None


def names_in(file: Path, kind: Kind) -> Collection[str]:
    return _index(file, kind).keys()


@cache
def upstream_dialects() -> frozenset[str]:
    return frozenset(stem for stem, found in files().items() if found[0].parent == GENERATED)


def is_generated(name: str) -> bool:
    """Whether an operation has a table that was made from ODS."""
    found = files().get(name.partition(".")[0], ())
    return any(file.parent != KEPT and name in names_in(file, "ops") for file in found)


def tables(kind: Kind, name: str) -> list[Table]:
    """The tables of one name, the generated one first."""
    stem = name.partition(".")[0] if kind == "ops" else "functions"
    found = (table_in(file, kind, name) for file in files().get(stem, ()))
    return [table for table in found if table is not None]


def names(kind: Kind) -> set[str]:
    stems = files() if kind == "ops" else ["functions"]
    return {name for stem in stems for file in files()[stem] for name in names_in(file, kind)}
