"""Turns findings into the protocol's diagnostics."""

from __future__ import annotations

from collections.abc import Sequence

from lsprotocol import types as lsp

from irls.rules.rule import SEVERITIES
from irls.server.client import Client
from irls.server.document import Document
from irls.text.span import Span
from irls.workspace.report import Report

MAX_DIAGNOSTICS = 1000
SOURCE = "irls"

_FADED_RULES = ("dead-value",)
_TOP = Span(0, 0, 0, 0)


def bounded(reports: Sequence[Report], line: int) -> list[Report]:
    """The gravest, and of those the nearest to `line`, with a note on what is left out."""
    if len(reports) <= MAX_DIAGNOSTICS:
        return list(reports)
    ranked = sorted(
        reports, key=lambda one: (SEVERITIES.index(one.severity), abs(one.span.line - line))
    )
    message = (
        f"only {MAX_DIAGNOSTICS:,} of {len(reports):,} findings are shown; "
        "`irls check` reports them all"
    )
    kept = sorted(ranked[:MAX_DIAGNOSTICS], key=lambda one: one.span)
    return [Report("too-many-findings", "information", message, _TOP, (), None, 0, None), *kept]


def refused(reason: str) -> Report:
    return Report("not-ir-text", "error", f"this file {reason}", _TOP, (), None, 0, None)


def diagnostic(client: Client, document: Document, report: Report) -> lsp.Diagnostic:
    message, related = report.message, None
    tags = client.capability("text_document.publish_diagnostics.tag_support.value_set", ())
    is_faded = report.rule in _FADED_RULES and lsp.DiagnosticTag.Unnecessary in tags
    if not client.capability("text_document.publish_diagnostics.related_information"):
        message += "".join(f"\nline {span.line + 1}: {text}" for span, text in report.related)
    elif report.related:
        related = [
            lsp.DiagnosticRelatedInformation(document.location(span), text)
            for span, text in report.related
        ]
    return lsp.Diagnostic(
        range=document.range(report.span),
        message=message,
        severity=lsp.DiagnosticSeverity(SEVERITIES.index(report.severity) + 1),
        code=report.rule,
        source=SOURCE,
        tags=[lsp.DiagnosticTag.Unnecessary] if is_faded else None,
        related_information=related,
    )
