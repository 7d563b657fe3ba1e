"""Tells a slip of the keyboard from a word that irls does not know."""

from __future__ import annotations

from collections.abc import Iterable


def near_misses(word: str, known: Iterable[str]) -> list[str]:
    """The known words that are one character away: added, lost, changed or swapped."""
    return sorted(other for other in known if _is_one_edit_apart(word, other))


def _is_one_edit_apart(first: str, second: str) -> bool:
    if first == second or abs(len(first) - len(second)) > 1:
        return False
    pairs = enumerate(zip(first, second, strict=False))
    same = next((i for i, (a, b) in pairs if a != b), min(len(first), len(second)))
    first, second = first[same:], second[same:]
    swapped = first[1::-1] + first[2:]
    return first[1:] in (second, second[1:]) or second in (swapped, second[:1] + first)
