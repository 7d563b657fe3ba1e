"""Turns the paths on a command line into the files to read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from irls.cli.sources import STANDARD_INPUT, configuration_in, configuration_of
from irls.syntax.language import Language, language_of_name
from irls.workspace.exclusion import Patterns, compile_patterns, is_excluded

_NEVER_SEARCHED = frozenset({".git", ".hg", ".svn"})
_LEX_LINE = re.compile(rb"^(?:%[%{][ \t\r]*$|%top\{|%option[ \t]+\w)", re.MULTILINE)
_BYTES_THAT_TELL_LEX = 1 << 16


class Found(NamedTuple):
    files: list[str]
    """In the order of the paths, and by name within a folder. Each file comes once."""
    notes: list[str]
    failures: list[str]


def find_files(paths: list[str], force_exclude: bool = False) -> Found:
    """A file that is named is taken even if it is excluded, unless `force_exclude` is set.

    It loads the configuration of every file, so a bad one stops a command before any work.
    """
    found = Found([], [], [])
    for path in paths:
        if path != STANDARD_INPUT and os.path.isdir(path):
            count = len(found.files)
            found.files.extend(_search(path, found))
            if len(found.files) == count:
                found.notes.append(f"found no .mlir or .ll files in {path}")
        elif force_exclude and path != STANDARD_INPUT and _is_excluded(os.path.abspath(path)):
            found.notes.append(f"skipped {path}, which the configuration excludes")
        elif not force_exclude or not _skips_as_lex(path, found):
            found.files.append(path)
    distinct: dict[str, str] = {}
    for file in found.files:
        configuration_of(file)
        distinct.setdefault(os.path.abspath(file), file)
    return found._replace(files=list(distinct.values()))


def _search(root: str, found: Found) -> Iterator[str]:
    pending = [(root, _ignores_above(Path(os.path.abspath(root))))]
    while pending:
        folder, ignores = pending.pop()
        absolute = os.path.abspath(folder)
        ignores = [*_read_ignores(absolute, ".gitignore"), *ignores]
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            found.failures.append(f"{folder}: {error.strerror}")
            continue
        inner = []
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            if entry.name in _NEVER_SEARCHED or not (is_folder or _is_ir_file(entry)):
                continue
            whole = os.path.join(absolute, entry.name)
            if _is_ignored(whole, is_folder, ignores) or _is_excluded(whole, is_folder):
                continue
            path = entry.name if folder == os.curdir else entry.path
            if is_folder:
                inner.append((path, ignores))
            elif not _skips_as_lex(path, found):
                yield path
        pending += reversed(inner)


def _is_ir_file(entry: os.DirEntry[str]) -> bool:
    """A broken link counts, so that it is reported. A pipe does not: reading it would hang."""
    if "." not in entry.name or language_of_name(entry.name) is None:
        return False
    return os.path.isfile(entry.path) or not os.path.exists(entry.path)


def _is_ignored(path: str, is_folder: bool, nearest_first: list[Patterns]) -> bool:
    verdicts = (patterns.verdict(path, is_folder) for patterns in nearest_first)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _is_excluded(path: str, is_folder: bool = False) -> bool:
    return is_excluded(configuration_in(os.path.dirname(path)), path, is_folder)


def _ignores_above(folder: Path) -> list[Patterns]:
    """Those of the repository that a folder is in, nearest first.

    Naming an ignored folder, such as `build`, asks for what is in it: then none of them applies.
    """
    ignores: list[Patterns] = []
    for above in (folder, *folder.parents):
        if above != folder:
            ignores += _read_ignores(str(above), ".gitignore")
        if os.path.exists(above / ".git"):
            ignores += _read_ignores(str(above), ".git/info/exclude")
            return [] if above != folder and _is_ignored(str(folder), True, ignores) else ignores
    return []


def _read_ignores(folder: str, name: str) -> list[Patterns]:
    file = Path(folder, name)
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):
        return []
    lines = file.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()
    return [compile_patterns(folder, tuple(lines))]


def _skips_as_lex(path: str, found: Found) -> bool:
    if language_of_name(path) is not Language.LLVM:
        return False
    try:
        with open(path, "rb") as file:
            is_lex = _LEX_LINE.search(file.read(_BYTES_THAT_TELL_LEX)) is not None
    except OSError:
        return False  # Reading it as IR fails too, and reports why.
    if is_lex:
        found.notes.append(f"skipped {path}, which is a lex source and not LLVM IR")
    return is_lex
