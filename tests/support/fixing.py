"""Applies fixes to text, as an editor would."""

from irls.features.fixes import fix_all, fixes_at
from irls.text.store import Text
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

RULES = ("dead-value",)


def applied(content, edits):
    text = Text.of(content)
    for edit in reversed(edits):
        text, _ = text.edited(edit)
    return str(text)


def fixed(content, language, rules=RULES):
    """Also checks that a second fix would change nothing."""
    result = applied(content, fix_all(Snapshot.of(content, language), rules))
    assert result == content or fix_all(Snapshot.of(result, language), rules) == []
    return result


def each_fix(content, language):
    """The title and the outcome of every fix that an editor would offer."""
    snapshot = Snapshot.of(content, language)
    reports = document_findings(snapshot, RULES)
    fixes = dict.fromkeys(fix for report in reports for fix in fixes_at(snapshot, report))
    return [(fix.title, applied(content, fix.edits)) for fix in fixes]
