"""Spells the keys of a TOML table, and the mistakes at them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

Table = Mapping[str, Any]
KeyPath = tuple[str | int, ...]

FORMAT_VERSION = 1


class TableError(ValueError):
    """A mistake at one key. `item` leads on from it to the name or list item at fault."""

    def __init__(self, path: KeyPath, problem: str, item: KeyPath = ()) -> None:
        super().__init__(f"`{spell_path(path)}`: {problem}")
        self.path = path
        self.problem = problem
        self.item = item


def spell_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else spell_string(name)


def spell_string(text: str) -> str:
    """JSON's escapes are TOML's, which also forbids a raw DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def spell_path(path: KeyPath) -> str:
    parts = (f"[{part}]" if isinstance(part, int) else f".{spell_key(part)}" for part in path)
    return "".join(parts).removeprefix(".")


def suggestion(word: str, valid: Iterable[str], cutoff: float = 0.0) -> str:
    """The end of a message: the valid word that is nearest, if any is at least `cutoff` alike."""
    from difflib import get_close_matches  # Only mistakes pay for the import.

    nearest = get_close_matches(word, sorted(valid), n=1, cutoff=cutoff)
    return f"; did you mean `{nearest[0]}`?" if nearest else ""
