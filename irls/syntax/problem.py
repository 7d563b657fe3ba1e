"""A fault in the text or in its names, as the readers report it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from irls.text.span import Span


class Problem(NamedTuple):
    rule: Literal["syntax", "undefined-name", "redefinition", "dominance"]
    message: str
    span: Span
    related: tuple[tuple[Span, str], ...] = ()
