"""Lays a table that was imported from ODS over the built-in ones, so that it only adds to them.

The import may be of another release than the built-in model is, and name its operands otherwise.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from irls.dialects.releases.renaming import LISTS, new_names
from irls.dialects.toml_keys import Table
from irls.ir.mlir.formats import group_name

_NAME = re.compile(r"(?<=\$)\w+|(?<=\()\w+(?=\)$)|^\w+(?=[*?]?$)")
"""In a format, in an entry of `types`, or alone."""
_BY_PART = ("types", "offsets")
"""The keys of these tables are names of operands and results."""
_EFFECTS = frozenset(
    ("pure", "allocates", "reads", "writes", "frees", "captures", "views", "selects", "flow")
)


def combined(generated: Table, kept: Table, imported: Table) -> list[Table]:
    """The three as layers. What is kept corrects ODS, and so an import that repeats that ODS."""
    names = new_names(generated or kept, imported)
    generated, kept = _renamed(generated, names), _renamed(kept, names)
    news = {
        key: value
        for key, value in imported.items()
        if key not in kept or value != generated.get(key)
    }
    gone = parts({**generated, **kept}) - parts({**generated, **kept, **news})
    if imported.get("formats"):
        fitting = [text for text in kept.get("formats", ()) if gone.isdisjoint(names_in(text))]
        formats = (*news.get("formats", ()), *fitting, *imported["formats"])
        news["formats"] = list(dict.fromkeys(formats))
    layers = [_without_parts(gone, generated), _without_parts(gone, kept), news]
    if not _EFFECTS.isdisjoint(kept.keys() - layers[1].keys()):
        layers.append({"other_effects": ["unknown"]})
    return layers


def parts(table: Table) -> set[str]:
    return {group_name(name) for key in LISTS for name in table.get(key, ())}


def _renamed(value: Any, names: Mapping[str, str], is_table: bool = True) -> Any:
    if not names:
        return value
    if isinstance(value, str):
        return _NAME.sub(lambda found: names.get(found[0], found[0]), value)
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    if isinstance(value, dict):
        return {
            key if is_table else _renamed(key, names): _renamed(item, names, key not in _BY_PART)
            for key, item in value.items()
        }
    return value


def names_in(value: Any, is_table: bool = True) -> Iterator[str]:
    if isinstance(value, str):
        yield from _NAME.findall(value)
    elif isinstance(value, list):
        for item in value:
            yield from names_in(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from () if is_table else (key,)
            yield from names_in(item, key not in _BY_PART)


def _without_parts(gone: set[str], table: Table) -> Table:
    """Without the keys that speak of an operand, a result or a region that is no more."""
    return {key: value for key, value in table.items() if gone.isdisjoint(names_in({key: value}))}
