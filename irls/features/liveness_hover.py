"""The part of a hover that says why a value is live."""

from __future__ import annotations

from collections.abc import Iterator

from irls.features.content import Cursor, HoverSection


def sections(cursor: Cursor) -> Iterator[HoverSection]:
    yield from ()
