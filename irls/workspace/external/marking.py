"""Rewrites a rejected text so that, run again, the program tells which lines it means.

MLIR blames an operation's `loc(...)` rather than its text, and LLVM's Verifier only prints an
instruction, which may read the same in many functions. The verdict is always the first run's.
"""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Sequence

from irls.syntax.grouping import group
from irls.syntax.language import Language
from irls.syntax.layout import Layout
from irls.syntax.lines import read_lines
from irls.syntax.masking import BLOCK, nested
from irls.syntax.mlir.lexer import COMMENT, NAME_CHARACTER, QUOTED
from irls.syntax.statement import walk_statements
from irls.text.cancellation import checkpoint
from irls.workspace.external.messages import Message

# After one of these signs a location is an attribute's value, and stays.
_LOCATION = re.compile(
    rf"{QUOTED}|{COMMENT}|([=\[,<(:]\s*+)?(?<!{NAME_CHARACTER}|[%^@#!])(loc\s*+\("
    + nested(r"\(", r"\)", rf'[^()"%]++|{QUOTED}', 16)
    + ")"
)
_ATTACHMENT = "!irls.line."
_MARK = re.compile(rf"{re.escape(_ATTACHMENT)}(\d{{1,9}}) ")
_NO_INSTRUCTION = (BLOCK, "#", "uselistorder")


def marked(lines: Sequence[str], layout: Layout, messages: Sequence[Message]) -> list[str] | None:
    """None if another run would tell no more."""
    if layout.frame.skeleton.language is Language.MLIR:
        changed = list(map(_without_locations, lines))
    elif any("  " in quote for message in messages for quote in message.quotes):
        changed = _with_attachments(lines, layout)
    else:
        return None
    return None if changed == lines else changed


def marked_lines(message: Message) -> list[int]:
    """The lines of the instructions that it quotes."""
    return [int(number) for quote in message.quotes for number in _MARK.findall(quote)]


def sharpen(messages: Sequence[Message], again: Sequence[Message]) -> None:
    """Gives each message the places that it had in the run on the marked text."""
    twins: dict[str, deque[Message]] = defaultdict(deque)
    for message in again:
        twins[message.text].append(message)
    for message in messages:
        if twins[message.text]:
            twin = twins[message.text].popleft()
            message.place, message.quotes = twin.place, twin.quotes
            message.notes = twin.notes


def _without_locations(line: str) -> str:
    """All else keeps its column."""
    if "loc" not in line:
        return line
    checkpoint()
    return _LOCATION.sub(lambda one: " " * len(one[0]) if one[2] and not one[1] else one[0], line)


def _with_attachments(lines: Sequence[str], layout: Layout) -> list[str]:
    changed = list(lines)
    for start, unit in zip(layout.starts, layout.functions, strict=True):
        checkpoint()
        # Not `unit.statements()`, which would displace those of the function being edited.
        top = group(read_lines(unit.lines, Language.LLVM), Language.LLVM).top
        bodies = [one for function in top for region in function.regions for one in region]
        for statement in reversed(list(walk_statements(bodies))):
            if not statement.shape.startswith(_NO_INSTRUCTION):
                number, column = start + statement.end_line, statement.span.end_column
                line, mark = changed[number], f", {_ATTACHMENT}{start + statement.line} !{{}}"
                changed[number] = line[:column] + mark + line[column:]
    return changed
