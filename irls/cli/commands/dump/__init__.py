"""`irls dump`: a dump's passes, what one changed, and what became of an operation."""

from __future__ import annotations

import argparse
from importlib import import_module

from irls.cli.sources import add_language_argument

# Each is a module here, with `add_arguments` and `run`.
_ACTIONS = {
    "list": "list the passes, and whether each changed anything",
    "diff": "show what one pass changed, or how two functions or files differ",
    "history": "tell which passes created, changed, moved, replaced or deleted an operation",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, summary in _ACTIONS.items():
        action = import_module(f"{__name__}.{name}")
        own = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        action.add_arguments(own)
        own.add_argument("--format", choices=["text", "json"], default="text")
        add_language_argument(own)
        own.set_defaults(run_action=action.run)


def run(arguments: argparse.Namespace) -> int:
    status: int = arguments.run_action(arguments)
    return status
