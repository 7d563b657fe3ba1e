"""Every rule is documented, and its examples do what the documentation says."""

import pytest

from irls.rules import registry
from irls.rules.registry import ERROR_RULES, HINT_RULES, RULE_NAMES
from irls.workspace.findings import document_findings
from irls.workspace.report import EXTERNAL_VERIFIER, INTERNAL_ERROR
from irls.workspace.snapshot import Snapshot
from tests.support.regenerate_published import current_files

each_rule = pytest.mark.parametrize("name", RULE_NAMES)


def reports(text, language):
    found = document_findings(Snapshot.of(text, language), RULE_NAMES)
    assert INTERNAL_ERROR not in {report.rule for report in found}
    return found


@each_rule
def test_it_is_documented(name):
    rule = registry.rule(name)
    assert rule.name == name
    assert (rule.severity == "hint") == (name in HINT_RULES)
    assert (rule.severity == "error") == (name in ERROR_RULES)
    assert len(rule.summary.splitlines()) == 1
    assert len(rule.explanation) > len(rule.summary)
    assert rule.examples


def test_the_schema_and_the_published_lists_of_rules_are_current():
    for path, content in current_files().items():
        assert path.read_text(encoding="utf-8") == content, "run regenerate_published.py"


# The examples of the user's verifier need one: tests/workspace/external/test_real_tools.py.
@pytest.mark.parametrize("name", [name for name in RULE_NAMES if name != EXTERNAL_VERIFIER])
def test_its_bad_examples_are_reported(name):
    for example in registry.rule(name).examples:
        assert name in {report.rule for report in reports(example.bad, example.language)}, (
            example.bad
        )


@each_rule
def test_its_good_examples_are_not(name):
    for example in registry.rule(name).examples:
        for report in reports(example.good, example.language):
            assert report.rule != name, example.good
            assert report.severity not in ("error", "warning"), example.good
