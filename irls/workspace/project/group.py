"""One version of the files that are linked together, and which of them depend on which."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from irls.analysis.solver import components
from irls.analysis.walk import closure
from irls.dialects.catalog import BUILTIN
from irls.syntax.language import Language
from irls.syntax.outline import Outline
from irls.text.cancellation import checkpoint
from irls.text.store import Text
from irls.workspace.project.names import Introduced, introduced_symbols
from irls.workspace.symbols import Indexes

_NOTHING = Introduced(frozenset(), frozenset())


def takes_part(outline: Outline) -> bool:
    """A pass dump, or a test with splits, is not one module."""
    return len(outline.sections) == 1 and not outline.is_dump and outline.impostor is None


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


class Member(NamedTuple):
    version: str
    """It differs if the text does."""
    symbols: Introduced
    outline: Callable[[], Outline]

    @classmethod
    def of_outline(cls, outline: Outline, version: str, indexes: Indexes) -> Member:
        symbols = introduced_symbols(outline, indexes) if takes_part(outline) else _NOTHING
        return cls(version, symbols, lambda: outline)

    @classmethod
    def of_text(cls, text: str, language: Language) -> Member:
        """The text stays compressed until it is needed. By then the file may have changed."""
        packed = zlib.compress(text.encode(errors="surrogatepass"), 1)

        @cache
        def unpacked() -> Outline:
            content = zlib.decompress(packed).decode(errors="surrogatepass")
            return Outline.of(Text.of(content), language)

        outline = Outline.of(Text.of(text), language)
        return cls.of_outline(outline, digest_of(text), Indexes(BUILTIN))._replace(outline=unpacked)


@dataclass(frozen=True, eq=False)
class Group:
    """Its members go by their absolute paths."""

    members: Mapping[str, Member]
    problems: Sequence[str] = ()
    """Why files are missing from it."""
    is_shared: bool = False
    """It is what several groups have in common, so other files call into it."""
    is_too_large: bool = False
    """Then no file of it is linked with another."""

    def having(self, members: Mapping[str, Member]) -> Group:
        return replace(self, members=dict(sorted({**self.members, **members}.items())))

    def defining(self, name: str) -> Sequence[str]:
        """The files that may define a symbol."""
        return () if self.is_too_large else self._definers.get(name, ())

    def dependencies(self, path: str, whole_program: bool) -> dict[str, str]:
        """The version of each other file that this one's results may depend on. In a whole
        program, its callers count too.
        """
        needed = self.members if whole_program else closure([path], self._needs)
        return {one: self.members[one].version for one in needed if one != path}

    def dependents(self, path: str) -> frozenset[str]:
        """The file, and those whose calls may lead to it."""
        users: dict[str, list[str]] = {}
        for user in self.members:
            checkpoint()
            for one in self._needs(user):
                users.setdefault(one, []).append(user)
        return frozenset(closure([path], lambda one: users.get(one, ())))

    def fingerprint(self, path: str) -> str:
        """A digest of the file and all that it may call. Those of all files take linear time."""
        return self._fingerprints[path]

    @cached_property
    def _definers(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path, member in self.members.items():
            for name in member.symbols.defined:
                found.setdefault(name, []).append(path)
        return found

    def _needs(self, path: str) -> set[str]:
        return {one for name in self.members[path].symbols.declared for one in self.defining(name)}

    @cached_property
    def _fingerprints(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for cycle in components(self.members, self._needs):
            needed = {one for path in cycle for one in self._needs(path)}.difference(cycle)
            parts = [*(self.members[path].version for path in cycle), *map(found.get, needed)]
            found.update(dict.fromkeys(cycle, digest_of(" ".join(sorted(filter(None, parts))))))
        return found
