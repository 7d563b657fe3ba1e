"""From an operation to the source that it was compiled from, by `loc(...)` or `!dbg`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from irls.syntax.language import Language
from irls.syntax.masking import QUOTED
from irls.syntax.statement import Statement, path_to
from irls.syntax.templates import parse
from irls.text.span import Position
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View

MAX_PLACES = 20

_Alias = Callable[[str], str | None]
_FILE_LINE = re.compile(rf"({QUOTED})(?:\s*:\s*(\d{{1,9}})(?::(\d{{1,9}}))?)?|(#[\w$-]++)")
_FIELD = re.compile(r'(\w+):\s*("[^"]*"|[!\w]+)|"[^"]*"')
_ATTACHMENT = re.compile(r"(!dbg)\s+(!\d+|!DILocation\(.*)|(#dbg_\w+)\(.*,\s*(!\d+)\s*\)")
_NODE = re.compile(r"[\s\ufeff]*!\d+\s*=\s*(?:distinct\s+)?((!DI\w+)\(.*)")
_OPCODE = re.compile(r"[\s\ufeff]*(?:[%@](?:\"[^\"]*\"|\S+)\s*=\s*)?((?:(?:must|no)?tail\s+)?\w+)")
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|.)")


class SourcePlace(NamedTuple):
    """As the IR states it: lines and columns count from 1, and 0 means not known."""

    directory: str
    path: str
    line: int
    column: int


def source_places(snapshot: Snapshot, position: Position) -> list[SourcePlace]:
    """For a cursor on an operation's name or location. An inlined one's callers follow it."""
    view = snapshot.view_at(position.line)
    find = _in_mlir if snapshot.language is Language.MLIR else _in_llvm
    places = (place for place in find(view, view.relative(position)) if place.path and place.line)
    return list(dict.fromkeys(islice(places, MAX_PLACES)))


def _statement_at(view: View, position: Position) -> Statement | None:
    top = view.graph.statements if view.index == SKELETON else view.unit.statements().top
    path = path_to(top, position)
    return path[-1][0][path[-1][1]] if path else None


def _in_mlir(view: View, position: Position) -> Iterator[SourcePlace]:
    statement = _statement_at(view, position)
    if statement is None:
        return
    for match in _FILE_LINE.finditer(view.unit.lines[position.line]):
        if match[2] and match.start() <= position.column <= match.end():
            yield from _locations(match[0], view.module.alias)
            return
    nodes = parse(statement.shape, Language.MLIR).nodes
    parts = (nodes[:1], nodes[-2:]) if len(nodes) >= 2 and nodes[-2].text == "loc" else ()
    if any(statement.span_of(*part).touches(position) for part in parts):
        yield from _locations(statement.text_of(nodes[-1]), view.module.alias)


def _locations(text: str, alias: _Alias) -> Iterator[SourcePlace]:
    pending, seen = [_FILE_LINE.finditer(text)], set()
    while pending:
        match = next(pending[-1], None)
        if match is None:
            pending.pop()
        elif match[2]:
            yield SourcePlace("", _unquote(match[1]), int(match[2]), int(match[3] or 0))
        elif match[4] and match[4] not in seen:
            seen.add(match[4])
            if (meaning := alias(match[4])) and meaning.startswith("loc"):
                pending.append(_FILE_LINE.finditer(meaning))


def _in_llvm(view: View, position: Position) -> Iterator[SourcePlace]:
    if not 0 <= position.line < len(view.unit.lines):
        return
    line = text = view.unit.lines[position.line]
    if node := _NODE.match(line):
        if node.start(2) <= position.column <= node.end(2):
            yield from _frames(node[1], view.module.alias)
        return
    opcode, here = _OPCODE.match(line), _ATTACHMENT.search(line)
    words = [opcode.span(1)] if opcode else []
    words += [here.span(1 if here[1] else 3)] if here else []
    if not any(start <= position.column <= end for start, end in words):
        return
    # An `invoke` or a `switch` has its attachment on a later line.
    if here is None and view.index != SKELETON and (statement := _statement_at(view, position)):
        text = statement.text
    if attached := _ATTACHMENT.search(text):
        yield from _frames(attached[2] or attached[4], view.module.alias)


def _frames(node: str, alias: _Alias) -> Iterator[SourcePlace]:
    fields = _fields(node, alias)
    fields = _fields(fields["var"], alias) if "var" in fields else fields
    for _ in range(MAX_PLACES):
        file = _file_of(fields, alias)
        directory, path = (_unquote(file.get(key, '""')) for key in ("directory", "filename"))
        line, column = (_number(fields.get(key, "")) for key in ("line", "column"))
        yield SourcePlace(directory, path, line, column)
        if "inlinedAt" not in fields:
            return
        fields = _fields(fields["inlinedAt"], alias)


def _file_of(fields: dict[str, str], alias: _Alias) -> dict[str, str]:
    seen: set[str] = set()
    while "filename" not in fields:
        outer = fields.get("file") or fields.get("scope")
        if outer is None or outer in seen:
            return {}
        seen.add(outer)
        fields = _fields(outer, alias)
    return fields


def _fields(node: str, alias: _Alias) -> dict[str, str]:
    text = alias(node) or "" if node[1:].isdecimal() else node
    return {key: value for key, value in reversed(_FIELD.findall(text)) if key and value != "null"}


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _unquote(quoted: str) -> str:
    def byte(match: re.Match[bytes]) -> bytes:
        return bytes.fromhex(match[1].decode()) if len(match[1]) == 2 else match[1]

    return _ESCAPE.sub(byte, quoted[1:-1].encode(errors="replace")).decode(errors="replace")
