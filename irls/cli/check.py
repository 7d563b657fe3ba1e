"""`irls check`: the findings for files and folders."""

from __future__ import annotations

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from irls.cli import options
from irls.cli.diagnostic import Diagnostic, Outcome
from irls.cli.discovery import find_files
from irls.cli.files import replace_file
from irls.cli.formats import FORMATS, Run
from irls.cli.running import outcomes
from irls.cli.settings import Settings
from irls.cli.sources import STANDARD_INPUT, add_language_argument, shown
from irls.cli.summary import statistics, summary
from irls.cli.terminal import CLEAN, FAILED, FOUND, CommandError, complain, counted, printable
from irls.rules.registry import RULE_NAMES
from irls.rules.rule import SEVERITIES
from irls.workspace.report import INTERNAL_ERROR

if TYPE_CHECKING:
    from irls.cli.baseline import Baseline

_ALL = "all"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] [PATH...]"
    parser.epilog = (
        "Exit status: 0 nothing to fail on, 1 findings at or above --fail-on, "
        "2 irls could not do its job."
    )
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a file, a folder to search for .mlir and .ll, or `-` for standard input (default: .)",
    )
    _add_rule_arguments(parser.add_argument_group("rules (`irls rules` lists them)"))
    _add_report_arguments(parser.add_argument_group("report"))
    _add_run_arguments(parser.add_argument_group("running"))


def _add_rule_arguments(group: argparse._ArgumentGroup) -> None:
    rules = options.names_among((*RULE_NAMES, _ALL), "rule")
    for flag, meaning in (
        ("--select", "run only these, or `all`; hints run only when selected"),
        ("--extend-select", "run these as well"),
        ("--ignore", "do not run these"),
    ):
        group.add_argument(flag, type=rules, action="extend", metavar="RULE,...", help=meaning)
    group.add_argument(
        "--unused-ignores",
        action="store_true",
        help="also report `irls: ignore` comments that silence nothing",
    )
    group.add_argument("--fix", action="store_true", help="remove dead values, in place")
    group.add_argument(
        "--diff", action="store_true", help="print what --fix would change, and exit 1 if any"
    )


