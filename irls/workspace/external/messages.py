"""Reads what MLIR's and LLVM's tools print about a text that they were given."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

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

# The IR that a tool prints may have `: error: ` in a string.
_HEAD = re.compile(
    r'(?:(?P<where>(?!\s)(?:[^"]|"[^"]*+")+?): )??'
    r"(?:fatal )?(?P<kind>error|warning|remark|note): (?P<text>.*)"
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
    r"|target|[%\[{<][^ *(]*+)[ *(]"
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
    # By severity, so that no flood of warnings leaves an error unread.
    placed: dict[Severity, list[Message]] = {"error": [], "warning": [], "information": []}
    quoting: list[Message] = []
    noted = bare = first_bare = None
    has_banner, end = False, 0
    for index, row in enumerate(rows):
        checkpoint()
        if index < end or not row or is_caret(row):
            continue
        if banner := _BANNER.search(row):
            has_banner, row = True, row[banner.end() :]
        if head := _HEAD.match(row):
            message, length = _headed(head, rows[index + 1 : index + _MOST_DETAILS], lines)
            end = index + 1 + length
            if head["kind"] != "note":
                noted = message
                # A warning with no place is about the options.
                if message.place or message.elsewhere or message.severity == "error":
                    _keep(placed[message.severity], message, _MOST_MESSAGES)
            elif noted and not message.text.startswith("see current operation"):
                _keep(noted.notes, message, _MOST_DETAILS)
        elif language is not Language.LLVM or not row:
            continue
        elif not _QUOTE.match(row):
            bare = Message("warning" if accepted else "error", row)
            first_bare = first_bare or bare
        elif bare:
            # Until it quotes something, it may be a log line.
            if not bare.quotes:
                _keep(quoting, bare, _MOST_MESSAGES)
            bare.quotes.append(row)
    if has_banner and first_bare and not quoting:
        quoting = [first_bare]
    errors, *others = placed.values()
    return list(islice(chain(errors, quoting, *others), _MOST_MESSAGES))


def _keep(messages: list[Message], message: Message, most: int) -> None:
    if len(messages) < most:
        messages.append(message)


def _headed(head: re.Match[str], below: list[str], lines: Sequence[str]) -> tuple[Message, int]:
    """The message, and how many of the rows below are the rest of it and the line it points to."""
    severity = _SEVERITIES.get(head["kind"], "information")
    message = Message(severity, _NAMED_LOCATION.sub("", head["text"]))
    where = head["where"] or ""
    if (numbers := _PLACE.search(where)) is None or not int(numbers[1]):
        return message, 0
    number = min(int(numbers[1]), len(lines)) - 1
    line = lines[number]
    length = _rows_to_excerpt(below, line)
    message.text = " ".join([message.text, *" ".join(below[:length][:-1]).split()])
    # A script may pass the text on under another name.
    if length or _STANDARD_INPUT.search(where[: numbers.start()]):
        column = Encoding.UTF8.to_column(line, max(int(numbers[2] or 1) - 1, 0))
        message.place = Position(number, column)
    else:
        message.elsewhere = where
    return message, length


def _rows_to_excerpt(below: list[str], line: str) -> int:
    """0 if the next message comes first."""
    words = INVISIBLE.sub("", line[:_LONGEST_ROW]).split()
    for count, row in enumerate(below, 1):
        if row and row.split() == words:
            return count
        if _HEAD.match(row):
            break
    return 0
