"""The documentation of each name that a finding can have, for `irls rules` and for SARIF."""

from __future__ import annotations

from typing import NamedTuple

from irls.rules import registry
from irls.rules.rule import Example
from irls.workspace.report import INTERNAL_ERROR, UNFINISHED, UNUSED_IGNORE


class Page(NamedTuple):
    name: str
    severity: str
    summary: str
    explanation: str
    examples: tuple[Example, ...] = ()

    @property
    def markdown(self) -> str:
        parts = [f"# {self.name} ({self.severity})", f"{self.summary}.", self.explanation.strip()]
        for example in self.examples:
            for title, code in (("Reported", example.bad), ("Instead", example.good)):
                parts += [f"{title}:", f"```{example.language}\n{code.strip(chr(10))}\n```"]
        return "\n\n".join(parts) + "\n"


NOT_RULES = {
    UNUSED_IGNORE: Page(
        UNUSED_IGNORE,
        "warning",
        "An `irls: ignore` comment that silences nothing",
        "`irls check --unused-ignores` reports these. Remove the comment, or correct the rule's\n"
        "name. A comment for a rule that did not run is not judged.",
    ),
    UNFINISHED: Page(
        UNFINISHED,
        "information",
        "irls could not finish analysing a function",
        "The work on a function is bounded by its size, and this one needed more. What is\n"
        "reported there still holds, but other findings may be missing.",
    ),
    INTERNAL_ERROR: Page(
        INTERNAL_ERROR,
        "information",
        "irls failed on a function",
        "This is a bug in irls, not in the IR. Findings in this function may be missing, so\n"
        "`irls check` exits with status 2. Please report it with the function and the traceback.",
    ),
}


def documentation(name: str) -> Page:
    if name in NOT_RULES:
        return NOT_RULES[name]
    rule = registry.rule(name)
    return Page(name, rule.severity, rule.summary, rule.explanation, rule.examples)
