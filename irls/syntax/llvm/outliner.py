"""Finds the function definitions in LLVM IR without parsing them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from itertools import compress, count

from irls.syntax.extents import LOOP, Extent, Known, Outliner, Scan
from irls.syntax.llvm.keywords import TOP_LEVEL
from irls.syntax.llvm.lexer import LABEL_COMMENT, LLVM, NAME, NUMBERED, QUOTED
from irls.syntax.names import canonical

# What may precede a top-level entity. A diff's sign is an error, but hides no definition.
_MARGIN = r"[\s\ufeff]*+(?:> ?|[-+](?:\s*+(?=define\b|[@!]))?)?+"
_TOP_LEVEL = re.compile(
    rf"{_MARGIN}(?:(define)\b(?![:.])|declare\s|attributes\s+#|target\s+[dt]|source_filename\s"
    rf"|module\s+asm|[@$!^]{NAME}\s*=|%{NAME}\s*=\s*type\b)",
    re.ASCII,
)
_SYMBOL = re.compile(rf'(?:[^@";]++|{QUOTED})*+(@{NAME})', re.ASCII)
_ENTRY = re.compile(
    rf"{_MARGIN}(?:([@$!]{NAME})\s*+=|(%{NAME})\s*+=\s*+type\b|attributes\s++({NUMBERED})"
    rf"|declare\b(?:{_SYMBOL.pattern})?|(target)\s++datalayout|target\s++(triple))",
    re.ASCII,
)
_ENTITY = re.compile(
    rf"{_MARGIN}(?:(\w++)\s++(?:[^:@]++@{NAME}\s*+\(|\w*+\s*+=\s*+{QUOTED}|asm\s++{QUOTED}|(?:{NUMBERED})\s*+=)"
    rf"|%{NAME}\s*+=\s*+(\w++)\s++(?:<?\{{|opaque))"
)
_LABEL = re.compile(rf"\s*+(?:{NAME}:\s*+(?:;|$)|{LABEL_COMMENT})")
_LOOP_MARKS = ("; Preheader:", "; Loop:")
_TERMINATOR = re.compile(r"\s*+(?:(?:br|ret|resume|to|indirectbr) |unreachable\b|\])")


def _code(line: str) -> str:
    return (line[: LLVM.code_end(line)] if ";" in line else line).strip()


def _extent(lines: Sequence[str], start: int, limit: int) -> Extent:
    """A body ends at its last brace before the next top-level line, so it needs no counting."""
    backward = range(limit - 1, start - 1, -1)
    last = next((at for at in backward if "}" in lines[at] and _code(lines[at]) == "}"), None)
    if last is None:
        last = next((at for at in backward if _closes_body(_code(lines[at]))), limit - 1)
    stop = last + 1
    opener = (index for index in range(start, stop) if _code(lines[index]).endswith("{"))
    body_line = next(opener, stop - 1)
    symbol = _SYMBOL.match(" ".join(map(_code, lines[start : body_line + 1])))
    return Extent(start, stop, canonical(symbol[1]) if symbol else "@", body_line - start)


def _closes_body(code: str) -> bool:
    return code.endswith("}") and (code.count("}") > code.count("{") or code.startswith("define"))


def _scan(lines: Sequence[str], known: Known) -> Scan:
    starts = list(compress(count(), map(_TOP_LEVEL.match, lines)))
    if not starts and (loop := _loop(lines)):
        return Scan([loop], balanced=False)
    extents = []
    for start, limit in zip(starts, [*starts[1:], len(lines)], strict=False):
        if lines[start].lstrip(" \t\ufeff+->").startswith("define"):
            extents.append(known(start) or _extent(lines, start, limit))
    return Scan(extents)


def _loop(lines: Sequence[str]) -> Extent | None:
    marks = (index for index, line in enumerate(lines) if line.strip() in _LOOP_MARKS)
    start = next(marks, None)
    if start is None:
        return None
    ends = (index for index in range(len(lines) - 1, start, -1) if _TERMINATOR.match(lines[index]))
    return Extent(start, next(ends, len(lines) - 1) + 1, LOOP, None)


def _is_structural(line: str) -> bool:
    if _TOP_LEVEL.match(line) or "/*" in line or "*/" in line or line.count('"') & 1:
        return True
    return ("}" in line or "{" in line) and _code(line).endswith(("{", "}"))


def _is_code(line: str) -> bool:
    return _TOP_LEVEL.match(line) is not None or _code(line).endswith("{") or _is_misspelt(line)


def _is_misspelt(line: str) -> bool:
    """Whether it would be a top-level entity but for a slip in its keyword."""
    if (entity := _ENTITY.match(line)) is None:
        return False
    from difflib import get_close_matches

    return bool(get_close_matches(entity[1] or entity[2], [*TOP_LEVEL, "type"], cutoff=0.75))


def _is_printed(line: str) -> bool:
    return _TOP_LEVEL.match(line) is not None


OUTLINER = Outliner(
    ";", _scan, _is_structural, _is_code, _is_printed, _ENTRY, _LABEL, partial(map, _is_printed)
)
