"""Reads a user's table into the dataclass that declares its keys, with cattrs made strict.

Importing cattrs takes a quarter as long as checking a small file, so only a run that has a
configuration imports this module.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import cattrs
from cattrs.gen import make_dict_structure_fn

from irls.dialects.toml_keys import KeyPath, Table, TableError, suggestion
from irls.ir.models.keys import keys_of

T = TypeVar("T")

_NOUNS = {
    bool: "true or false",
    int: "an integer",
    str: "a string",
    list: "a list",
    dict: "a table",
}


def structure(record: type[T], table: Table, path: KeyPath = ()) -> T:
    """Raises `TableError` for one of the mistakes. `path` leads to the table."""
    try:
        return _CONVERTER.structure(table, record)
    except cattrs.BaseValidationError as group:
        error: Any = group
    while isinstance(error, cattrs.BaseValidationError):
        error = error.exceptions[0]
        for note in getattr(error, "__notes__", ()):
            path += (note.name if isinstance(note, cattrs.AttributeValidationNote) else note.index,)
    if isinstance(error, cattrs.ForbiddenExtraKeysError):
        name = min(error.extra_fields)
        raise TableError((*path, name), "unknown key" + suggestion(name, keys_of(error.cl)))
    raise TableError(path, str(error))


def alternatives(hint: Any) -> tuple[Any, ...]:
    """The members of a union, less None, which TOML cannot spell."""
    if get_origin(hint) in (Union, UnionType):
        return tuple(member for member in get_args(hint) if member is not NoneType)
    return (hint,)


def _strictly(value: Any, hint: Any) -> Any:
    """Left alone, cattrs would take `"x"` for a list of characters, and 1 for true."""
    if type(value) is hint:
        return value
    words: list[str] = []
    nouns = []
    for member in alternatives(hint):
        origin, arguments = get_origin(member), get_args(member)
        if origin is Literal:
            words += arguments
        elif origin in (tuple, frozenset):
            length = len(arguments) if origin is tuple and ... not in arguments else None
            if type(value) is list and length in (None, len(value)):
                return origin(_items(value, list, arguments[0]))
            nouns.append(f"a list of {length} items" if length else _NOUNS[list])
        elif type(value) is not (kind := member if member in _NOUNS else dict):
            nouns.append(_NOUNS[kind])
        elif origin is Mapping:
            return _items(value, dict, *arguments)
        else:
            return _record_hook(member)(value, member) if kind is dict else value
    if value in words:
        return value
    expected = " or ".join([*map(json.dumps, words), *nouns])
    advice = suggestion(value, words) if isinstance(value, str) else ""
    raise ValueError(f"expected {expected}, found {json.dumps(value, default=str)[:60]}{advice}")


def _items(value: Any, container: Any, *hints: Any) -> Any:
    return _CONVERTER.structure(value, container[hints])


@cache
def _record_hook(record: Any) -> Any:
    keys = keys_of(record)
    omitted: Any = {f.name: cattrs.override(omit=f.name not in keys) for f in fields(record)}
    return make_dict_structure_fn(record, _CONVERTER, _cattrs_forbid_extra_keys=True, **omitted)


_CONVERTER = cattrs.Converter()
# No key is declared as a `list` or a `dict`. Those keep cattrs's own hooks, for `_items`.
_CONTAINERS: tuple[Any, ...] = (list, dict)
_CONVERTER.register_structure_hook_func(lambda hint: get_origin(hint) not in _CONTAINERS, _strictly)
for _scalar in (bool, int, str):
    _CONVERTER.register_structure_hook(_scalar, _strictly)
