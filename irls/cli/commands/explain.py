"""`irls explain`: what a hover at a place shows, as text."""

from __future__ import annotations

import argparse

from irls.cli.sources import add_language_argument, open_place
from irls.cli.terminal import CLEAN, CommandError, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "place", metavar="FILE:LINE:COL", help="lines and columns count from 1, columns in bytes"
    )
    add_language_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    from irls.features.hover.gather import hover, plain_text

    source, position = open_place(arguments.place, arguments.language)
    found = hover(source.snapshot, position)
    if found is None:
        raise CommandError(f"{arguments.place}: there is no name or operation here to explain")
    for line in plain_text(found).split("\n"):
        print(printable(line))
    return CLEAN
