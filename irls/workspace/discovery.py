"""Finds the IR files in a folder, for the command line, the index and the linked groups."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from irls.syntax.language import extension_of, language_of_name
from irls.text.cancellation import checkpoint
from irls.workspace.configuration import FILE_NAME, PYPROJECT, Configuration
from irls.workspace.exclusion import Patterns, compile_patterns, is_excluded

GITIGNORE = ".gitignore"
NEVER_SEARCHED = frozenset({".git", ".hg", ".svn"})
BYTES_THAT_TELL_A_NAMESAKE = 1 << 16


class Namesake(NamedTuple):
    """Another language whose files have one of IR's extensions."""

    description: str
    line: re.Pattern[bytes]

    def wrote(self, content: bytes) -> bool:
        return self.line.search(content, 0, BYTES_THAT_TELL_A_NAMESAKE) is not None


_NAMESAKES = {
    "ll": Namesake(
        "a lex source and not LLVM IR",
        re.compile(rb"^(?:%[%{][ \t\r]*$|%top\{|%option[ \t]+\w)", re.MULTILINE),
    ),
    "fir": Namesake(
        "FIRRTL and not flang's IR",
        re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*+(?:FIRRTL version |circuit +[\w`$]+ *:)", re.M),
    ),
}


class Scope:
    """Some files and folders, by their absolute paths, with all that is in them."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = frozenset(paths)
        self._above = {folder for path in self._paths for folder in _upward(path)}

    def __contains__(self, path: str) -> bool:
        return not self._paths.isdisjoint(_upward(path))

    def touches(self, path: str) -> bool:
        return path in self._above or path in self


def _upward(path: str) -> Iterator[str]:
    yield path
    while (folder := os.path.dirname(path)) != path:
        yield (path := folder)


@dataclass
class Search:
    governing: Callable[[str], Configuration | None]
    """The configuration of an absolute folder, or None to leave the folder out."""
    scope: Scope | None = None
    honours_git: bool = True
    links_followed: Container[str] = ()
    """The links to folders that it enters, by their absolute paths."""
    most_entries: int = sys.maxsize
    entries_seen: int = 0
    failures: list[str] = field(default_factory=list)

    def files_in(self, root: str) -> Iterator[str]:
        """By name within a folder, and spelt as `root` is. Lex sources are among them."""
        top = os.path.abspath(root)
        pending = [(root, top, _ignores_above(Path(top)) if self.honours_git else [])]
        while pending and self.entries_seen < self.most_entries:
            folder, home, ignores = pending.pop()
            absolute, entries = os.path.abspath(folder), self._entries(folder)
            if self.honours_git and GITIGNORE in entries:
                ignores = [*_read_ignores(absolute, GITIGNORE), *ignores]
            if FILE_NAME in entries or PYPROJECT in entries:
                home = absolute
            inner, configuration = [], None
            for name, entry in sorted(entries.items()):
                checkpoint()
                is_folder = entry.is_dir(follow_symlinks=False) or self._follows(absolute, entry)
                if name in NEVER_SEARCHED or not (is_folder or _is_ir_file(entry)):
                    continue
                whole = os.path.join(absolute, name)
                if self.scope and not self.scope.touches(whole):
                    continue
                if _is_ignored(whole, is_folder, ignores):
                    continue
                # Not before it is needed: a mistake in it would stop the command.
                if (configuration := configuration or self.governing(home)) is None:
                    break
                if is_excluded(configuration, whole, is_folder):
                    continue
                path = name if folder == os.curdir else entry.path
                if is_folder:
                    inner.append((path, home, ignores))
                else:
                    yield path
            pending += reversed(inner)

    def _follows(self, folder: str, entry: os.DirEntry[str]) -> bool:
        is_named = entry.is_symlink() and os.path.join(folder, entry.name) in self.links_followed
        return is_named and os.path.isdir(entry)

    def _entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            self.failures.append(f"{folder}: {error.strerror}")
            return {}
        self.entries_seen += len(entries)
        return entries


def namesake_of(path: str) -> Namesake | None:
    return _NAMESAKES.get(extension_of(path))


def _is_ir_file(entry: os.DirEntry[str]) -> bool:
    """A broken link counts, so that it is reported. A pipe does not: reading it would hang."""
    if "." not in entry.name or language_of_name(entry.name) is None:
        return False
    if entry.is_file(follow_symlinks=False):
        return True
    return os.path.isfile(entry.path) or not os.path.exists(entry.path)


def _is_ignored(path: str, is_folder: bool, nearest_first: list[Patterns]) -> bool:
    verdicts = (patterns.verdict(path, is_folder) for patterns in nearest_first)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _ignores_above(folder: Path) -> list[Patterns]:
    """Those of the repository that a folder is in, nearest first.

    Naming an ignored folder, such as `build`, asks for what is in it: then none of them applies.
    """
    ignores: list[Patterns] = []
    for above in (folder, *folder.parents):
        if above != folder:
            ignores += _read_ignores(str(above), GITIGNORE)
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
