"""`irls definitions`: the reverse use-def walk from a tensor operand."""

from __future__ import annotations

import argparse
import json

from irls.analysis.bufferization.chain import Options
from irls.analysis.bufferization.one_shot import OneShot
from irls.cli.sources import add_language_argument, open_place, shown
from irls.cli.terminal import CLEAN, CommandError, complain, printable
from irls.features.content import cursor_at
from irls.features.facts.records import Places
from irls.features.hover.tensor_sections import made_by

_OPTIONS = {
    "include_leaves": "also give the values at which the walk cannot go on",
    "equivalent_only": "follow only aliases that are the same whole buffer",
    "in_place_only": "follow only operands that bufferize in place",
    "same_type_or_casts_only": "follow only aliases of the same type, and casts",
    "follow_unknown": "go through operations that have no bufferization model",
    "revisit": "go on from a value that is reached again, which is otherwise a leaf",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("place", metavar="FILE:LINE:COL", help="a tensor operand")
    for name, meaning in _OPTIONS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", action="store_true", help=meaning)
    parser.add_argument("--format", choices=["text", "json"], default="text")
    add_language_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    source, position = open_place(arguments.place, arguments.language)
    cursor = cursor_at(source.snapshot, position)
    if cursor.value is None:
        raise CommandError(f"{arguments.place}: there is no operand here")
    named = f"{arguments.place}: `{cursor.value.name}`"
    if not cursor.value.type.is_tensor:
        raise CommandError(f"{named} is not known to be a tensor")
    if cursor.use is None:
        raise CommandError(f"{named} is defined here; give the place of one of its uses")
    options = Options(**{name: getattr(arguments, name) for name in _OPTIONS})
    chain, places = cursor.body.analysis(OneShot).trace(cursor.use, options), Places(cursor.view)
    values = [
        {"value": places.of_value(value), "name": value.name, "remark": made_by(value)}
        for value in sorted(chain.found, key=lambda value: (value.span, value.index))
    ]
    uses = [
        {"use": places.of_span(use.span), "name": use.value.name, "operation": use.op.name}
        for use in chain.visited
    ]
    if arguments.format == "json":
        head = {"path": shown(source.path), "complete": chain.complete}
        print(json.dumps(head | {"values": values, "uses": uses}))
    else:
        for title, rows in (("Values reached:", values), ("Uses visited:", uses)):
            lines = [printable("  {}  {} — {}".format(*row.values())) for row in rows]
            print(title, *lines or ["  none"], sep="\n")
    if not chain.complete:
        complain("the walk is incomplete: following all of it would take too long")
    return CLEAN
