"""The words that each release of LLVM has, and which rules the IR can be held to."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

OLDEST, NEWEST = 14, 22
"""The releases whose every keyword is known. What is known of later ones counts as 23."""
GENERATED = Path(__file__).parent / "generated"

_LAST = 1000
Words = Mapping[str, range]
"""Each word, with the releases that accept it."""


def since(release: int) -> range:
    return range(release, _LAST)


def until(release: int) -> range:
    return range(release + 1)


ALWAYS = since(0)

_LATER = {"function": "denormal_fpenv flatten noipa nooutline", "keyword": "prefalign target_mem"}
# No longer attributes of their own, but still read.
_UPGRADED = {
    "function": "argmemonly inaccessiblemem_or_argmemonly inaccessiblememonly readnone readonly "
    "writeonly",
    "parameter": "nocapture",
}


class Release(NamedTuple):
    """The one that the configuration pins, if any."""

    pinned: int | None

    @property
    def is_known(self) -> bool:
        """Whether irls has all its words, so that any other is a mistake."""
        return self.pinned is not None and OLDEST <= self.pinned <= NEWEST

    def may_be(self, releases: range) -> bool:
        return self.pinned is None or self.pinned in releases

    def must_be(self, releases: range) -> bool:
        """Whether a rule that only these releases have can be enforced."""
        return releases == ALWAYS if self.pinned is None else self.pinned in releases


def generated(name: str) -> Iterator[tuple[str, range, list[str]]]:
    """A generated file's groups. What reaches the end of the known releases may go on past it."""
    groups = json.loads((GENERATED / f"{name}.json").read_text(encoding="utf-8"))
    for group, members in groups.items():
        for span, names in members.items():
            first, last = map(int, span.split("-"))
            start, stop = 0 if first == OLDEST else first, _LAST if last == NEWEST else last + 1
            yield group, range(start, stop), names.split()


@cache
def _sets() -> dict[str, dict[str, range]]:
    sets: dict[str, dict[str, range]] = {}
    for group, releases, names in generated("words"):
        sets.setdefault(group, {}).update(dict.fromkeys(names, releases))
    for added, releases in ((_LATER, since(NEWEST + 1)), (_UPGRADED, ALWAYS)):
        for group, listed in added.items():
            sets[group].update(dict.fromkeys(listed.split(), releases))
    return sets


def word_set(name: str) -> Words:
    """Such as `keyword`, `convention`, `parameter` or `DW_TAG_`: see generated/words.json."""
    return _sets()[name]


@cache
def keywords(listed: str) -> Words:
    known = word_set("keyword")
    return {word: known.get(word, ALWAYS) for word in listed.split()}
