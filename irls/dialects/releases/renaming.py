"""Gives an earlier release's operands and results the names that a model knows them by."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from irls.dialects.toml_keys import Table
from irls.ir.mlir.formats import group_name

LISTS = ("operands", "results", "regions", "successors")
SYNTAX = (*LISTS, "formats", "same_types", "types")
"""The keys that are recorded for each release."""

_VARIABLE = re.compile(r"(?<=\$)\w+")
_SOURCE = re.compile(r"(?<=\()\w+(?=\)$)")


def new_names(earlier: Table, later: Table) -> dict[str, str]:
    found: dict[str, str] = {}
    for key in LISTS:
        found |= _pairs(earlier.get(key, ()), later.get(key, ()))
    return found


def renamed(earlier: Table, later: Table) -> dict[str, Any]:
    """The keys of `SYNTAX`, from `earlier`, in the names of `later`."""
    names = new_names(earlier, later)

    def new(name: str) -> str:
        bare = group_name(name)
        return names.get(bare, bare) + name.removeprefix(bare)

    def within(pattern: re.Pattern[str], text: str) -> str:
        return pattern.sub(lambda found: new(found[0]), text)

    types = earlier.get("types", {})
    return {
        **{key: tuple(map(new, earlier.get(key, ()))) for key in LISTS},
        "formats": tuple(within(_VARIABLE, text) for text in earlier.get("formats", ())),
        "same_types": tuple(tuple(map(new, same)) for same in earlier.get("same_types", ())),
        "types": {new(name): within(_SOURCE, rule) for name, rule in types.items()},
    }


def _pairs(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """Groups keep their places when they are renamed, and their names when they are moved."""
    earlier_names, later_names = list(map(group_name, old)), list(map(group_name, new))
    pairs = dict(zip(earlier_names, later_names, strict=False))
    if _marks(old) == _marks(new):
        return {} if set(earlier_names) == set(later_names) else pairs
    # Where groups were added too, only a single value is surely the one that is in its place now.
    return {
        before: after
        for before, after in zip(old, new, strict=False)
        if pairs.get(before) == after and before not in later_names and after not in earlier_names
    }


def _marks(names: Sequence[str]) -> list[str]:
    return [name.removeprefix(group_name(name)) for name in names]
