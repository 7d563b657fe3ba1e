"""Reads the files that nobody named, and tells when they have changed."""

from __future__ import annotations

import os
import stat
from pathlib import Path
from typing import NamedTuple

from irls.syntax.language import Language, language_of_name
from irls.text.source import RefusedInputError, decode
from irls.workspace.discovery import namesake_of


class Stamp(NamedTuple):
    size: int
    version: int


def stamp_of(path: str) -> Stamp | None:
    """None unless it is a regular file. Take it before reading, to notice a write in between."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    version = hash((status.st_mtime_ns, status.st_ctime_ns, status.st_ino))
    return Stamp(status.st_size, version) if stat.S_ISREG(status.st_mode) else None


def read_ir(path: str) -> tuple[str, Language] | None:
    """None for another language. Raises `RefusedInputError` for what cannot be read as text."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise RefusedInputError(f"cannot be read: {error.strerror}") from error
    language, namesake = language_of_name(path), namesake_of(path)
    if language is None or (namesake and namesake.wrote(content)):
        return None
    return decode(content), language
