"""Finds the line of a key or a mistake in TOML text, since `tomllib` keeps no positions."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from itertools import takewhile

from irls.dialects.toml_keys import KeyPath

_PART = r"""(?:[\w-]+|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*')"""
_TOKEN = re.compile(
    r"#[^\n]*"
    r'|"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}'
    r"|'''.*?'{3,5}"
    rf"|(?P<name>{_PART}(?:[ \t]*\.[ \t]*{_PART})*+)(?P<assigned>[ \t]*=)?"
    r"|[][{},]",
    re.DOTALL,
)


def line_of_key(text: str, wanted: KeyPath) -> int:
    """In valid TOML. For a key that is absent, the line of the nearest table around it."""

    def shared(place: tuple[KeyPath, int]) -> int:
        return sum(takewhile(bool, (a == b for a, b in zip(place[0], wanted, strict=False))))

    return text.count("\n", 0, max(_places(text), key=shared)[1])


def line_of_error(text: str, error: Exception) -> int:
    """Before Python 3.14, only the message has it. What is left open is blamed on the last line."""
    stated = re.search(r"\(at line (\d+), column \d+\)\Z", str(error))
    return int(stated[1]) - 1 if stated else text.rstrip().count("\n")


def _places(text: str) -> Iterator[tuple[KeyPath, int]]:
    """The path and offset of each header, key and value."""
    table: KeyPath = ()
    path: KeyPath = ()
    around: list[KeyPath] = []
    last_index: dict[KeyPath, int] = {}
    header_brackets, is_value = 0, False
    yield (), 0
    for token in _TOKEN.finditer(text):
        first = token[0][0]
        if first == "#":
            continue
        if first == "[" and not around and not is_value:
            header_brackets += 1
        elif header_brackets:
            table, names = (), _names(token["name"])
            for count, name in enumerate(names, 1):
                table = (*table, name)
                if header_brackets == 2 and count == len(names):
                    last_index[table] = last_index.get(table, -1) + 1
                if table in last_index:
                    table = (*table, last_index[table])
            header_brackets = 0
            yield table, token.start()
        elif token["assigned"]:
            path = (*(around[-1] if around else table), *_names(token["name"]))
            yield path, token.start()
        elif first in "]}":
            path = around.pop() if around else table
        elif first == ",":
            if isinstance(index := path[-1], int):
                path = (*path[:-1], index + 1)
        else:
            yield path, token.start()
            if first in "[{":
                around.append(path)
                path = (*path, 0) if first == "[" else path
        is_value = token["assigned"] is not None


def _names(dotted: str) -> list[str]:
    return [tomllib.loads(f"{part} = 0").popitem()[0] for part in re.findall(_PART, dotted)]
