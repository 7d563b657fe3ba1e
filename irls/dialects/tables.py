"""Turns TOML tables into the dataclasses that declare their keys, and says what is wrong."""

from __future__ import annotations

import dataclasses
import json
import re
from collections.abc import Iterable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

T = TypeVar("T")
Table = Mapping[str, Any]
KeyPath = tuple[str | int, ...]

FORMAT_VERSION = 1

_SCALARS = {bool: "true or false", int: "an integer", float: "a number", str: "a string"}


class TableError(ValueError):
    """A mistake at one key. `item` leads on from it to the name or list item at fault."""

    def __init__(self, path: KeyPath, problem: str, item: KeyPath = ()) -> None:
        super().__init__(f"`{spell_path(path)}`: {problem}")
        self.path = path
        self.problem = problem
        self.item = item


class _WrongType(TableError):
    def __init__(self, path: KeyPath, hint: Any, value: object) -> None:
        problem = f"expected {_expected(hint)}, found {json.dumps(value, default=str)[:60]}"
        words = [word for word in _literals(hint) if isinstance(word, str)]
        if words and isinstance(value, str):
            problem += suggestion(value, words)
        super().__init__(path, problem)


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


@cache
def keys_of(record: type) -> dict[str, Any]:
    """The type of each key. A field is a key if it has a description."""
    hints = get_type_hints(record)
    return {f.name: hints[f.name] for f in dataclasses.fields(record) if f.metadata}


def alternatives(hint: Any) -> tuple[Any, ...]:
    """The members of a union, less None, which TOML cannot spell."""
    if get_origin(hint) in (Union, UnionType):
        return tuple(member for member in get_args(hint) if member is not NoneType)
    return (hint,)


def to_record(record: type[T], table: Table, path: KeyPath = (), **other_fields: object) -> T:
    keys = keys_of(record)  # type: ignore[arg-type]  # mypy doubts that a class is hashable
    for name in table:
        if name not in keys:
            raise TableError((*path, name), "unknown key" + suggestion(name, keys))
    values = {name: _convert(keys[name], value, (*path, name)) for name, value in table.items()}
    return record(**values, **other_fields)


def _convert(hint: Any, value: Any, path: KeyPath) -> Any:
    for member in alternatives(hint):
        origin, arguments = get_origin(member), get_args(member)
        if member in _SCALARS:
            if type(value) is member or (member is float and type(value) is int):
                return value
        elif origin is Literal:
            if any(value == word and type(value) is type(word) for word in arguments):
                return value
        elif origin in (tuple, frozenset):
            if isinstance(value, list):
                uniform = origin is frozenset or arguments[-1] is ...
                hints = arguments[:1] * len(value) if uniform else arguments
                if len(hints) == len(value):
                    return origin(_convert(hints[i], v, (*path, i)) for i, v in enumerate(value))
        elif isinstance(value, dict):
            if dataclasses.is_dataclass(member):
                return to_record(member, value, path)  # type: ignore[arg-type]
            return {
                _convert(arguments[0], name, (*path, name)): _convert(
                    arguments[1], item, (*path, name)
                )
                for name, item in value.items()
            }
    raise _WrongType(path, hint, value)


def _literals(hint: Any) -> list[object]:
    return [w for m in alternatives(hint) if get_origin(m) is Literal for w in get_args(m)]


def _expected(hint: Any) -> str:
    kinds = [json.dumps(word) for word in _literals(hint)]
    for member in alternatives(hint):
        origin, arguments = get_origin(member), get_args(member)
        if member in _SCALARS:
            kinds.append(_SCALARS[member])
        elif origin is tuple and arguments[-1] is not ...:
            kinds.append(f"a list of {len(arguments)} items")
        elif origin is not Literal:
            kinds.append("a list" if origin in (tuple, frozenset) else "a table")
    return " or ".join(kinds)
