"""Keeps the meaning of tables that users wrote against the built-in models of an earlier irls.

Those of other projects were written by hand, with other names and laxer syntax than their ODS has.
"""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path

from irls.dialects import packaged
from irls.dialects.imports import names_in, parts
from irls.dialects.releases.renaming import LISTS
from irls.dialects.toml_keys import Table

FILE = Path(__file__).with_suffix(".toml")
_UNCHANGED_DIALECTS = ("ll", "std", "")
"""Apart from upstream's."""


def tables(name: str) -> list[Table] | None:
    """What was built in for an operation, which may be nothing. None if today's serves as well."""
    if (table := packaged.table_in(FILE, "ops", name)) is not None:
        return [table]
    today = packaged.tables("ops", name)
    if name in _without_formats():
        return [*today, {"formats": []}]
    dialect = name.partition(".")[0] if "." in name else ""
    is_unchanged = dialect in _UNCHANGED_DIALECTS or dialect in packaged.upstream_dialects()
    return None if is_unchanged or not today else []


@cache
def _without_formats() -> frozenset[str]:
    head = FILE.read_text(encoding="utf-8").partition("\n[")[0]
    return frozenset(tomllib.loads(head)["without_formats"].split())


def is_meant(own: list[Table], former: list[Table], today: list[Table]) -> bool | None:
    """Whether the names in a user's tables are for the former model. None if they do not tell."""
    listed = _lists(own)
    before, now = (parts(_lists(layers) | listed) for layers in (former, today))
    named = {name for table in own for name in names_in(table)}
    if named & (before - now) or parts(_lists(today)) - now:
        return True
    return False if named & (now - before) else None


def _lists(layers: list[Table]) -> dict[str, list[str]]:
    return {key: table[key] for table in layers for key in LISTS if key in table}
