"""How messages quote types and count things."""

from __future__ import annotations

from collections.abc import Iterable

_LONGEST_QUOTE = 160


def quoted(text: str | None) -> str:
    text = " ".join((text or "?").split())
    half = _LONGEST_QUOTE // 2
    return f"`{text if len(text) <= _LONGEST_QUOTE else text[:half] + '…' + text[-half:]}`"


def counted(count: int, noun: str) -> str:
    plural = "indices" if noun == "index" else noun + "s"
    return f"{count or 'no'} {noun if count == 1 else plural}"


def one_of(words: Iterable[str]) -> str:
    *others, last = map(quoted, words)
    return f"{', '.join(others)} or {last}" if others else last
