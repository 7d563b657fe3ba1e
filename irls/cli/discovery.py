"""Turns the paths on a command line into the files to read."""

from __future__ import annotations

import os
from typing import NamedTuple

from irls.cli.sources import STANDARD_INPUT, configuration_in, configuration_of
from irls.workspace.discovery import BYTES_THAT_TELL_A_NAMESAKE, Search, namesake_of
from irls.workspace.exclusion import is_excluded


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
            search = Search(configuration_in, failures=found.failures)
            found.files.extend(
                one for one in search.files_in(path) if not _skips_as_namesake(one, found)
            )
            if len(found.files) == count:
                found.notes.append(f"found no .mlir or .ll files in {path}")
        elif force_exclude and path != STANDARD_INPUT and _is_excluded(os.path.abspath(path)):
            found.notes.append(f"skipped {path}, which the configuration excludes")
        elif not force_exclude or not _skips_as_namesake(path, found):
            found.files.append(path)
    distinct: dict[str, str] = {}
    for file in found.files:
        configuration_of(file)
        distinct.setdefault(os.path.abspath(file), file)
    return found._replace(files=list(distinct.values()))


def _is_excluded(path: str) -> bool:
    return is_excluded(configuration_in(os.path.dirname(path)), path)


def _skips_as_namesake(path: str, found: Found) -> bool:
    if (namesake := namesake_of(path)) is None:
        return False
    try:
        with open(path, "rb") as file:
            skips = namesake.wrote(file.read(BYTES_THAT_TELL_A_NAMESAKE))
    except OSError:
        return False  # Reading it as IR fails too, and reports why.
    if skips:
        found.notes.append(f"skipped {path}, which is {namesake.description}")
    return skips
