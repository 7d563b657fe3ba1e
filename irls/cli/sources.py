"""Reads the files that commands are given, each with its language and its configuration."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from irls.cli.terminal import CommandError
from irls.syntax.language import Language, language_of_name, language_of_text
from irls.text.encoding import Encoding
from irls.text.source import MAX_FILE_BYTES, RefusedInputError, check_size, decode
from irls.text.span import Position
from irls.workspace.configuration import (
    DEFAULT,
    Configuration,
    ConfigurationError,
    load_configuration,
    locate_configuration,
)
from irls.workspace.project.membership import Membership, membership_of

if TYPE_CHECKING:
    from irls.workspace.project.group import Group
    from irls.workspace.snapshot import Snapshot

STANDARD_INPUT = "-"
_PLACE = r"0{0,11}[1-9]\d{0,11}:0{0,11}[1-9]\d{0,11}:?"


class Source:
    """A file's bytes. Nothing is parsed, and no analysis imported, until `snapshot` is used."""

    def __init__(self, path: str, content: bytes, language: Language | None = None) -> None:
        self.path = path
        self.content = content
        self.chosen_language = language or language_of_name(path)

    def __reduce__(self) -> tuple[object, ...]:
        return Source, (self.path, self.content, self.chosen_language)

    @property
    def configuration(self) -> Configuration:
        return configuration_of(self.path)

    @cached_property
    def group(self) -> Group | None:
        """The files that it is linked with, itself among them."""
        membership, language = membership_for(self.path), self.chosen_language
        if membership is None or language is None or language is not language_of_name(self.path):
            return None
        from irls.cli.linking import group_around

        try:
            text = decode(self.content)
        except RefusedInputError:
            return None
        return group_around(membership, os.path.abspath(self.path), text, language)

    @cached_property
    def snapshot(self) -> Snapshot:
        from irls.workspace.snapshot import Snapshot

        if self.group is not None:
            from irls.cli.linking import snapshot_in

            return snapshot_in(self.group, os.path.abspath(self.path), self.configuration)
        try:
            text = decode(self.content)
        except RefusedInputError as refusal:
            raise CommandError(f"{shown(self.path)} {refusal}") from refusal
        language = self.chosen_language or language_of_text(_lines(text))
        snapshot = Snapshot.of(text, language or Language.LLVM, self.configuration)
        if language is None and text.strip() and snapshot.outline.impostor is None:
            raise CommandError(
                f"{shown(self.path)} does not look like MLIR or LLVM IR; say which with --language"
            )
        return snapshot

    def require_ir(self) -> None:
        """For a run that reports no `syntax` errors, and so would not say why it has no answer."""
        if impostor := self.snapshot.outline.impostor:
            raise CommandError(f"{shown(self.path)}: {impostor.message}")


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\r\n]+", text))


def shown(path: str) -> str:
    return "<stdin>" if path == STANDARD_INPUT else path


def read_source(path: str, language: Language | None = None) -> Source:
    try:
        if path == STANDARD_INPUT:
            return Source(path, sys.stdin.buffer.read(MAX_FILE_BYTES + 1), language)
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            check_size(size)
            # A pipe or a device has no size, and may have no end.
            return Source(path, file.read(-1 if size else MAX_FILE_BYTES + 1), language)
    except OSError as error:
        raise CommandError(f"{shown(path)}: {error.strerror}") from error
    except RefusedInputError as refusal:
        raise CommandError(f"{path} {refusal}") from refusal


def configuration_of(path: str) -> Configuration:
    """For a file. Standard input takes that of the current folder."""
    return configuration_in(os.path.dirname(os.path.abspath(path)))


def membership_for(path: str) -> Membership | None:
    return membership_of(configuration_of(path), os.path.abspath(path))


@cache
def configuration_in(folder: str) -> Configuration:
    file = locate_configuration(Path(folder))
    return _loaded(file) if file else DEFAULT


@cache
def _loaded(file: Path) -> Configuration:
    try:
        return load_configuration(file)
    except ConfigurationError as error:
        raise CommandError(str(error)) from error


def add_language_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--language",
        type=Language,
        choices=list(Language),
        help="the files' language (default: told from the name, or else from the text)",
    )


def open_place(place: str, language: Language | None = None) -> tuple[Source, Position]:
    """Reads `FILE:LINE:COL`."""
    match = re.fullmatch(rf"(.+):({_PLACE})", place, re.DOTALL)
    if match is None:
        raise CommandError(f"expected FILE:LINE:COL, counted from 1, not `{place}`")
    source = read_source(match[1], language)
    source.require_ir()
    return source, position_in(source, match[2])


def position_in(source: Source, place: str) -> Position:
    """Reads `LINE:COL`, where lines and columns count from 1, and columns count bytes."""
    if re.fullmatch(_PLACE, place) is None:
        raise CommandError(f"expected LINE:COL, counted from 1, not `{place}`")
    line, column = (int(number) - 1 for number in place.split(":")[:2])
    text = source.snapshot.text
    if line >= len(text):
        raise CommandError(f"{shown(source.path)} has no line {line + 1}")
    return Position(line, Encoding.UTF8.to_column(text.line(line), column))
