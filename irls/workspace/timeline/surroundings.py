"""Whether what is around the functions has changed: globals, declarations, nested modules."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from irls.syntax.language import Language
from irls.syntax.layout import Frame, outliner_of
from irls.syntax.masking import ALIAS
from irls.syntax.tokens import LOCAL
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.likeness import Aliases, renumbered, without_implied
from irls.workspace.timeline.nesting import FUNCTION, Operations, name_of
from irls.workspace.timeline.timeline import Timeline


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

    def root(self, section: int) -> tuple[str, str]:
        """The name and the symbol of the operation that a dump is of."""
        lines = map(str.strip, self._layout(section).frame.skeleton.lines)
        is_mlir = self._timeline.snapshot.language is Language.MLIR
        return name_of(next((one for one in lines if one[:1] not in "#!/"), "") if is_mlir else "")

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
        self._known = Operations([])

    def shows(self, section: int) -> bool:
        frame = self._layout(section).frame
        above = frame.skeleton.lines[: frame.insertion_lines[0] if frame.names else None]
        code = (line.strip() for line in above if line.lstrip()[:1] not in "#!/")
        return any(line.endswith("{") or not frame.names for line in code)

    def _compare(self, last: int | None, section: int, in_a_row: bool) -> Change:
        new = Operations(self._lines(section))
        known, old = self._known, self._known.earlier(new)
        if old is None:
            self._known = Operations([*new.lines, *known.apart_from(new)])
            return Change(None)
        before = known.lines[old.start : old.stop]
        is_same_operation = last is not None and self.root(last) == self.root(section)
        old_bare, new_bare = ([*map(without_implied, one)] for one in (before, new.lines))
        if _alike(before, new.lines) if is_same_operation else _alike(old_bare, new_bare):
            return _NO_CHANGE
        self._known = Operations([*known.lines[: old.start], *new.lines, *known.lines[old.stop :]])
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
