"""Reads the headers that opt, llc, clang, mlir-opt and IREE print above a dump."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

START = r"(?:\x1b\[[\d;]*+m)*+(?://\s-----|(?://\s|;\s?|#\s)?\*\*\*\s(?:IR|Dump|Final|Code)\s)"
"""How a header starts, and also a `// -----` line."""
_COLOUR = re.compile(r"\x1b\[[\d;]*+[mK]")

_MLIR = re.compile(r"// (?:-----//|\*\*\*) IR Dump (After|Before) (.+?) (?://-----|\*\*\*)")
_MLIR_OPERATION = re.compile(r" \('[^']*' operation(?:: (@.*))?\)\Z")
# The pass's argument follows in parentheses, or in newer releases after a colon, with its options.
_MLIR_NAME = re.compile(r"(.+?)(?: Failed)?(?:: .*| \([^()]*\))?")
_LLVM = re.compile(
    r"(; ?|# )?\*\*\* IR (Dump After|Dump Before|Pass|Deleted After) (?:\d+-)?(.*?)"
    r"(?: (omitted because no change|ignored|filtered out|invalidated|\(invalidated\)))? \*\*\*"
    r"(?: \((function|loop): (.*)\))?"
)
# A legacy pass has a sentence for a name, and then its argument.
_LEGACY_NAME = re.compile(r"(.*?(?<! on) \([\w-]+\))(?: on (.*))?")
_CRASH = re.compile(
    r"(?:; )?\*\*\* Dump of (?:Module )?IR Before Last Pass (.*?)( Started)? \*\*\*"
)
_MANAGER = re.compile(r"PassManager|PassAdaptor|RepeatedPass|InlinerWrapperPass")
_LOOP = re.compile(r"loop .* in function (.*)")
_DIFF_LINE = re.compile(r"(?:\x1b\[[\d;]*m)?[-+]|\*\*\* IR for function | \S+:\s*$|   [%#a-z]")
_LONGEST_NAME = 4000

Outcome = Literal["", "unchanged", "invalidated", "filtered", "ignored"]
Form = Literal["ir", "machine", "diff"]
_OUTCOMES: dict[str | None, Outcome] = {
    None: "",
    "omitted because no change": "unchanged",
    "ignored": "ignored",
    "filtered out": "filtered",
    "invalidated": "invalidated",
    "(invalidated)": "invalidated",
}


@dataclass(frozen=True)
class Dump:
    """Which state of which IR a section of a pass dump shows."""

    when: Literal["after", "before", "input", "output", "log"]
    """`log` is the text above the first dump, and a header that has no IR under it."""
    pass_name: str = ""
    subject: str = ""
    """What the pass ran on, as the header spells it."""
    outcome: Outcome = ""
    """What the header says of the pass. It `invalidated` a loop or function that it removed, and
    a pass that only runs others is `ignored`."""
    is_terse: bool = False
    """It is spelt as `-print-changed` spells it, and as old releases spelt every header."""

    @property
    def unchanged(self) -> bool:
        return self.outcome == "unchanged"

    @property
    def is_mid_pass(self) -> bool:
        """A conversion's `-debug` output shows the old operations beside the new."""
        return self.pass_name == "Pattern Application"

    @property
    def is_on_component(self) -> bool:
        """Whether the pass ran on a strongly connected component of the call graph."""
        return self.subject.startswith("(")

    @property
    def loop_function(self) -> str | None:
        """The function of the loop that the pass ran on, as its header spells it."""
        loop = _LOOP.fullmatch(self.subject)
        return loop[1] if loop else None


_FIXED = {
    "*** IR Dump At Start ***": Dump("input", is_terse=True),
    "*** Final LLVM Code input to ISel ***": Dump("before", "ISel"),
    "*** Code after LSR ***": Dump("after", "LSR"),
}


def read_dump(line: str) -> Dump | None:
    """For a line without blanks around it."""
    if len(line) > 2 * _LONGEST_NAME:
        line = line[:_LONGEST_NAME] + line[-_LONGEST_NAME:]
    # A terminal may have coloured it, and a web page may have given it no-break spaces.
    line = _COLOUR.sub("", line).replace("\xa0", " ")
    if mlir := _MLIR.match(line):
        return _of_mlir("after" if mlir[1] == "After" else "before", mlir[2])
    if llvm := _LLVM.match(line):
        return _of_llvm(llvm)
    if crash := _CRASH.match(line):
        return Dump("before", crash[1]) if crash[2] else Dump("log")
    return _FIXED.get(line.lstrip("; "))


def _of_mlir(when: Literal["after", "before"], title: str) -> Dump:
    operation = _MLIR_OPERATION.search(title)
    name = _MLIR_NAME.fullmatch(title[: operation.start()] if operation else title)
    return Dump(when, name[1] if name else title, (operation and operation[1]) or "")


def _of_llvm(header: re.Match[str]) -> Dump:
    comment, kind, title, remark, scope, scoped = header.groups()
    if legacy := _LEGACY_NAME.fullmatch(title):
        name, subject = legacy[1], legacy[2] or ""
    else:
        name, _, subject = title.partition(" on ")
    is_terse = comment is None and bool(subject or remark)
    if scope:
        subject = scoped if scope == "function" else f"loop {scoped}"
    outcome = "invalidated" if kind == "Deleted After" else _OUTCOMES[remark]
    if outcome == "invalidated" and _MANAGER.search(name):
        outcome = "ignored"
    if outcome and remark != "(invalidated)":
        return Dump("log", name, subject, outcome, is_terse)
    return Dump("before" if kind == "Dump Before" else "after", name, subject, outcome, is_terse)


def form_of(dump: Dump, lines: Iterable[str]) -> Form:
    """What the lines under an LLVM header are."""
    first = next((line for line in lines if line.strip()), None)
    if first is None or dump.when not in ("after", "before"):
        return "ir"
    if first.lstrip().startswith("# Machine code for"):
        # In a diff, a blank precedes each line that stays.
        return "diff" if dump.is_terse and first.startswith(" #") else "machine"
    return "diff" if dump.is_terse and _DIFF_LINE.match(first) else "ir"
