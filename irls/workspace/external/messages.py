"""Reads what MLIR's and LLVM's tools print about a text that they were given."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from irls.rules.rule import Severity
from irls.syntax.language import INVISIBLE, Language
from irls.syntax.llvm.lexer import NAME, NUMBERED
from irls.syntax.logs import is_caret
from irls.text.cancellation import checkpoint
from irls.text.encoding import Encoding
from irls.text.span import Position
from irls.text.store import split_lines

_MOST_MESSAGES = 100
_MOST_DETAILS = 20
_LONGEST_ROW = 20_000
_SEVERITIES: dict[str, Severity] = {"error": "error", "warning": "warning"}

_HEAD = re.compile(
    r"(?:(?P<where>\S.*?): )??(?:fatal )?(?P<kind>error|warning|remark|note): (?P<text>.*)"
)
_PLACE = re.compile(r":(\d{1,9})(?::(\d{1,9}))?\)?\Z")
_STANDARD_INPUT = re.compile(r'<stdin>|/dev/(?:stdin|fd/0)|(?:^|[ "])-"?\Z')
_NAMED_LOCATION = re.compile(r"\Aloc\(.*?\): ")
_CRASH_REPORT = ("PLEASE submit a bug report", "Stack dump")
# How each tool says that the rows around it come from LLVM's Verifier.
_BANNER = re.compile(
    r"does not verify as correct!|input module (?:is broken!|cannot be verified)"
    r"|Broken (?:module|function) found.*|invalid LLVM IR input: |ignoring invalid debug info.*"
)
# What that Verifier prints under a message: an instruction, a definition, a type or an operand.
_QUOTE = re.compile(
    rf"[\s;]|(?:{NUMBERED}|[@%$!]{NAME}|<0x[\da-f]+>) = |!(?:DI|[{{\"])|(?:define|declare) .*@"
    r"|(?:ptr|label|i\d+|half|bfloat|float|double|(?:ppc_)?fp128|x86_\w+|void|token|metadata"
    r"|target|%\S+|[\[{<].*)[ *(]"
    rf".*(?:[@%]{NAME}|[\d)\]}}>]|null|undef|poison|true|false|none|zeroinitializer)\Z|\d+\Z"
)


@dataclass(eq=False, slots=True)
class Message:
    severity: Severity
    text: str
    place: Position | None = None
    """In the lines that the program was given."""
    elsewhere: str = ""
    """A place in another file."""
    notes: list[Message] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)
    """The IR that it is about, as LLVM prints it."""


def rows_of(output: str) -> list[str]:
    """Without colours, and without the backtrace of a crash."""
    rows = []
    for row in split_lines(output):
        if (row := INVISIBLE.sub("", row[:_LONGEST_ROW]).rstrip()).startswith(_CRASH_REPORT):
            break
        rows.append(row)
        checkpoint()
    return rows


def read_messages(
    rows: list[str], lines: Sequence[str], language: Language, accepted: bool
) -> list[Message]:
    """`accepted` is whether the program said by its status that the text is valid."""
    headed: list[Message] = []
    bare: list[Message] = []
    has_banner = is_excerpt = False
    for row, below in pairwise([*rows, ""]):
        checkpoint()
        if is_excerpt or not row or is_caret(row):
            is_excerpt = False
            continue
        if banner := _BANNER.search(row):
            has_banner, row = True, row[banner.end() :]
        if len(headed) + len(bare) > _MOST_MESSAGES:
            break
        if head := _HEAD.match(row):
            message, is_excerpt = _headed(head, below, lines)
            if head["kind"] != "note":
                headed.append(message)
            elif headed and not message.text.startswith("see current operation"):
                headed[-1].notes += [message][: _MOST_DETAILS - len(headed[-1].notes)]
        elif language is not Language.LLVM or not row:
            continue
        elif not _QUOTE.match(row):
            bare.append(Message("warning" if accepted else "error", row))
        elif bare:
            bare[-1].quotes.append(row)
    # Any other row may be a log line, and a warning with no place is about the options.
    quoting = [one for one in bare if one.quotes] or (bare[:1] if has_banner else [])
    placed = [one for one in headed if one.place or one.elsewhere or one.severity == "error"]
    return [*placed, *quoting][:_MOST_MESSAGES]


def _headed(head: re.Match[str], below: str, lines: Sequence[str]) -> tuple[Message, bool]:
    """The message, and whether the row below it is the line that it points to."""
    severity = _SEVERITIES.get(head["kind"], "information")
    message = Message(severity, _NAMED_LOCATION.sub("", head["text"]))
    where = head["where"] or ""
    if (numbers := _PLACE.search(where)) is None or not int(numbers[1]):
        return message, False
    number = min(int(numbers[1]), len(lines)) - 1
    line = lines[number]
    is_excerpt = bool(below) and below.split() == line[:_LONGEST_ROW].split()
    # A script may pass the text on under another name.
    if is_excerpt or _STANDARD_INPUT.search(where[: numbers.start()]):
        column = Encoding.UTF8.to_column(line, max(int(numbers[2] or 1) - 1, 0))
        message.place = Position(number, column)
    else:
        message.elsewhere = where
    return message, is_excerpt
