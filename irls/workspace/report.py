"""A finding at its place in a document."""

from __future__ import annotations

from dataclasses import dataclass

from irls.rules.rule import Fix, Severity
from irls.text.span import Span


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
