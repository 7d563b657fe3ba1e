"""Erases statements, and tidies edits so that they leave no blank line and do not overlap."""

from __future__ import annotations

from collections.abc import Iterable

from irls.text.span import Edit, Position, Span
from irls.text.store import Text

_BLANKS = " \t"
_ATTRIBUTES_COMMENT = "; Function Attrs:"


def erase_statement(text: Text, span: Span) -> Edit:
    """What follows it on its last line, such as a comment, moves up to where it began."""
    rest = text.line(span.end_line)[span.end_column :]
    end = span.end_column + len(rest) - len(rest.lstrip(_BLANKS))
    return Edit(span._replace(end_column=end), "")


def erase_function(text: Text, span: Span) -> Edit:
    """Takes along the comment that LLVM prints above it, and one blank line that set it apart."""
    span = erase_statement(text, span).span
    if not _fills_its_lines(text, span):
        return Edit(span, "")
    first, last = span.line, span.end_line
    if text.line(first - 1).startswith(_ATTRIBUTES_COMMENT):
        first -= 1
    before = text.line(first - 1).strip()
    is_set_apart = not before or before.endswith("{")
    if is_set_apart and last + 2 < len(text) and not text.line(last + 1).strip():
        last += 1
    elif first > 0 and not before:
        first -= 1
    return Edit(Span(first, _margin(text, first), last, len(text.line(last))), "")


def tidied(text: Text, edits: Iterable[Edit]) -> list[Edit]:
    """In order. An edit inside an erased span is dropped."""
    merged: list[Edit] = []
    # Of edits that start together, an insertion comes first, and then an erasure.
    order = sorted(edits, key=lambda one: (one.span.start, one.span.end > one.span.start, one.text))
    for edit in order:
        span = edit.span
        if text.slice(span) == edit.text:
            continue
        if not merged or merged[-1].span.end < span.start:
            merged.append(edit)
            continue
        previous = merged[-1]
        if previous.span.end < span.end:
            merged[-1] = Edit(previous.span.through(span), previous.text + edit.text)
    whole = [edit if edit.text else Edit(_with_line_end(text, edit.span), "") for edit in merged]
    return _joined(whole)


def _margin(text: Text, line: int) -> int:
    return int(text.line(line).startswith("\ufeff"))


def _fills_its_lines(text: Text, span: Span) -> bool:
    before = text.line(span.line)[_margin(text, span.line) : span.column]
    return not (before + text.line(span.end_line)[span.end_column :]).strip(_BLANKS)


def _with_line_end(text: Text, span: Span) -> Span:
    if _fills_its_lines(text, span):
        return Span(
            span.line, _margin(text, span.line), *text.clamp(Position(span.end_line + 1, 0))
        )
    if span.end_column == len(text.line(span.end_line)):
        return span._replace(column=len(text.line(span.line)[: span.column].rstrip(_BLANKS)))
    return span


def _joined(edits: list[Edit]) -> list[Edit]:
    joined: list[Edit] = []
    for edit in edits:
        if joined and joined[-1].span.end >= edit.span.start:
            joined[-1] = Edit(joined[-1].span.through(edit.span), joined[-1].text + edit.text)
        else:
            joined.append(edit)
    return joined
