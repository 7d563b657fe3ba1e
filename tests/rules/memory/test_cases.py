"""Each file here marks all of its findings in comments, such as `; warning double-free`."""

import re
from pathlib import Path

import pytest

from irls.rules.registry import HINT_RULES, RULE_NAMES
from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

CASES = sorted(path for path in Path(__file__).parent.iterdir() if path.suffix in (".ll", ".mlir"))
RULES = [name for name in RULE_NAMES if name not in HINT_RULES]


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_findings_are_those_marked(path):
    text = path.read_text()
    marked = [
        (number, *mark)
        for number, line in enumerate(text.split("\n"), 1)
        for mark in re.findall(r"(?:;|//) (warning|information) ([a-z-]+)", line)
    ]
    language = Language.LLVM if path.suffix == ".ll" else Language.MLIR
    # A file about other faults need not free what it allocates.
    rules = [one for one in RULES if one != "memory-leak" or "information memory-leak" in text]
    reports = document_findings(Snapshot.of(text, language), rules)
    assert marked
    assert {(one.span.line + 1, one.severity, one.rule) for one in reports} == set(marked)
    assert len(reports) == len(marked)
