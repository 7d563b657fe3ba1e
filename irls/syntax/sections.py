"""Finds the lines that start a section: `// -----` splits and the headers of pass dumps."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import compress
from typing import Literal

from irls.syntax.language import Language
from irls.syntax.problem import Problem
from irls.text.store import Text

_MLIR_DUMP = re.compile(
    r"// (?:-----//|\*\*\*) IR Dump (After|Before) (.+?)(?: Failed)?(?: \([^'()]*\))?"
    r"(?: \('([^']*)' operation(?:: (@.*))?\))? (?://-----|\*\*\*)"
)
_LLVM_DUMP = re.compile(
    r"(?:; ?)?\*\*\* IR (?:Dump (After|Before|At Start)|Pass|Deleted After) ?(.*?)"
    r"(?: on (.*?))?( omitted because no change| ignored| filtered out| invalidated)? \*\*\*"
)
_MAY_BE_HEADER = re.compile(r"[ \t\ufeff]*+(?:// -----|(?:// |; ?)?\*\*\* IR |; ModuleID)")
_MODULE = re.compile(r'module\b|"builtin\.module"')
_LOOP = re.compile(r"loop .* in function (.*)")
_LONGEST_HEADER = 4000


@dataclass(frozen=True)
class Dump:
    """Which state of which IR a section of a pass dump shows."""

    when: Literal["after", "before", "input", "output", "log"]
    """`log` is the text above the first dump, and a header that has no IR under it."""
    pass_name: str = ""
    subject: str = ""
    """What the pass ran on, as the header spells it."""
    unchanged: bool = False
    """The header itself says that the pass changed nothing."""

    @property
    def is_mid_pass(self) -> bool:
        """A conversion's `-debug` output shows the old operations beside the new."""
        return self.pass_name == "Pattern Application"

    @property
    def loop_function(self) -> str | None:
        """The function of the loop that the pass ran on, with its `@`."""
        loop = _LOOP.fullmatch(self.subject)
        return f"@{loop[1]}" if loop else None


@dataclass(frozen=True)
class Header:
    dump: Dump | None = None
    written: bool = True
    """Whether the section's first line is a header, rather than its own text."""
    impostor: Problem | None = None
    """Why the whole document is not IR. None of it is then read."""


def may_be_header(line: str) -> bool:
    return _MAY_BE_HEADER.match(line) is not None


def find_headers(text: Text, language: Language) -> dict[int, Header]:
    """By line. The top of the file always has one."""
    headers = {0: Header(written=False)}
    dumps = False
    for number, line in compress(enumerate(text), map(_MAY_BE_HEADER.match, text)):
        content = line[:_LONGEST_HEADER].strip(" \t\ufeff")
        if dump := _read_dump(content):
            if not dumps and len(headers) == 1:
                headers[0] = Header(Dump("log"), written=False)
            headers[number], dumps = Header(dump), True
        elif language is Language.MLIR and content == "// -----":
            headers[number] = Header()
        elif dumps and line.startswith("; ModuleID"):
            above = headers.get(number - 1)
            if above is None or above.dump is None or above.dump.when == "log":
                headers[number] = Header(Dump("output"), written=False)
    last = max(headers)
    if language is Language.MLIR and headers[last].written and headers[last].dump is not None:
        output = _output_start(text.lines(last, len(text)))
        if output is not None:
            headers[last + output] = Header(Dump("output"), written=False)
    return headers


def _output_start(dump: list[str]) -> int | None:
    """A dump is one operation with no blank line in it, so a module after one is the output."""
    closed, start = False, None
    for number, line in enumerate(dump):
        code = line.lstrip(" \t")
        if start is not None and _MODULE.match(code):
            return start
        if not code:
            start = number + 1 if closed else None
        elif code[0] not in "#!":
            closed, start = closed or code[0] == "}", None
    return None


def _read_dump(line: str) -> Dump | None:
    if mlir := _MLIR_DUMP.match(line):
        return Dump("after" if mlir[1] == "After" else "before", mlir[2], mlir[4] or "")
    llvm = _LLVM_DUMP.match(line)
    if llvm is None:
        return None
    if llvm[1] is None or llvm[4]:
        return Dump("log", llvm[2], llvm[3] or "", unchanged="no change" in (llvm[4] or ""))
    if llvm[1] == "At Start":
        return Dump("input")
    return Dump("after" if llvm[1] == "After" else "before", llvm[2], llvm[3] or "")
