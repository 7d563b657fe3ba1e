"""A finding at its place in a document."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from irls.text.span import Span

if TYPE_CHECKING:
    from irls.rules.rule import Fix, Severity

EXTERNAL_VERIFIER = "external-verifier"
# Reports that no rule makes.
INTERNAL_ERROR = "internal-error"
UNFINISHED = "unfinished"
UNUSED_IGNORE = "unused-ignore"


@dataclass(frozen=True, slots=True)
class Report:
    rule: str
    severity: Severity
    message: str
    span: Span
    related: tuple[tuple[Span, str], ...]
    fix: Fix | None
    section: int
    function: str | None
