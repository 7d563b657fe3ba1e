"""`irls rules`: the list of rules, or one rule's documentation."""

from __future__ import annotations

import argparse

from irls.cli.options import name_among
from irls.cli.rule_docs import NOT_RULES, documentation
from irls.cli.terminal import CLEAN
from irls.rules.registry import RULE_NAMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rule",
        nargs="?",
        type=name_among((*RULE_NAMES, *NOT_RULES), "rule"),
        metavar="RULE",
        help="the rule to document, with examples",
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.rule:
        print(documentation(arguments.rule).markdown, end="")
        return CLEAN
    width = max(map(len, RULE_NAMES))
    for page in map(documentation, RULE_NAMES):
        print(f"{page.name:{width}}  {page.severity:11}  {page.summary}")
    return CLEAN
