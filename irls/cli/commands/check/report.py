"""What `irls check` prints, and its exit status."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from importlib import import_module
from typing import TextIO

from irls.cli.commands.check.destinations import (
    write_to,
)
from irls.cli.diagnostic import Diagnostic, Outcome
from irls.cli.formats import Run
from irls.cli.terminal import CLEAN, FAILED, FOUND, complain, counted, printable
from irls.rules.rule import SEVERITIES
from irls.workspace.report import INTERNAL_ERROR


def print_diff(results: list[Outcome], output: str | None) -> int:
    # A file and a link to it give the same diff, which applies only once.
    diffs = dict.fromkeys(result.fixed for result in results if result.fixed)
    diff = b"".join(diffs)
    if output is not None:
        write_to(output, diff)
    elif sys.stdout.isatty():
        for line in diff.splitlines():
            print(printable(line.decode("utf-8", "surrogateescape")))
    else:
        sys.stdout.buffer.write(diff)
    sys.stdout.flush()
    changed = len(diffs)
    print(f"--fix would change {counted(changed, 'file')}.", file=sys.stderr)
    return FOUND if changed else CLEAN


def print_report(
    arguments: argparse.Namespace, diagnostics: list[Diagnostic], failures: list[str], to: TextIO
) -> None:
    may_colour = arguments.output is None and to is sys.stdout
    render = import_module(f"irls.cli.formats.{arguments.format}").render
    report: str = render(Run(diagnostics, failures, may_colour))
    if arguments.output is None:
        to.write(report)
        to.flush()
    else:
        write_to(arguments.output, report.encode())


def print_summary(
    arguments: argparse.Namespace, diagnostics: list[Diagnostic], files: int, remarks: list[str]
) -> None:
    """On standard error, so that standard output holds the findings alone."""
    if arguments.statistics:
        counts = Counter(one.rule for one in diagnostics)
        for rule in sorted(counts, key=lambda rule: (-counts[rule], rule)):
            print(f"{counts[rule]:>6}  {rule}", file=sys.stderr)
    is_for_people = arguments.format == "text" or arguments.output is not None
    if is_for_people and files and not arguments.write_baseline:
        remarks = [_summary(diagnostics, files), *remarks]
    for line in remarks:
        print(printable(line), file=sys.stderr)


def exit_status(fail_on: str, diagnostics: list[Diagnostic], failures: list[str]) -> int:
    if internal := sum(one.rule == INTERNAL_ERROR for one in diagnostics):
        complain(f"{counted(internal, 'internal error')}: please report this, with the input")
    if failures or internal:
        return FAILED
    failing = () if fail_on == "never" else SEVERITIES[: SEVERITIES.index(fail_on) + 1]
    return FOUND if any(one.severity in failing for one in diagnostics) else CLEAN


def _summary(diagnostics: list[Diagnostic], files: int) -> str:
    counts = Counter(diagnostic.severity for diagnostic in diagnostics)
    parts = [
        counted(counts[severity], "note" if severity == "information" else severity)
        for severity in SEVERITIES
        if counts[severity]
    ]
    return f"Checked {counted(files, 'file')}: {', '.join(parts) or 'no findings'}."
