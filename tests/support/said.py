"""MLIR sources in which each faulty line ends with `// error: ` and words of its one message."""

import textwrap

from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language
from irls.workspace.configuration import DEFAULT
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

_MARK = "// error: "


def errors_in(source, configuration=DEFAULT):
    snapshot = Snapshot.of(textwrap.dedent(source), Language.MLIR, configuration)
    return document_findings(snapshot, ERROR_RULES)


def check_said(source, configuration=DEFAULT):
    numbered = enumerate(source.split("\n"))
    expected = {number: line.partition(_MARK)[2] for number, line in numbered if _MARK in line}
    found = [(report.span.line, report.message) for report in errors_in(source, configuration)]
    assert [line for line, _ in found] == list(expected), found
    assert all(expected[line] in message for line, message in found), found


def in_function(parameters, body):
    return f"func.func @f({parameters}) {{\n{body}\n  return\n}}\n"


def cases(table):
    """Those of a table, in which an empty line ends each."""
    return textwrap.dedent(table).strip("\n").split("\n\n")


def lines(table):
    return [line for line in textwrap.dedent(table).split("\n") if line]
