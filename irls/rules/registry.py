"""Finds the rules: the module `use_after_free` holds `use-after-free` as its `RULE`."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irls.rules.rule import Rule

ERROR_RULES = ("syntax", "undefined-name", "redefinition", "dominance")
HINT_RULES = ("avoidable-allocation", "dead-value")
RULE_NAMES = (
    *ERROR_RULES,
    "noalias-violation",
    "overlapping-copy",
    "alias-scope-violation",
    "aliased-operands",
    "use-after-free",
    "double-free",
    "invalid-free",
    "use-after-scope",
    "stack-escape",
    "write-to-constant",
    "out-of-bounds",
    "uninitialized-read",
    "hidden-copy",
    *HINT_RULES,
)


@cache
def rule(name: str) -> Rule:
    """Imports the rule on first use, so that a run pays only for those that it selects."""
    groups = {
        "hidden-copy": "tensors",
        "avoidable-allocation": "tensors",
        "dead-value": "dead_code",
    }
    group = "structure" if name in ERROR_RULES else groups.get(name, "memory")
    found: Rule = import_module(f"irls.rules.{group}.{name.replace('-', '_')}").RULE
    return found
