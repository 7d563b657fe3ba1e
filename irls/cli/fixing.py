"""`--fix` and `--diff`, and the fixes that a report carries."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from irls.cli.diagnostic import Outcome
from irls.cli.files import replace_file
from irls.cli.patching import Patch
from irls.cli.sources import STANDARD_INPUT, Source, shown
from irls.cli.terminal import CommandError
from irls.features.fixes import fix_all, fixes_at
from irls.rules.registry import ERROR_RULES, HINT_RULES
from irls.workspace.findings import view_reports
from irls.workspace.report import Report
from irls.workspace.silencing import without_silenced
from irls.workspace.snapshot import Snapshot

# Planning one finding's fix reads its function and skims its file, so a file's report has a budget.
_LINES_TO_PLAN = 300_000
_LINES_SKIMMED_FOR_ONE = 50

_log = logging.getLogger(__name__)


def with_fixes(snapshot: Snapshot, reports: Iterable[Report]) -> Iterator[Report]:
    budget = _LINES_TO_PLAN
    for report in reports:
        if report.rule in HINT_RULES and report.fix is None and budget > 0:
            budget -= len(snapshot.view_at(report.span.line).unit.lines)
            budget -= len(snapshot.text) // _LINES_SKIMMED_FOR_ONE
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
        patch = Patch(source.content, fix_all(source.snapshot, rules))
        content = patch.applied()
        if content == source.content:
            return source, unchanged
        fixed = Source(source.path, content, source.snapshot.language)
        if _errors(fixed):
            raise CommandError(f"{name} is not fixed: the fix would break it, which is a bug")
        if mode == "diff":
            return source, Outcome(fixed=patch.diff(name), changed=True)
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