def _add_report_arguments(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--format", choices=FORMATS, default="text", help="(default: text)")
    group.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the report here")
    group.add_argument("--statistics", action="store_true", help="also count each rule's findings")
    group.add_argument(
        "--fail-on",
        choices=(*SEVERITIES, "never"),
        default="warning",
        help="the mildest severity that gives exit status 1 (default: warning)",
    )
    baselines = group.add_mutually_exclusive_group()
    baselines.add_argument(
        "--baseline", type=Path, metavar="FILE", help="report only what this baseline lacks"
    )
    baselines.add_argument(
        "--write-baseline", type=Path, metavar="FILE", help="accept today's findings into this file"
    )


def _add_run_arguments(group: argparse._ArgumentGroup) -> None:
    add_language_argument(group)
    group.add_argument(
        "--force-exclude",
        action="store_true",
        help="skip excluded files and lex sources even if they are named",
    )
    group.add_argument(
        "-j", "--jobs", type=options.positive, metavar="N", help="processes (default: one a core)"
    )
    group.add_argument(
        "--shard", type=options.shard, metavar="I/N", help="check only part I of N of the files"
    )
    group.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def run(arguments: argparse.Namespace) -> int:
    found = find_files(arguments.paths or [os.curdir], arguments.force_exclude)
    _refuse_to_overwrite(arguments.output, [*found.files, arguments.baseline])
    baseline = _baseline(arguments)
    paths = _in_shard(sorted(found.files), arguments.shard)
    results = outcomes(paths, _settings(arguments), arguments.jobs or _cores())

    failures = [*found.failures, *(result.failure for result in results if result.failure)]
    for message in (*found.notes, *(result.note for result in results if result.note), *failures):
        complain(message)
    if arguments.diff:
        return max(_print_diff(results, arguments.output), FAILED if failures else CLEAN)
    checked = [shown(path) for path, result in zip(paths, results, strict=True) if result.was_read]
    everything = [diagnostic for result in results for diagnostic in result.diagnostics]
    diagnostics, remarks = _apply_baseline(baseline, arguments, everything, checked)
    if arguments.fix:
        remarks.insert(0, f"Fixed {counted(sum(result.changed for result in results), 'file')}.")
    is_filter = arguments.fix and STANDARD_INPUT in paths
    if is_filter:
        sys.stdout.buffer.write(b"".join(result.fixed or b"" for result in results))
    _report(arguments, diagnostics, failures, sys.stderr if is_filter else sys.stdout)
    _conclude(arguments, diagnostics, len(checked), remarks)
    return _status(arguments.fail_on, diagnostics, failures)


def _settings(arguments: argparse.Namespace) -> Settings:
    def rules(names: list[str] | None) -> tuple[str, ...]:
        return tuple(rule for rule in RULE_NAMES if names and (rule in names or _ALL in names))

    return Settings(
        select=rules(arguments.select) or None,
        extend_select=rules(arguments.extend_select),
        ignore=rules(arguments.ignore),
        unused_ignores=arguments.unused_ignores,
        with_edits=arguments.format == "sarif",
        language=arguments.language,
        fix="diff" if arguments.diff else "write" if arguments.fix else None,
        cache=not arguments.no_cache,
    )


def _cores() -> int:
    """Those that this process may use, which in a container is fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _in_shard(paths: list[str], shard: tuple[int, int] | None) -> list[str]:
    return paths[shard[0] - 1 :: shard[1]] if shard else paths


def _refuse_to_overwrite(output: Path | None, inputs: list[str | Path | None]) -> None:
    if output is not None and output.is_file():
        for file in filter(None, inputs):
            if os.path.exists(file) and output.samefile(file):
                raise CommandError(f"--output would overwrite {file}, which is an input")


def _baseline(arguments: argparse.Namespace) -> Baseline | None:
    file = arguments.baseline or arguments.write_baseline
    if file is None:
        return None
    from irls.cli.baseline import Baseline

    is_new = arguments.write_baseline and not (file.is_file() and file.stat().st_size)
    return Baseline(file) if is_new else Baseline.read(file)


def _apply_baseline(
    baseline: Baseline | None,
    arguments: argparse.Namespace,
    diagnostics: list[Diagnostic],
    checked: list[str],
) -> tuple[list[Diagnostic], list[str]]:
    """What is left to report, and remarks on the rest."""
    if baseline is None:
        return diagnostics, []
    if arguments.write_baseline:
        baseline.write(diagnostics, checked)
        left = [one for one in diagnostics if one.rule == INTERNAL_ERROR]
        accepted = counted(len(diagnostics) - len(left), "finding")
        return left, [f"Wrote {accepted} to {arguments.write_baseline}."]
    left = baseline.new_among(diagnostics)
    remarks = [f"The baseline hides {counted(len(diagnostics) - len(left), 'finding')}."]
    if gone := baseline.count_gone(diagnostics, checked):
        remarks.append(f"It has {gone:,} more that did not occur; --write-baseline drops them.")
    return left, remarks


def _print_diff(results: list[Outcome], output: Path | None) -> int:
    diff = b"".join(result.fixed or b"" for result in results)
    if output is not None:
        replace_file(output, diff)
    elif sys.stdout.isatty():
        for line in diff.splitlines():
            print(printable(line.decode("utf-8", "surrogateescape")))
    else:
        sys.stdout.buffer.write(diff)
    sys.stdout.flush()
    changed = sum(result.changed for result in results)
    print(f"--fix would change {counted(changed, 'file')}.", file=sys.stderr)
    return FOUND if changed else CLEAN


def _report(
    arguments: argparse.Namespace, diagnostics: list[Diagnostic], failures: list[str], to: TextIO
) -> None:
    may_colour = arguments.output is None and to is sys.stdout
    render = import_module(f"irls.cli.formats.{arguments.format}").render
    report: str = render(Run(diagnostics, failures, may_colour))
    if arguments.output is None:
        to.write(report)
        to.flush()
    else:
        replace_file(arguments.output, report.encode())


def _conclude(
    arguments: argparse.Namespace, diagnostics: list[Diagnostic], files: int, remarks: list[str]
) -> None:
    """On standard error, so that standard output holds the findings alone."""
    lines = statistics(diagnostics) if arguments.statistics else []
    is_for_people = arguments.format == "text" or arguments.output is not None
    if is_for_people and files and not arguments.write_baseline:
        remarks = [summary(diagnostics, files), *remarks]
    for line in (*lines, *remarks):
        print(printable(line), file=sys.stderr)


def _status(fail_on: str, diagnostics: list[Diagnostic], failures: list[str]) -> int:
    if internal := sum(one.rule == INTERNAL_ERROR for one in diagnostics):
        complain(f"{counted(internal, 'internal error')}: please report this, with the input")
    if failures or internal:
        return FAILED
    failing = () if fail_on == "never" else SEVERITIES[: SEVERITIES.index(fail_on) + 1]
    return FOUND if any(one.severity in failing for one in diagnostics) else CLEAN
