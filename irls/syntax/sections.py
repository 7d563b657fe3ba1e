"""Finds the lines that start a section: `// -----` splits and the headers of pass dumps."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from irls.syntax.language import Language

_MLIR_DUMP = re.compile(
    r"// (?:-----//|\*\*\*) IR Dump (After|Before) (.+?)(?: Failed)?(?: \([^'()]*\))?"
    r"(?: \('([^']*)' operation(?:: (@.*))?\))? (?://-----|\*\*\*)"
)
_LLVM_DUMP = re.compile(
    r"(?:; ?)?\*\*\* IR (?:Dump (After|Before|At Start)|Pass|Deleted After) ?(.*?)"
    r"(?: on (.*?))?( omitted because no change| ignored| filtered out| invalidated)? \*\*\*"
)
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
    def loop_function(self) -> str | None:
        """The function of the loop that the pass ran on, with its `@`."""
        loop = _LOOP.fullmatch(self.subject)
        return f"@{loop[1]}" if loop else None


@dataclass(frozen=True)
class Header:
    dump: Dump | None = None
    written: bool = True
    """Whether the section's first line is a header, rather than its own text."""


def may_be_header(line: str) -> bool:
    return "// -----" in line or "*** IR " in line or line.startswith("; ModuleID")


def find_headers(lines: Iterable[str], language: Language) -> dict[int, Header]:
    """By line. The top of the file always has one."""
    headers = {0: Header(written=False)}
    dumps = False
    for number, line in enumerate(lines):
        # This is `may_be_header`, which is too slow to call for each of a million lines.
        if not ("// -----" in line or "*** IR " in line or "; ModuleID" in line):
            continue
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
    return headers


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
