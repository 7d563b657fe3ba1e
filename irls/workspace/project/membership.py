"""Which files the configuration's `linked` puts together."""

from __future__ import annotations

import os
from itertools import accumulate, takewhile
from pathlib import Path
from typing import NamedTuple

from irls.syntax.language import language_of_name
from irls.workspace.configuration import Configuration, locate_configuration
from irls.workspace.discovery import Scope, Search
from irls.workspace.exclusion import compile_patterns, is_excluded

_WILDCARDS = frozenset("*?[\\")


class Membership(NamedTuple):
    """The groups that a file is in. It is linked with the files that are in all of them."""

    configuration: Configuration
    folder: str
    groups: frozenset[int]

    def files(self) -> list[str]:
        """`.gitignore` is not asked, because what is linked is mostly a build's output."""
        starts, named = [], set[str]()
        for pattern in self.configuration.linked[min(self.groups)]:
            if not pattern.startswith(("!", "#")):
                pattern = pattern.rstrip().rstrip("/")
                parts = takewhile(_WILDCARDS.isdisjoint, filter(None, pattern.split("/")))
                way = list(accumulate(parts, os.path.join, initial=self.folder))
                named.update(way)
                # Without a slash, it matches at any depth.
                starts.append(way[-1] if "/" in pattern else self.folder)
        search = Search(self._governing, Scope(starts), honours_git=False, links_followed=named)
        return list(filter(self.includes, search.files_in(self.folder)))

    def includes(self, path: str) -> bool:
        return self.groups <= _groups_of(self.configuration, self.folder, path)

    def meets(self, path: str) -> bool:
        """Whether the file is in any of its groups."""
        return not self.groups.isdisjoint(_groups_of(self.configuration, self.folder, path))

    def _governing(self, folder: str) -> Configuration | None:
        is_ours = locate_configuration(Path(folder)) == self.configuration.path
        return self.configuration if is_ours else None


def membership_of(configuration: Configuration, path: str) -> Membership | None:
    """`path` is absolute, and `configuration` governs it."""
    if configuration.path is None or not configuration.linked:
        return None
    folder = str(configuration.path.parent)
    groups = _groups_of(configuration, folder, path)
    return Membership(configuration, folder, groups) if groups else None


def _groups_of(configuration: Configuration, folder: str, path: str) -> frozenset[int]:
    is_inside = path.startswith(os.path.join(folder, ""))
    if not is_inside or language_of_name(path) is None or is_excluded(configuration, path):
        return frozenset()
    return frozenset(
        number
        for number, patterns in enumerate(configuration.linked)
        if compile_patterns(folder, patterns).verdict(path, is_folder=False)
    )
