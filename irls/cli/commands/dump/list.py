"""`irls dump list`: the passes of a dump."""

from __future__ import annotations

import argparse
import json

from irls.cli.commands.dump.opening import open_dump
from irls.cli.terminal import CLEAN, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dump", metavar="FILE", help="a pass dump, or `-`")


def run(arguments: argparse.Namespace) -> int:
    opened = open_dump(arguments.dump, arguments.language)
    rows = [
        {"index": one.index, "pass": one.name, "line": opened.place(one.line)[1]}
        for one in opened.timeline.passes
    ]
    if arguments.format == "json":
        print(json.dumps(rows))
    else:
        for row in rows:
            print(printable("{index:>5} {line:>8}  {pass}".format(**row)))
    return CLEAN
