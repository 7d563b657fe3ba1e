"""`irls facts`: the analyses' results as JSON Lines."""

from __future__ import annotations

import argparse
import json
import logging
import sys
from collections.abc import Collection

from irls.cli.discovery import find_files
from irls.cli.options import names_among
from irls.cli.sources import Source, add_language_argument, read_source, shown
from irls.cli.terminal import CLEAN, FAILED, CommandError, complain
from irls.features.facts.records import KINDS, unit_facts

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or `-`")
    parser.add_argument(
        "--kinds",
        type=names_among(KINDS, "kind"),
        action="extend",
        metavar="KIND,...",
        help=f"print only these of: {', '.join(KINDS)}",
    )
    add_language_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    found = find_files(arguments.paths)
    failures = found.failures
    for message in (*found.notes, *failures):
        complain(message)
    for path in found.files:
        try:
            failed = _print_facts(read_source(path, arguments.language), arguments.kinds or KINDS)
        except CommandError as error:
            failed = [str(error)]
        for message in failed:
            complain(message)
        failures += failed
    return FAILED if failures else CLEAN


def _print_facts(source: Source, kinds: Collection[str]) -> list[str]:
    """Returns a message for each function that failed, which costs only that function."""
    source.require_ir()
    snapshot, path = source.snapshot, shown(source.path)
    print(json.dumps({"kind": "file", "path": path}))
    failures = []
    for view in snapshot.views():
        lines: list[str] = []
        try:
            lines.extend(f"{json.dumps(record)}\n" for record in unit_facts(view, kinds))
        except Exception as failure:
            _log.exception("the facts of %s failed", view.unit.name)
            failures.append(
                f"{path}:{view.line(0) + 1}: irls failed here ({type(failure).__name__}), "
                "so facts are missing"
            )
        sys.stdout.write("".join(lines))
    return failures
