"""What a user may choose about a reproducer."""

from __future__ import annotations

from typing import NamedTuple


class Options(NamedTuple):
    calls: bool
    """The functions that it names come whole rather than as declarations."""
    strip_debug: bool
