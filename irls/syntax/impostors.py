"""Recognises a file that is taken for IR but is something else, from its first and last lines."""

from __future__ import annotations

import re
import unicodedata

from irls.syntax.language import INVISIBLE, Language
from irls.syntax.layout import outliner_of
from irls.syntax.llvm.lexer import NAME_CHARACTER, QUOTED
from irls.syntax.llvm.spanning import fold_spanning
from irls.syntax.logs import first_code
from irls.syntax.problem import Problem
from irls.text.source import compression_of
from irls.text.span import Span
from irls.text.store import Text

HEAD_LINES = 2000
TAIL_LINES = 20
_COLUMNS = 500

_LFS = "this is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`"
_MACHINE = "this is machine IR, which irls does not read; give it the LLVM IR that went into `llc`"
_DIFF = "this is a diff, not IR; apply it, and check the file that it changes"
_STAMPED = "this is a log with a timestamp on each line; cut the timestamps off to check its IR"
_DEMANGLED = (
    "the names in this IR are demangled, which LLVM cannot read; in Compiler Explorer, "
    'turn off "Demangle identifiers"'
)

# Matched against a line and the next, above the first line of IR.
_SIGN = re.compile(
    r"(?P<lfs>version https://(?:git-lfs|hawser)\.github\.com/spec/)"
    r"|(?P<yaml>--- \|\s*\n|---\s*\nname:\s|body: +\|\s*\n)"
    r"|(?P<dumped>\s*+# Machine code for function )"
    r"|(?P<diff>diff --(?:git|cc) |@@+ -\d[-+\d, ]* @@|--- .*\n\+\+\+ |\*{15}\n\*\*\* \d"
    r"|\d+(?:,\d+)?[acd]\d+(?:,\d+)?\n[<>] )"
)
_JENKINS = ("[Pipeline]", "Finished: ")
_CHANGED_LINE = re.compile(r"[-+](?![->\d]).*[%@{}=]")
_TIMESTAMP = re.compile(
    r"(?![;/\s])(?:[^\t]*+\t){0,2}?\ufeff?\[?"
    r"(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\w{3}, \d+ \w{3} \d{4} )?\d\d:\d\d:\d\d|\x1b_bk;t=\d"
)
# The `;` inside a colour code starts no comment.
_NOT_CODE = re.compile(rf"{QUOTED}|(?:\"|;(?![\d;]*m)|//|/\*).*")
_DEMANGLED_NAME = re.compile(
    r"\s*+(?:(?:define|declare) [^@\";]*+@"
    rf"(?:<|operator(?!{NAME_CHARACTER}|\(|$)|\(anonymous |{NAME_CHARACTER}++"
    r"(?:::|<|\[abi:|\((?:[^()\";%]++|\([^()\";%]*+\))*+\)(?: const)?\(| [\w:]++[<(]))"
    r"|@(?:(?:vtable|VTT|typeinfo(?: name)?|guard variable) for |\w++::))"
)

_Found = tuple[int, str]
"""A line and a message."""


def find_impostor(text: Text, language: Language, is_dump: bool) -> Problem | None:
    """A pass dump may have any log above it, so fewer of the tests apply to one."""
    if tool := compression_of(text.line(0)):
        return _at(0, "", f"this file is compressed with {tool}; decompress it first")
    found = _in_head(text, text.lines(0, HEAD_LINES), language, is_dump)
    if found is not None and language is Language.LLVM:
        # What was found may be inside a comment or a string that spans lines.
        lines = text.lines(0, HEAD_LINES)
        fold_spanning(lines)
        found = _in_head(text, lines, language, is_dump)
    return found and _at(found[0], text.line(found[0]), found[1])


def _in_head(text: Text, lines: list[str], language: Language, is_dump: bool) -> _Found | None:
    head = [line[:_COLUMNS] for line in lines]
    head[0] = head[0].lstrip("\ufeff")
    start = first_code(map(_visible, head), outliner_of(language))
    top = head[: 1 if is_dump else len(head) if start is None else start + 1]
    if not is_dump and (
        found := _by_sign(head, len(top)) or _stamped(text, head, language) or _hunk(head, language)
    ):
        return found
    for number, line in enumerate(head if language is Language.LLVM else ()):
        if "@" in line and _DEMANGLED_NAME.match(line):
            return number, _DEMANGLED
    for number, line in enumerate(top):
        if _visible(line) != line and (hidden := INVISIBLE.search(_NOT_CODE.sub("", line))):
            shown = _visible(line).strip()
            is_ir = number == start or shown.startswith((language.comment, "*** IR"))
            if is_ir or not (shown or number):
                return number, _explain_invisible(hidden[0])
    return None


def _visible(line: str) -> str:
    return line if line.isascii() and "\x1b" not in line else INVISIBLE.sub("", line)


def _by_sign(head: list[str], top: int) -> _Found | None:
    # The message and the statistics of a mailed patch may read as IR.
    below = [number for number, line in enumerate(head) if "diff -" in line and line[0] == "d"]
    for number in (*range(top), *below):
        pair = _visible("\n".join(head[number : number + 2]))
        if sign := _SIGN.match(pair):
            if sign.lastgroup == "dumped" and any(line[:7] == "define " for line in head):
                return None
            return number, {"lfs": _LFS, "diff": _DIFF}.get(sign.lastgroup or "", _MACHINE)
    return None


def _hunk(head: list[str], language: Language) -> _Found | None:
    """One that was pasted without its header has a blank or a sign before every line."""
    if all(_visible(line)[:1] in " +-\\" or line.startswith(language.comment) for line in head):
        changed = [n for n, line in enumerate(head) if _CHANGED_LINE.match(_visible(line))]
        return (changed[0], _DIFF) if len(changed) > 1 else None
    return None


def _stamped(text: Text, head: list[str], language: Language) -> _Found | None:
    """Timestamps around clean IR are only a log around the IR."""
    tail = [line[:_COLUMNS] for line in text.lines(max(len(text) - TAIL_LINES, 0), len(text))]
    for lines in (tail, head):
        # Jenkins does not stamp its own lines.
        stamps = [_is_stamped(one) for one in lines if one and not one.startswith(_JENKINS)]
        if 2 * sum(stamps) < len(stamps):
            return None
    outliner = outliner_of(language)
    if any(outliner.is_printed(line) and outliner.is_code(line) for line in head):
        return None
    return next(((n, _STAMPED) for n, line in enumerate(head) if _is_stamped(line)), None)


def _is_stamped(line: str) -> bool:
    return _TIMESTAMP.match(_visible(line)) is not None


def _explain_invisible(hidden: str) -> str:
    if len(hidden) > 1:
        return "this line has a terminal's colour codes; remove them, or save it with colour off"
    name = unicodedata.name(hidden, "unassigned").lower()
    return f"this line has an invisible character, U+{ord(hidden):04X} ({name}); delete it"


def _at(number: int, line: str, message: str) -> Problem:
    return Problem("syntax", message, Span(number, 0, number, min(len(line), _COLUMNS)))
