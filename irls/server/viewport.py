"""Guesses which part of a document is on the screen, since LSP does not tell."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass
class Viewport:
    line: int = 0
    """Of the last edit, or of the last request about a place."""
    lens_lines: range | None = None
    """If the lenses were cut, the lines for which they need not be made again."""

    def move(self, line: int) -> bool:
        """Whether it has just left the lenses behind."""
        self.line = line
        covered = self.lens_lines
        if covered is None or line in covered:
            return False
        self.lens_lines = None
        return True
