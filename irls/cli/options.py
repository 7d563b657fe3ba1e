"""Readers of options' values, for argparse."""

from __future__ import annotations

import os
import re
from argparse import ArgumentTypeError
from collections.abc import Callable, Sequence

from irls.cli.terminal import printable
from irls.dialects.toml_keys import suggestion
from irls.workspace.external.command import words_of


def name_among(valid: Sequence[str], noun: str) -> Callable[[str], str]:
    def read(name: str) -> str:
        if name not in valid:
            raise ArgumentTypeError(f"there is no {noun} `{name}`{suggestion(name, valid)}")
        return name

    return read


def names_among(valid: Sequence[str], noun: str) -> Callable[[str], list[str]]:
    """For a list with commas."""
    read = name_among(valid, noun)
    return lambda names: [read(name.strip()) for name in names.strip(", ").split(",")]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a number from 1 up, not `{text}`")
    return int(text)


def command(flag: str, text: str) -> tuple[str, ...]:
    """An empty one is refused: it is most likely a variable that was not set."""
    # `irls check *`, or a commit hook, would let a file's name choose the program.
    for word in (flag, f"{flag}={text}"):
        if os.path.lexists(word):
            problem = "is also the name of a file; rename it, or put `--` before the paths"
            raise ArgumentTypeError(f"`{printable(word)}` {problem}")
    try:
        words = words_of(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from error
    if not words:
        raise ArgumentTypeError("expected a program, with its arguments")
    return words


def shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if match is None or not 1 <= int(match[1]) <= int(match[2]):
        raise ArgumentTypeError(f"expected I/N with I from 1 to N, such as 2/4, not `{text}`")
    return int(match[1]), int(match[2])
