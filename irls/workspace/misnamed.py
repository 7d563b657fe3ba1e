"""Makes one error of an LLVM IR declaration or parameter that was given another's name."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from irls.text.span import Span
from irls.text.store import Text
from irls.workspace.report import Report

_OF_THE_VERIFIER = ("invalid-operation", "type-mismatch")

_Scope = tuple[int, str | None, str]
"""A section, a function unless the name is a symbol, and the name's sigil."""


def without_echoes(text: Text, reports: list[Report]) -> list[Report]:
    """The name that it should have is then undefined, and the redefinition says so instead.

    Nor is such a declaration held to what its name demands.
    """
    clashes = [one for one in reports if one.rule == "redefinition" and _may_be_misnamed(text, one)]
    if not clashes:
        return reports
    places = {one.span for one in clashes} | {span for one in clashes for span, _ in one.related}
    declarations = {span.line for span in places if _line(text, span).startswith("declare")}
    changed: dict[Report, Report | None] = {}
    undefined: dict[_Scope, list[Report]] = defaultdict(list)
    for report in reports:
        if report.rule == "undefined-name":
            undefined[_scope(text, report)].append(report)
        elif report.rule in _OF_THE_VERIFIER and report.span.line in declarations:
            changed[report] = None
    for clash in clashes:
        uses = undefined.pop(_scope(text, clash), [])
        if len({_name(text, use.span) for use in uses}) == 1:
            name = _name(text, uses[0].span)
            changed.update(dict.fromkeys(uses))
            changed[clash] = replace(
                clash,
                message=f"{clash.message}, and `{name}` is used but never defined",
                related=(*clash.related, (uses[0].span, f"`{name}` is used here")),
            )
    return list(filter(None, (changed.get(report, report) for report in reports)))


def _line(text: Text, span: Span) -> str:
    return text.line(span.line).strip(" \t\ufeff")


def _name(text: Text, span: Span) -> str:
    return text.line(span.line)[span.column : span.end_column]


def _scope(text: Text, report: Report) -> _Scope:
    sigil = _name(text, report.span)[:1]
    return report.section, None if sigil == "@" else report.function, sigil


def _may_be_misnamed(text: Text, clash: Report) -> bool:
    """A line that was pasted twice is not, and nor is a result that takes a parameter's name."""
    name, places = _name(text, clash.span), (clash.span, *(span for span, _ in clash.related))
    lines = {_line(text, span) for span in places}
    if name.startswith("@"):
        return len(lines) > 1 and any(line.startswith("declare") for line in lines)
    is_header = [line.startswith("define") for line in lines]
    return all(is_header) or (any(is_header) and name[1:].isdecimal())
