"""Which files a search leaves out, by patterns like those of a .gitignore."""

from __future__ import annotations

import os
import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from irls.workspace.configuration import Configuration

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Patterns(NamedTuple):
    """Patterns like those of a .gitignore, and the absolute folder that they are relative to."""

    folder: str
    spec: GitIgnoreSpec

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """`path` is absolute, and inside the folder."""
        relative = path[len(self.folder) :].lstrip(os.sep) + ("/" if is_folder else "")
        return self.spec.check_file(relative).include


def is_excluded(configuration: Configuration, path: str, is_folder: bool = False) -> bool:
    """`path` is absolute, and `configuration` governs the folder that it is in."""
    if configuration.path is None or not configuration.exclude:
        return False
    patterns = compile_patterns(str(configuration.path.parent), configuration.exclude)
    return bool(patterns.verdict(path, is_folder))


@cache
def compile_patterns(folder: str, lines: tuple[str, ...]) -> Patterns:
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            return False
        return True

    # Git passes over a pattern that it cannot read.
    return Patterns(folder, GitIgnoreSpec.from_lines(filter(is_valid, lines)))
