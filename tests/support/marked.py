"""Tiny sources with a cursor, `$0`, and expected ranges underlined in comments.

   %a = memref.alloc() : memref<4xf32>
// ^^ object
"""

import re
import textwrap
from dataclasses import dataclass

from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language, language_of_text
from irls.text.span import Position, Span
from irls.workspace.configuration import DEFAULT
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

_UNDERLINE = re.compile(r"\s*(?://|;)\s*\^")
_MARK = re.compile(r"(\^+) *([^^]*)")


@dataclass
class Marked:
    snapshot: Snapshot
    cursor: Position | None
    marks: list[tuple[Span, str]]

    def spans(self, label):
        return sorted(span for span, text in self.marks if text == label)

    @property
    def view(self):
        """The unit with the cursor, or else the first."""
        if self.cursor is None:
            return next(self.snapshot.views())
        return self.snapshot.view_at(self.cursor.line)


def marked(source, language=None, configuration=DEFAULT):
    lines = textwrap.dedent(source).strip("\n").split("\n")
    cursor, marks, above = None, [], 0
    for number, line in enumerate(lines):
        if _UNDERLINE.match(line):
            for mark in _MARK.finditer(line):
                marks.append((Span(above, mark.start(), above, mark.end(1)), mark[2].strip()))
            continue
        above = number
        if "$0" in line:
            cursor = Position(number, line.index("$0"))
            lines[number] = line.replace("$0", "")
    language = language or language_of_text(lines) or Language.MLIR
    return Marked(Snapshot.of("\n".join(lines), language, configuration), cursor, marks)


def value_named(body, name):
    return next(value for value in body.graph.values if value.name == name)


def findings(source, *rules):
    return document_findings(marked(source).snapshot, rules)


def check_errors(source):
    """Each underline is labelled with the rule that reports it, or with `related`."""
    found = marked(source)
    reports = document_findings(found.snapshot, ERROR_RULES)
    expected = [(span, label) for span, label in found.marks if label != "related"]
    assert [(report.span, report.rule) for report in reports] == expected
    assert [span for report in reports for span, _ in report.related] == found.spans("related")
