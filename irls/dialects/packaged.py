"""Reads the built-in model files a table at a time, so that only the ops in use cost time."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from irls.dialects.tables import Table

Kind = Literal["ops", "functions"]
KINDS: tuple[Kind, ...] = ("ops", "functions")

ROOT = Path(__file__).parent / "models"
LAYERS = ("generated", "external", "syntax", "traits", "memory", "tensors", "liveness")

# Also matches the headers of sub-tables, such as [ops."x".memory] and [[ops."x".flow]].
_HEADER = re.compile(r"""\n\[\[?(ops|functions)\.("[^"\n]*"|'[^'\n]*'|[\w-]+)""")


@cache
def files() -> dict[str, list[Path]]:
    """The files of each dialect, in the order of the layers. No path is made from the IR's text."""
    found: dict[str, list[Path]] = {}
    for layer in LAYERS:
        for file in (ROOT / layer).glob("*.toml"):
            found.setdefault(file.stem, []).append(file)
    return found


@cache
def _index(kind: Kind, stem: str) -> dict[str, list[str]]:
    """For each name, the text of its table in each layer that has one."""
    index: dict[str, list[str]] = {}
    for file in files()[stem]:
        text = "\n" + file.read_text(encoding="utf-8")
        headers = list(_HEADER.finditer(text))
        ends = [header.start() for header in headers[1:]] + [len(text)]
        pieces: dict[str, str] = {}
        for header, end in zip(headers, ends, strict=False):
            if header[1] == kind:
                name = header[2].strip("\"'")
                pieces[name] = pieces.get(name, "") + text[header.start() : end]
        for name, piece in pieces.items():
            index.setdefault(name, []).append(piece)
    return index


def tables(kind: Kind, name: str) -> list[Table]:
    """The tables of one name, the weakest first."""
    stem = name.partition(".")[0] if kind == "ops" else "functions"
    if stem not in files():
        return []
    return [tomllib.loads(text)[kind][name] for text in _index(kind, stem).get(name, ())]


def names(kind: Kind) -> set[str]:
    stems = files().keys() if kind == "ops" else files().keys() & {"functions"}
    return {name for stem in stems for name in _index(kind, stem)}
