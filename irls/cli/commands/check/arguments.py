"""The options of `irls check`."""

from __future__ import annotations

import argparse
from functools import partial

from irls.cli import options
from irls.cli.commands.check.destinations import (
    STANDARD_OUTPUT,
)
from irls.cli.formats import FORMATS
from irls.cli.runner.settings import Settings
from irls.cli.sources import add_language_argument
from irls.cli.terminal import CommandError
from irls.rules.registry import RULE_NAMES
from irls.rules.rule import SEVERITIES
from irls.syntax.language import Language
from irls.workspace.external.command import DEFAULT_SECONDS, Command
from irls.workspace.report import EXTERNAL_VERIFIER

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
        help="a file, a folder to search for IR files, or `-` for standard input (default: .)",
    )
    _add_rule_arguments(parser.add_argument_group("rules (`irls rules` lists them)"))
    _add_verifier_arguments(parser.add_argument_group("your own verifier"))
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


def _add_verifier_arguments(group: argparse._ArgumentGroup) -> None:
    for flag, meaning in (
        ("--mlir-verifier", "also run this on MLIR: 'my-opt --allow-unregistered-dialect'"),
        ("--llvm-verifier", "also run this on LLVM IR: llvm-as"),
    ):
        group.add_argument(
            flag, type=partial(options.command, flag), metavar="COMMAND", help=meaning
        )
    group.add_argument(
        "--verifier-timeout",
        type=options.positive,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help=f"the time limit of one run (default: {DEFAULT_SECONDS})",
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


def settings_of(arguments: argparse.Namespace) -> Settings:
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
        verifiers=_verifiers(arguments),
    )


def _verifiers(arguments: argparse.Namespace) -> tuple[tuple[Language, Command], ...]:
    named = {Language.MLIR: arguments.mlir_verifier, Language.LLVM: arguments.llvm_verifier}
    selected = (*(arguments.select or ()), *(arguments.extend_select or ()))
    if EXTERNAL_VERIFIER in selected and not any(named.values()):
        raise CommandError(f"`{EXTERNAL_VERIFIER}` needs --mlir-verifier or --llvm-verifier")
    if {EXTERNAL_VERIFIER, _ALL}.intersection(arguments.ignore or ()):
        return ()
    seconds = arguments.verifier_timeout
    return tuple((language, Command(words, seconds)) for language, words in named.items() if words)
