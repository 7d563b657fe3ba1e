"""`--fix` and `--diff`, and the fixes that a report carries."""

from __future__ import annotations

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from irls.cli.atomic_write import replace_file
from irls.cli.diagnostic import Outcome
from irls.cli.patching import Patch
from irls.cli.runner.settings import Settings
from irls.cli.sources import STANDARD_INPUT, Source, shown
from irls.cli.terminal import CommandError
from irls.features.fixes import READING_RULES, Fixes, fix_all, verifying_rules
from irls.features.fixes.lit import is_lit_test
from irls.workspace.findings import view_reports
from irls.workspace.report import Report
from irls.workspace.silencing import without_silenced
from irls.workspace.snapshot import Snapshot

_log = logging.getLogger(__name__)


def with_fixes(snapshot: Snapshot, reports: Iterable[Report]) -> Iterator[Report]:
    fixes = Fixes(snapshot)
    for report in reports:
        if report.fix is None and not fixes.budget.ran_out:
            report = replace(report, fix=next(fixes.of(report), None))
        yield report


def fix_source(source: Source, rules: Sequence[str], settings: Settings) -> tuple[Source, Outcome]:
    """The source as it is afterwards. Standard input is always given back, fixed or not."""
    is_filter = source.path == STANDARD_INPUT and settings.fix == "write"
    unchanged, name = Outcome(fixed=source.content if is_filter else None), shown(source.path)
    try:
        text, language = source.snapshot.text, source.snapshot.language
        if not settings.unsafe_fixes and is_lit_test(str(text), language):
            note = f"{name} is not fixed: it is a lit test, which a fix may break"
            return source, unchanged._replace(note=f"{note}; --unsafe-fixes fixes it anyway")
        if errors := _errors(source):
            if not without_silenced(source.snapshot, errors):
                return source, unchanged._replace(note=f"{name} is not fixed: it expects errors")
            raise CommandError(f"{name} is not fixed: it has errors")
        if slips := _slips(source, rules):
            unchanged = unchanged._replace(note=f"{name}: what has errors is not fixed")
        patch = Patch(source.content, fix_all(source.snapshot, rules))
        content = patch.applied()
        if content == source.content:
            return source, unchanged
        fixed = Source(source.path, content, source.snapshot.language)
        if _errors(fixed) or _slips(fixed, rules) - slips:
            raise CommandError(f"{name} is not fixed: the fix would break it, which is a bug")
        if settings.fix == "diff":
            return source, unchanged._replace(fixed=patch.diff(_name_to_patch(name)), changed=True)
        if not is_filter:
            _write(source, content)
    except CommandError as refusal:
        return source, unchanged._replace(failure=str(refusal))
    except Exception as failure:
        _log.exception("fixing %s failed", name)
        message = f"{name} is not fixed: irls failed on it ({type(failure).__name__})"
        return source, unchanged._replace(failure=message)
    return fixed, unchanged._replace(fixed=content if is_filter else None, changed=True)


def _name_to_patch(name: str) -> str:
    """`patch` and `git apply` take no link, and no path that is absolute or has `.` or `..`."""
    real, here = Path(os.path.realpath(name)), os.path.realpath(os.curdir)
    return real.relative_to(here).as_posix() if real.is_relative_to(here) else name


def _errors(source: Source) -> list[Report]:
    """Whatever is selected or silenced: a fix rests on having read the file right."""
    return [
        report for view in source.snapshot.views() for report in view_reports(view, READING_RULES)
    ]


def _slips(source: Source, rules: Sequence[str]) -> Counter[tuple[str, str | None]]:
    """The other errors, by rule and function."""
    fixes = Fixes(source.snapshot, verifying_rules(rules))
    errors = (error for view in source.snapshot.views() for error in fixes.errors_in(view))
    return Counter((error.rule, error.function) for error in errors)


def _write(source: Source, content: bytes) -> None:
    file = Path(source.path)
    try:
        if not file.is_file():
            raise CommandError(f"{file} is not fixed: it is not a regular file")
        # It may just have been fixed under another of its names.
        if file.read_bytes() not in (source.content, content):
            raise CommandError(f"{file} is not fixed: it changed while irls read it")
        replace_file(file, content, durable=True)
    except OSError as error:
        raise CommandError(f"{file} is not fixed: {error.strerror}") from error
