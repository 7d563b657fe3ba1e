"""Which dumps have each function, and which passes ran over it without leaving one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from irls.syntax.extents import LOOP
from irls.syntax.headers import Dump
from irls.syntax.names import canonical
from irls.syntax.outline import Outline
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint
from irls.workspace.timeline.passes import Pass

RESTART, UNSEEN = -2, -1
"""In place of a function's index: another run of the compiler starts, or a pass has no dump."""
_MODULE = "[module]"


def symbol_of(name: str) -> str:
    """A function as the IR spells it, given how a header does."""
    if name.isdecimal():
        return f"@{name}"
    spelled = name.encode(errors="replace")
    return canonical('@"' + "".join(f"\\{byte:02X}" for byte in spelled) + '"')


class Appearances:
    def __init__(self, outline: Outline, passes: Mapping[int, Pass]) -> None:
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._everywhere: list[tuple[int, int]] = []
        self._rewrites: dict[str, list[int]] = defaultdict(list)
        self._outline = outline
        self.loop_functions: dict[int, str] = {}
        self.dump_before: dict[int, int | None] = {}
        """For each section that has IR, the last one before it that has."""
        self.restarts: set[int] = set()
        last: int | None = None
        function = ""
        for number, section in enumerate(outline.sections):
            checkpoint()
            dump = section.header.dump
            if dump is None or dump.when == "input":
                self._everywhere.append((number, RESTART))
                self.restarts.add(number)
                last = None
            if dump is None:
                continue
            # The legacy pass manager does not say whose loop it is, nor does `invalidated`.
            function = self.named_by(dump) or function
            if dump.when == "log" or outline.form(number) == "diff":
                if number in passes and not dump.unchanged:
                    is_wide = dump.subject == _MODULE or dump.is_on_component
                    places = self._everywhere if is_wide else self._places[function]
                    places.append((number, UNSEEN))
                    last = None
                continue
            names = outline.layout(number).frame.names
            if names == [LOOP]:
                names = [self.loop_functions.setdefault(number, function or "@")]
            elif len(names) == 1:
                function = names[0]
            if dump.is_on_component and dump.when == "after" and "Promotion" in dump.pass_name:
                self._note_rewrites(number, names)
            for index, name in enumerate(names):
                self._places[name].append((number, index))
            self.dump_before[number], last = last, number

    @property
    def names(self) -> list[str]:
        return [name for name in self._places if name[:1] == "@"]

    def of(self, name: str) -> list[tuple[int, int]]:
        """Sections, each with the function's index in it."""
        places = self._places.get(name, []) if name[:1] == "@" else []
        others = list(self._everywhere)
        for callee, sections in self._rewrites.items() if places else ():
            for section in sections if callee != name else ():
                earlier = max((one for one in places if one < (section, 0)), default=None)
                if earlier and earlier[1] >= 0 and callee in self._unit(*earlier).global_names:
                    others.append((section, UNSEEN))
        return sorted([*places, *others]) if places else []

    def is_numbered_alike(self, old: int, new: int) -> bool:
        """Whether only the pass between two dumps could give their metadata other numbers. LLVM
        numbers all of a module's for the dump of a function, but not for that of a component."""
        dumps = (self._outline.sections[one].header.dump for one in (old, new))
        kinds = {dump and dump.is_on_component for dump in dumps}
        return self.dump_before[new] == old and len(kinds) == 1

    def is_subject(self, name: str, run: Pass) -> bool:
        """A pass that removes a loop prints the whole module, but ran on one function."""
        loop = run.dump.loop_function if run.dump.outcome == "invalidated" else None
        return loop is None or symbol_of(loop) == name

    def named_by(self, dump: Dump) -> str | None:
        if loop := dump.loop_function:
            return symbol_of(loop)
        is_function = dump.subject and not dump.subject.startswith(("(", "@", "loop ", _MODULE))
        return symbol_of(dump.subject) if is_function else None

    def _note_rewrites(self, section: int, names: list[str]) -> None:
        """A pass that changes a function's parameters changes its callers, and prints none."""
        for index, name in enumerate(names):
            earlier = next((one for one in reversed(self._places[name]) if one[1] >= 0), None)
            if earlier and self._unit(*earlier).lines[0] != self._unit(section, index).lines[0]:
                self._rewrites[name].append(section)

    def _unit(self, section: int, index: int) -> Unit:
        return self._outline.layout(section).functions[index]
