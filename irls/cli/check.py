"""`irls check`: the findings for files and folders."""

from __future__ import annotations

import argparse
import json

from irls.cli.discovery import find_files
from irls.cli.options import names_among
from irls.cli.sources import add_language_argument, read_source
from irls.cli.terminal import CommandError, complain
from irls.rules.registry import RULE_NAMES, is_written
from irls.workspace.findings import INTERNAL_ERROR, document_findings, selected_rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument("--format", choices=["text", "concise", "json"], default="text")
    parser.add_argument("--select", type=names_among(RULE_NAMES, "rule"), action="extend")
    parser.add_argument("--no-cache", action="store_true")
    add_language_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    found, status = [], 0
    for path in find_files(arguments.paths).files:
        try:
            snapshot = read_source(path, arguments.language).snapshot
        except CommandError as error:
            complain(str(error))
            status = 2
            continue
        rules = arguments.select or selected_rules(snapshot.configuration, hints=False)
        for report in document_findings(snapshot, list(filter(is_written, rules))):
            place = {"path": path, "line": report.span.line + 1, "column": report.span.column + 1}
            found.append({**place, "rule": report.rule, "severity": report.severity, "message": report.message})
            failed = report.rule == INTERNAL_ERROR
            status = max(status, 2 if failed else report.severity in ("error", "warning"))
    if arguments.format == "json":
        print(json.dumps(found))
    else:
        for one in found:
            print("{path}:{line}:{column}: {severity}[{rule}]: {message}".format(**one))
    return int(status)
