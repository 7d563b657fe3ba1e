"""`--fix` and `--diff`: applies the fixes to a file's bytes, and changes nothing else in it."""

from __future__ import annotations

import codecs
import difflib
import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from irls.cli.diagnostic import Outcome
from irls.cli.files import replace_file
from irls.cli.sources import STANDARD_INPUT, Source, shown
from irls.cli.terminal import CommandError
from irls.features.fixes import fix_all, fixes_at
from irls.rules.registry import ERROR_RULES, HINT_RULES
from irls.text.source import decode
from irls.text.span import Edit, Position
from irls.workspace.findings import view_reports
from irls.workspace.report import Report
from irls.workspace.silencing import without_silenced
from irls.workspace.snapshot import Snapshot

_LINE_END = re.compile(r"\r\n?|\n")
# Planning one finding's fix reads its whole function, so a file's report has a budget.
_LINES_TO_PLAN = 100_000

_log = logging.getLogger(__name__)


def with_fixes(snapshot: Snapshot, reports: Iterable[Report]) -> Iterator[Report]:
    budget = _LINES_TO_PLAN
    for report in reports:
        if report.rule in HINT_RULES and report.fix is None and budget > 0:
            budget -= len(snapshot.view_at(report.span.line).unit.lines)
            report = replace(report, fix=next(iter(fixes_at(snapshot, report)), None))
        yield report


def fix_source(source: Source, rules: Sequence[str], mode: str) -> tuple[Source, Outcome]:
    """The source as it is afterwards. Standard input is always given back, fixed or not."""
    is_filter = source.path == STANDARD_INPUT and mode == "write"
    unchanged, name = Outcome(fixed=source.content if is_filter else None), shown(source.path)
    try:
        if errors := _errors(source):
            if not without_silenced(source.snapshot, errors):
                return source, unchanged._replace(note=f"{name} is not fixed: it expects errors")
            raise CommandError(f"{name} is not fixed: it has errors")
        content = apply_edits(source.content, fix_all(source.snapshot, rules))
        if content == source.content:
            return source, unchanged
        fixed = Source(source.path, content, source.snapshot.language)
        if _errors(fixed):
            raise CommandError(f"{name} is not fixed: the fix would break it, which is a bug")
        if mode == "diff":
            return source, Outcome(fixed=b"".join(_diff(source, content)), changed=True)
        if not is_filter:
            _write(source, content)
    except CommandError as refusal:
        return source, unchanged._replace(failure=str(refusal))
    except Exception as failure:
        _log.exception("fixing %s failed", name)
        message = f"{name} is not fixed: irls failed on it ({type(failure).__name__})"
        return source, unchanged._replace(failure=message)
    return fixed, Outcome(fixed=content if is_filter else None, changed=True)


def _errors(source: Source) -> list[Report]:
    """Whatever is selected or silenced: a fix rests on having read the file right."""
    return [
        report for view in source.snapshot.views() for report in view_reports(view, ERROR_RULES)
    ]


def apply_edits(content: bytes, edits: Iterable[Edit]) -> bytes:
    """New lines end as the line that they start in does."""
    text = decode(content)
    breaks = list(_LINE_END.finditer(text))
    starts = [0, *(match.end() for match in breaks)]
    stops = [*(match.start() for match in breaks), len(text)]

    def offset(position: Position) -> int:
        if position.line >= len(starts):
            return len(text)
        return min(starts[position.line] + position.column, stops[position.line])

    pieces, copied = [], 0
    for span, new in sorted(edits, key=lambda edit: edit.span):
        line_end = breaks[min(span.line, len(breaks) - 1)][0] if breaks else "\n"
        pieces += [text[copied : offset(span.start)], new.replace("\n", line_end)]
        copied = offset(span.end)
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    return mark + "".join((*pieces, text[copied:])).encode("utf-8", "surrogateescape")


def _write(source: Source, content: bytes) -> None:
    file = Path(source.path)
    try:
        if not file.is_file() or not os.access(file, os.W_OK):
            raise CommandError(f"{file} is not fixed: it is not a writable file")
        if file.read_bytes() != source.content:
            raise CommandError(f"{file} is not fixed: it changed while irls read it")
        replace_file(file, content, durable=True)
    except OSError as error:
        raise CommandError(f"{file} is not fixed: {error.strerror}") from error


def _diff(source: Source, content: bytes) -> Iterator[bytes]:
    # `patch` breaks lines at line feeds only.
    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", text) for text in (source.content, content))
    name = os.fsencode(shown(source.path))
    for line in difflib.diff_bytes(difflib.unified_diff, old, new, name, name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
