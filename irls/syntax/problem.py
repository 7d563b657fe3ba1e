"""A fault in the text, its names or its operations, as the readers and the verifier report it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from irls.text.span import Edit, Span


class Repair(NamedTuple):
    """The one answer to a problem, which an editor offers as a quick fix."""

    title: str
    edits: tuple[Edit, ...]


class Problem(NamedTuple):
    rule: Literal[
        "syntax",
        "undefined-name",
        "redefinition",
        "dominance",
        "type-mismatch",
        "invalid-operation",
        "unknown-operation",
    ]
    message: str
    span: Span
    related: tuple[tuple[Span | str, str], ...] = ()
    """The name of a symbol or an alias stands for the place that defines it."""
    repair: Repair | None = None
