"""Whether what is around the functions has changed: globals, declarations, nested modules."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from irls.syntax.language import Language
from irls.syntax.layout import Frame, outliner_of
from irls.syntax.masking import ALIAS, STRING, SYMBOL
from irls.syntax.tokens import LOCAL, WORD
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.likeness import Aliases, renumbered
from irls.workspace.timeline.timeline import Timeline

FUNCTION = "\x17"
"""Starts a line that stands for the function whose name follows."""


class Change(NamedTuple):
    changed: bool | None
    before: Sequence[str] | None = None
    """None if no earlier dump has them. Both are left empty if they are the same."""
    after: Sequence[str] = ()


_NO_CHANGE = Change(False, ())


def surrounding_lines(snapshot: Snapshot, section: int) -> list[str]:
    """One for each statement and function, without what depends on how much was printed."""
    frame = snapshot.outline.layout(section).frame
    if snapshot.language is Language.LLVM:
        return [*_llvm_entries(frame).values(), *(FUNCTION + name for name in frame.names)]
    aliases, functions = Aliases(frame.skeleton), defaultdict(list)
    for number, name in zip(frame.insertion_lines, frame.names, strict=True):
        functions[number].append(FUNCTION + name)
    lines: list[str] = []
    for number, line in enumerate((*frame.skeleton.lines, "")):
        lines += functions.pop(number, ())
        code = line.strip()
        if code.startswith("{-#"):
            break
        if code and code[0] not in "#!/":
            lines.append(aliases.plain(code).rstrip())
    return lines


def _llvm_entries(frame: Frame) -> dict[str, str]:
    """Globals, declarations and named metadata. Types and comdats come and go with their uses."""
    entry, lexer = outliner_of(Language.LLVM).entry, Language.LLVM.lexer
    lines = {}
    for line in frame.skeleton.lines:
        is_node = line[:1] == "!" and line[1:2].isdecimal()
        if not is_node and (match := entry.match(line)) and match.lastindex:
            lines[match[match.lastindex]] = line.strip()

    def written_out(name: str) -> str:
        if name[0] == "#":
            return lines.get(name, "").partition("=")[2].strip("{ }")
        return "!_" if name[0] == "!" else name

    return {
        name: lexer.replace(line, written_out, ALIAS)
        for name, line in lines.items()
        if name[0] not in "#%$" and not (name[0] == "!" and name[1:].isdecimal())
    }


class Surroundings(ABC):
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._layout = timeline.snapshot.outline.layout
        self._last: int | None = None

    @abstractmethod
    def shows(self, section: int) -> bool:
        """Whether the dump has more than functions."""

    def take(self, section: int) -> Change:
        """For the next dump that `shows` any. What passes over one function have added since the
        last, such as a declaration, is no change."""
        last, self._last = self._last, section
        is_same = self._timeline.comparer.same_skeleton
        if (
            last is not None
            and self._names(last) == self._names(section)
            and is_same(last, section)
        ):
            return _NO_CHANGE
        in_a_row = self._timeline.appearances.dump_before[section] == last
        return self._compare(last, section, in_a_row)

    @abstractmethod
    def _compare(self, last: int | None, section: int, in_a_row: bool) -> Change: ...

    def _names(self, section: int) -> list[str]:
        return self._layout(section).frame.names

    def _lines(self, section: int) -> list[str]:
        return surrounding_lines(self._timeline.snapshot, section)


class LlvmSurroundings(Surroundings):
    def shows(self, section: int) -> bool:
        lines = self._layout(section).frame.skeleton.lines
        return any(line and not line.lstrip().startswith(";") for line in lines)

    def _compare(self, last: int | None, section: int, in_a_row: bool) -> Change:
        if last is None:
            return Change(None)
        changed = True if in_a_row else self._changed_by_module_pass(last, section)
        if changed is False:
            return _NO_CHANGE
        return Change(changed, self._lines(last), self._lines(section))

    def _changed_by_module_pass(self, last: int, section: int) -> bool | None:
        old, new = (_llvm_entries(self._layout(one).frame) for one in (last, section))
        if old.keys() - new.keys() - set(self._names(section)):
            return True
        changed = {name for name in new if old.get(name) != new[name]}
        if any(name[0] != "@" for name in changed):
            return True
        # The inliner drops the functions that it leaves unused, with no dump to say so.
        if changed & old.keys() or set(self._names(last)) != set(self._names(section)):
            return None
        added = {name for name in changed if not new[name].startswith("declare")}
        for function in self._layout(section).functions if added else ():
            added.difference_update(function.global_names)
        return None if added else False


class MlirSurroundings(Surroundings):
    """A dump may be of any nested operation, so this keeps the lines of all that it has seen."""

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline)
        self._known = _Operations([])

    def shows(self, section: int) -> bool:
        frame = self._layout(section).frame
        above = frame.skeleton.lines[: frame.insertion_lines[0] if frame.names else None]
        code = (line.strip() for line in above if line.lstrip()[:1] not in "#!/")
        return any(line.endswith("{") or not frame.names for line in code)

    def _compare(self, last: int | None, section: int, in_a_row: bool) -> Change:
        new = _Operations(self._lines(section))
        known, old = self._known, self._known.earlier(new)
        if old is None:
            self._known = _Operations([*new.lines, *known.apart_from(new)])
            return Change(None)
        before = known.lines[old.start : old.stop]
        if _alike(before, new.lines):
            return _NO_CHANGE
        self._known = _Operations([*known.lines[: old.start], *new.lines, *known.lines[old.stop :]])
        # A pass over one function should add nothing beside it, but some do.
        is_unclear = not in_a_row and set(before) < set(new.lines)
        # In generic form, a value's number depends on what else is printed.
        is_unclear = is_unclear or _alike(before, new.lines, by_shape=True)
        return Change(None if is_unclear else True, before, new.lines)


def _alike(old: Sequence[str], new: Sequence[str], by_shape: bool = False) -> bool:
    if len(old) != len(new) or old == new:
        return old == new
    lexer = Language.MLIR.lexer
    texts = ("\n".join(lines) for lines in (old, new))
    if by_shape:
        return len({lexer.replace(text, lambda _: "%", LOCAL) for text in texts}) == 1
    return len({renumbered(text, lexer) for text in texts}) == 1


class _Operations:
    """The lines of some operations, and the extent of each that defines no value."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.ranges: dict[tuple[str, str], list[range]] = defaultdict(list)
        self.roots: list[range] = []
        starts: list[int] = []
        for number, line in enumerate(lines):
            closes, opens = line[:1] == "}" and bool(starts), line.endswith("{")
            if not closes:
                starts.append(number)
            if not opens:
                whole = range(starts.pop(), number + 1)
                if lines[whole.start][:1] not in f"%^{FUNCTION}":
                    self.ranges[_key(lines[whole.start])].append(whole)
                if not starts:
                    self.roots.append(whole)

    def earlier(self, new: _Operations) -> range | None:
        """The lines of the operation that another dump is of."""
        key = _key(new.lines[0]) if new.lines else ("", "")
        inside = set(new.lines[1:-1])

        def distance(one: range) -> tuple[int, bool]:
            lines = self.lines[one.start : one.stop]
            return len(inside.symmetric_difference(lines[1:-1])), lines != new.lines

        found = min(self.ranges.get(key, ()), key=distance, default=None)
        if found is None or found not in self.roots or key[1]:
            return found
        # It has no name, so it may be one that holds this, or one beside it.
        before = self.lines[found.start + 1 : found.stop - 1]
        is_apart = bool(inside or before) and inside.isdisjoint(before)
        is_inside = len(self.ranges[key]) == 1 and any(
            new.lines[one.start + 1 : one.stop - 1] == before
            for one in new.ranges[key]
            if one.start
        )
        return None if is_apart or is_inside else found

    def apart_from(self, new: _Operations) -> list[str]:
        inner = {key for key, ranges in new.ranges.items() if any(one.start for one in ranges)}
        kept = (root for root in self.roots if _key(self.lines[root.start]) not in inner)
        return [line for root in kept for line in self.lines[root.start : root.stop]]


def _key(line: str) -> tuple[str, str]:
    """An operation's name, and its symbol."""
    lexer = Language.MLIR.lexer
    head = line.partition(" attributes ")[0][:1000]
    name = next(iter(lexer.texts(head, WORD, STRING)), "")
    generic = next(lexer.find(head, f"sym_name = {STRING}"), None)
    symbol = generic[-1].text if generic else next(iter(lexer.texts(head, SYMBOL)), "")
    return name.strip('"').removeprefix("builtin."), symbol.strip('@"')
