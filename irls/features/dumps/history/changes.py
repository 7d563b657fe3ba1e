"""The steps in a function's life at which it changed, each with its operations matched."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from operator import eq

from irls.features.dumps.matching.edits import Edits
from irls.features.dumps.matching.matcher import match
from irls.features.dumps.matching.nodes import Kind, Node, nodes_of
from irls.features.dumps.matching.replacements import Replacements
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint
from irls.workspace.timeline.timeline import Timeline
from irls.workspace.timeline.versions import Version

_LISTINGS_KEPT = 3
_NAMES_TRIED = 4
_SHARE_KEPT_IN_A_RENAME = 0.6
_DISCARDABLE = frozenset({"internal", "private", "linkonce", "linkonce_odr"})
_MODULE_STARTS = {
    Language.LLVM: ("; ModuleID", "source_filename"),
    Language.MLIR: ("module", "builtin.module", '"builtin.module"'),
}


class Change:
    def __init__(self, before: Version, after: Version, old: list[Node], new: list[Node]) -> None:
        self.before, self.after = before, after
        self.old, self.new = old, new
        self.pairing = match(old, new)
        self.edits = Edits(self.pairing)

    @property
    def empties(self) -> bool:
        """LLVM's inliner leaves a function without its code for a while before it deletes it."""
        return all(one.is_terminator for one in self.new[1:] if one.kind is Kind.OPERATION)

    def shows(self, new: int) -> bool:
        """Outside a loop's dump, a function is as last printed, whatever that now refers to."""
        lines = self.new[new].lines
        return not lines or self.after.file_line(lines[0]) >= self.after.line

    @cached_property
    def replacements(self) -> Replacements:
        return Replacements(self.pairing)


class Changes:
    """For one request. It keeps the nodes of only the last few versions that it read."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._recent = lru_cache(_LISTINGS_KEPT)(_read)
        self._held: dict[Version, list[Node]] = {}

    def hold(self, version: Version) -> None:
        """Keeps its nodes for good, because the request will come back to it."""
        self._held[first_of_run(version)] = self.nodes(version)

    def _nodes(self, version: Version) -> list[Node]:
        return self._held.get(version) or self._recent(version)

    def nodes(self, version: Version) -> list[Node]:
        """Versions that are the same have the same nodes, but perhaps on other lines."""
        return self._nodes(first_of_run(version))

    def printed_nodes(self, version: Version) -> list[Node]:
        """On the lines and columns that this very version has them on."""
        first = first_of_run(version)
        return self._nodes(first if first.unit == version.unit else version)

    def is_created(self, first: Version) -> bool:
        """Whether a pass made the function, rather than only being the first to print it."""
        return self.whole_before(first.section) is not None

    def may_vanish_unseen(self, last: Version) -> bool:
        """Whether a pass was free to delete the function, which no dump of another would show."""
        words = self.nodes(last)[0].content.partition("@")[0].split()
        return not self.is_whole(last.section) and not _DISCARDABLE.isdisjoint(words)

    def between(self, before: Version, after: Version) -> Change:
        return Change(before, after, self.nodes(before), self.nodes(after))

    def into(self, version: Version) -> Change | None:
        """The last change that led to a version. A function keeps its life under a new name."""
        after = first_of_run(version)
        before = after.previous or self._renamed(after, self.whole_before(after.section))
        return self.between(before, after) if before else None

    def out_of(self, version: Version) -> Change | None:
        before = last_of_run(version)
        after = before.next or self._renamed(before, self.whole_after(before.section))
        return self.between(before, after) if after else None

    def whole_before(self, section: int) -> int | None:
        """The nearest earlier dump of the whole module, in the same run of the compiler."""
        restarts = self.timeline.appearances.restarts
        first = max((one for one in restarts if one <= section), default=0)
        return next(filter(self.is_whole, range(section - 1, first - 1, -1)), None)

    def whole_until(self, section: int) -> int | None:
        return section if self.is_whole(section) else self.whole_before(section)

    def whole_after(self, section: int) -> int | None:
        restarts, count = (
            self.timeline.appearances.restarts,
            len(self.timeline.snapshot.outline.sections),
        )
        stop = min((one for one in restarts if one > section), default=count)
        return next(filter(self.is_whole, range(section + 1, stop)), None)

    def is_whole(self, section: int) -> bool:
        checkpoint()
        outline = self.timeline.snapshot.outline
        lines = map(str.lstrip, outline.layout(section).frame.skeleton.lines)
        first = next((line for line in lines if line and line[0] not in "#!/"), "")
        return first.startswith(_MODULE_STARTS[outline.language])

    def shown_in(self, section: int, names: Sequence[str]) -> Iterator[Version]:
        for name in dict.fromkeys(names):
            checkpoint()
            yield from (one for one in self.timeline.versions(name) if one.section == section)

    def _renamed(self, version: Version, other_section: int | None) -> Version | None:
        """The function that ends where this one begins, or the reverse, and has its body."""
        if other_section is None:
            return None
        is_forward = other_section > version.section
        own = self.whole_until(version.section) if is_forward else version.section
        if own is None or not self.is_whole(own):
            return None
        names = set(self.timeline.names_in(other_section)) - set(self.timeline.names_in(own))
        nearest = sorted(names, key=lambda name: (-_shared_start(name, version.name), name))
        best, best_share = None, _SHARE_KEPT_IN_A_RENAME
        for other in self.shown_in(other_section, nearest[:_NAMES_TRIED]):
            while not is_forward and other.next and other.next.section < version.section:
                other = other.next
            is_loose = (other.previous if is_forward else other.next) is None
            if is_loose and (share := self._shared_body(version, other)) > best_share:
                best, best_share = other, share
        return best

    def _shared_body(self, one: Version, other: Version) -> float:
        mine, theirs = (Counter(node.content for node in self.nodes(v)[1:]) for v in (one, other))
        return (mine & theirs).total() / max(mine.total(), theirs.total(), 1)


def _shared_start(one: str, other: str) -> int:
    return len(list(takewhile(bool, map(eq, one, other))))


def _read(version: Version) -> list[Node]:
    return nodes_of(version.view)


def first_of_run(version: Version) -> Version:
    """Of the successive versions that are the same."""
    while version.same and version.previous is not None:
        version = version.previous
    return version


def last_of_run(version: Version) -> Version:
    while version.next is not None and version.next.same:
        version = version.next
    return version
