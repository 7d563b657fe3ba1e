"""What a rule is, and what it finds. Spans count from the first line of the unit checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from irls.syntax.language import Language
from irls.text.span import Edit, Span

if TYPE_CHECKING:
    from irls.analysis.body import Body
    from irls.analysis.budget import Budget
    from irls.rules.fixing import Site
    from irls.text.store import Text

Severity = Literal["error", "warning", "information", "hint"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "information", "hint")


@dataclass(frozen=True, slots=True)
class Related:
    where: Span | str
    """A span, or the name of a symbol or alias, which stands for the place that defines it."""
    message: str


@dataclass(frozen=True, slots=True)
class Fix:
    title: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Finding:
    """Plain data, so that a cache can keep it after the graph has gone."""

    rule: str
    severity: Severity
    message: str
    """Quotes the IR in backticks."""
    span: Span
    related: tuple[Related, ...] = ()
    fix: Fix | None = None


class Fixer(Protocol):
    """Works out fixes that span functions, for one version of a document and in its spans."""

    def fixes(self, site: Site, span: Span, message: str) -> Iterator[Fix]:
        """Those of one finding, the narrowest first."""

    def edits(self, sites: Iterable[Site]) -> Sequence[Edit]:
        """Fixes all that it can in these units."""


@dataclass(frozen=True)
class Example:
    language: Language
    bad: str
    good: str


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    severity: Severity
    """The gravest that it reports."""
    summary: str
    """One line."""
    explanation: str
    """Markdown."""
    examples: tuple[Example, ...]
    """A test checks that the rule reports each bad one, and that nothing reports a good one."""
    check: Callable[[Body], Iterable[Finding]]
    fixer: Callable[[Text, Language, Budget], Fixer] | None = None
    """For a hint whose fix is too costly to come with each finding."""
    yields_to: tuple[str, ...] = ()
    """Rules that say more about the same fault. Where one of them warns, this one does not."""
