"""`irls check`: the findings for files and folders."""

from __future__ import annotations

import argparse
import os
import sys
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, TextIO

from irls.cli import options
from irls.cli.destinations import (
    STANDARD_OUTPUT,
    descriptor_of,
    is_stream,
    refuse_to_destroy,
    write_to,
)
from irls.cli.diagnostic import Diagnostic, Outcome
from irls.cli.discovery import find_files
from irls.cli.formats import FORMATS, Run
from irls.cli.runner.batch import outcomes
from irls.cli.runner.settings import Settings
from irls.cli.sources import STANDARD_INPUT, add_language_argument, configuration_of, shown
from irls.cli.summary import statistics, summary
from irls.cli.terminal import CLEAN, FAILED, FOUND, CommandError, complain, counted, printable
from irls.rules.registry import RULE_NAMES
from irls.rules.rule import SEVERITIES
from irls.workspace.report import INTERNAL_ERROR, UNUSED_IGNORE

if TYPE_CHECKING:
    from irls.cli.baseline import Baseline, Checked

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
    group.add_argument(
        "--unsafe-fixes", action="store_true", help="let --fix and --diff change lit tests too"
    )


def _add_report_arguments(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--format", choices=FORMATS, default="text", help="(default: text)")
    group.add_argument(
        "-o",
        "--output",
        type=_report_file,
        metavar="FILE",
        help="write the report here (default: -)",
    )
    group.add_argument("--statistics", action="store_true", help="also count each rule's findings")
    group.add_argument(
        "--fail-on",
        choices=(*SEVERITIES, "never"),
        default="warning",
        help="the mildest severity that gives exit status 1 (default: warning)",
    )
    baselines = group.add_mutually_exclusive_group()
    baselines.add_argument(
        "--baseline", metavar="FILE", help="report only what this baseline lacks"
    )
    baselines.add_argument(
        "--write-baseline", metavar="FILE", help="accept today's findings into this file"
    )


def _report_file(name: str) -> str | None:
    return None if name == STANDARD_OUTPUT else name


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
    baseline = _baseline(arguments)
    _check_destinations(arguments, found.files)
    paths = _in_shard(sorted(found.files), arguments.shard)
    settings = _settings(arguments)
    results = outcomes(paths, settings, arguments.jobs or _cores())

    failures = [*found.failures, *(result.failure for result in results if result.failure)]
    for message in (*found.notes, *(result.note for result in results if result.note), *failures):
        complain(message)
    if arguments.diff:
        return max(_print_diff(results, arguments.output), FAILED if failures else CLEAN)
    checked = {
        shown(path): partial(
            _ran, settings, path, any(one.rule == INTERNAL_ERROR for one in result.diagnostics)
        )
        for path, result in zip(paths, results, strict=True)
        if result.was_read
    }
    everything = [diagnostic for result in results for diagnostic in result.diagnostics]
    diagnostics, remarks = _apply_baseline(baseline, arguments, everything, checked)
    if arguments.fix:
        remarks.insert(0, f"Fixed {counted(sum(result.changed for result in results), 'file')}.")
    is_filter = arguments.fix and STANDARD_INPUT in paths
    if is_filter:
        sys.stdout.buffer.write(b"".join(result.fixed or b"" for result in results))
    is_taken = is_filter or _prints_baseline(arguments)
    _report(arguments, diagnostics, failures, sys.stderr if is_taken else sys.stdout)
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
        unsafe_fixes=arguments.unsafe_fixes,
        cache=not arguments.no_cache,
    )


def _cores() -> int:
    """Those that this process may use, which in a container is fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _in_shard(paths: list[str], shard: tuple[int, int] | None) -> list[str]:
    return paths[shard[0] - 1 :: shard[1]] if shard else paths


def _check_destinations(arguments: argparse.Namespace, files: list[str]) -> None:
    """Before any work, so that a refusal leaves all as it was."""
    if arguments.output is None and arguments.write_baseline is None:
        return
    if arguments.fix and STANDARD_INPUT in files and _prints_baseline(arguments):
        raise CommandError("the fixed text and the baseline cannot both go to standard output")
    needed: list[tuple[str | int, str]] = [
        (0 if file == STANDARD_INPUT else file, "an input") for file in files
    ]
    configurations = {one for file in files for one in configuration_of(file).sources}
    needed += [(str(file), "part of the configuration") for file in configurations]
    if arguments.write_baseline is not None:
        refuse_to_destroy("--write-baseline", arguments.write_baseline, needed)
    if baseline := arguments.baseline or arguments.write_baseline:
        needed.append((baseline, "the baseline"))
    if arguments.output is not None:
        refuse_to_destroy("--output", arguments.output, needed)


def _prints_baseline(arguments: argparse.Namespace) -> bool:
    return arguments.write_baseline is not None and descriptor_of(arguments.write_baseline) == 1


def _ran(settings: Settings, path: str, failed: bool, rule: str) -> bool:
    """Whether all that the rule finds in the file is among its diagnostics."""
    from irls.cli.runner.one_file import chosen_rules

    if failed:
        return False
    if rule == UNUSED_IGNORE:
        # Only the comments of the rules that run are judged.
        return settings.unused_ignores and not (settings.select or settings.ignore)
    return rule in chosen_rules(configuration_of(path), settings, hints=False)


def _baseline(arguments: argparse.Namespace) -> Baseline | None:
    file = arguments.write_baseline if arguments.baseline is None else arguments.baseline
    if file is None:
        return None
    from irls.cli.baseline import Baseline

    has_entries = not is_stream(file) and os.path.exists(file) and os.path.getsize(file)
    is_new = arguments.write_baseline and not has_entries
    return Baseline(file) if is_new else Baseline.read(file)


def _apply_baseline(
    baseline: Baseline | None,
    arguments: argparse.Namespace,
    diagnostics: list[Diagnostic],
    checked: Checked,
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


def _print_diff(results: list[Outcome], output: str | None) -> int:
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
        write_to(arguments.output, report.encode())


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
