"""Surrounds an LLVM IR reproducer with the types, globals, declarations and metadata it names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from irls.analysis.walk import walk
from irls.dialects.calls import callee
from irls.features.slices.reproducer.excerpt import NoReproducerError, fresh_name, slice_symbol
from irls.features.slices.reproducer.llvm_function import LlvmFunction, declaration
from irls.features.slices.subject import Subject
from irls.ir.graph import ValueKind
from irls.ir.llvm.terms import spell
from irls.ir.types import Pointer
from irls.syntax.language import Language
from irls.syntax.llvm.lexer import LLVM
from irls.syntax.masking import ALIAS, STRING, SYMBOL, VALUE
from irls.syntax.names import canonical, global_names
from irls.syntax.tokens import WORD, Token
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint
from irls.text.store import Text
from irls.workspace.module import SKELETON

# Through these lists one location would bring in the debug information of the whole file.
_DEBUG_LISTS = ("enums", "retainedTypes", "globals", "imports", "macros", "retainedNodes")
_TARGETS = (f"target triple = {STRING}", f"target datalayout = {STRING}")
_SIGILS = "%$@d#!"


def llvm_reproducer(subject: Subject, calls: bool) -> str:
    view, original = subject.view, subject.body.graph.function
    if original is None or not original.regions or view.unit.name is None:
        raise NoReproducerError("only a value in a function has one")
    function = LlvmFunction(subject, original)
    taken = {*view.module.layout.frame.names, *view.module.symbols.skeleton.entries}
    name = fresh_name(slice_symbol(view.unit.name), taken)
    module = _Module(subject, calls)
    text = module.without_missing(function.text(name))
    module.add_named_in(text)
    if view.unit.name in module.addressed:
        raise NoReproducerError("it needs `blockaddress` of blocks that the slice rearranges")
    if view.unit.name not in module.entities:
        text = module.without_missing(function.text(view.unit.name))
    elif view.unit.name in module.defined:
        # Two functions cannot share one description.
        text = _without(text, LLVM.find(text, f"!dbg {ALIAS}"))
    heading = f"; The backward slice of {subject.name} in {view.unit.name}.\n; {function.note}"
    return "\n\n".join([heading, *module.paragraphs(text)]) + "\n"


def _without(text: str, phrases: Iterable[list[Token]]) -> str:
    """Each goes with the comma and the blanks before it."""
    kept, start = [], 0
    for phrase in phrases:
        kept.append(text[start : phrase[0].start].rstrip(" \t").removesuffix(","))
        start = phrase[-1].end
    return "".join(kept) + text[start:]


class _Module:
    def __init__(self, subject: Subject, calls: bool) -> None:
        self._subject = subject
        self._view = subject.view
        self._skeleton = subject.view.module.symbols.skeleton
        self._calls = calls
        self.entities: dict[str, tuple[int, str]] = {}
        """The line and the text of each."""
        self.defined: set[str] = set()
        """The functions that come with their bodies."""
        self.addressed: set[str] = set()

    def without_missing(self, text: str) -> str:
        """A pass dump names metadata and attribute groups that it does not print."""
        found = () if self._view.module.is_whole else LLVM.find(text, f"{WORD} {ALIAS}", ALIAS)
        missing = (one for one in found if one[-1].text not in self._skeleton.entries)
        # `!dbg !1` goes as a whole, but of `nounwind #0` only the group.
        parts = (
            one if one[0].kind == WORD and one[0].text[0] == "!" else one[-1:] for one in missing
        )
        return _without(text, (one for one in parts if one[1:] or one[0].text[0] == "#"))

    def add_named_in(self, text: str) -> None:
        walk([("", text)], lambda named: list(self._add_needs(*named)))

    def _add_needs(self, owner: str, text: str) -> Iterator[tuple[str, str]]:
        """Takes in what the text names, and gives the name and text of each that is new."""
        checkpoint()
        addressed = {canonical(one[2].text) for one in LLVM.find(text, f"blockaddress ( {SYMBOL}")}
        self.addressed |= addressed
        symbol = self._view.resolve(owner) if owner.startswith("@") else None
        op = self._skeleton.operation(owner) if symbol and symbol.function is None else None
        is_alias = op is not None and op.name in ("ll.alias", "ll.ifunc")
        for name in self._names_in(owner, text):
            if entity := self._entity(name, self._calls or is_alias or name in addressed):
                self.entities[name] = entity
                yield name, entity[1]

    def _names_in(self, owner: str, text: str) -> Iterator[str]:
        yield from map(canonical, global_names([text], Language.LLVM))
        yield from map(canonical, LLVM.texts(text, VALUE))
        if owner.startswith("@") and any(
            len(one) == 1 for one in LLVM.find(text, "comdat (", "comdat")
        ):
            yield "$" + owner[1:]
        if "!DICompileUnit(" in text:
            yield "!llvm.module.flags"

    def _entity(self, name: str, whole: bool) -> tuple[int, str] | None:
        """None if there is nothing to add."""
        definition = self._view.resolve(name)
        if definition is None:
            return None if name in self.entities else self._absent(name)
        if definition.function is None:
            return None if name in self.entities else self._entry(name)
        if name in self.defined or (name in self.entities and not whole):
            return None
        view = self._view.sibling(definition.function)
        symbol = view.module.symbol(definition)
        if whole or symbol is None:
            self.defined.add(name)
            return view.line(0), self.without_missing("\n".join(view.unit.lines).strip())
        return view.line(0), self.without_missing(declaration(symbol.op))

    def _entry(self, name: str) -> tuple[int, str]:
        lines = self._skeleton.lines(name)
        statements = Unit(Language.LLVM, lines).statements().top
        text = Text([list(lines)]).slice(statements[0].span)
        if "!DICompileUnit(" in text or "!DISubprogram(" in text:
            text = _without(text, LLVM.find(text, *(f", {one} : {ALIAS}" for one in _DEBUG_LISTS)))
        return self._view.sibling(SKELETON).line(self._skeleton.entries[name][0]), text

    def _absent(self, name: str) -> tuple[int, str] | None:
        """Declares what a pass dump leaves out, from the way in which it is used."""
        if self._view.module.is_whole or name[0] != "@":
            return None
        uses = (use for op in self._subject.body.graph.operations for use in op.operands)
        named = [u for u in uses if u.value.kind is ValueKind.GLOBAL and u.value.name == name]
        call = next((u.op.signature for u in named if canonical(callee(u.op) or "@") == name), None)
        if call is None:
            pointer = named[0].value.type if named else None
            space = (
                f"{(spell(pointer) or '').removeprefix('ptr ')} "
                if isinstance(pointer, Pointer) and pointer.space
                else ""
            )
            return (0, f"{name} = external {space}global i8") if named else None
        parameters = ", ".join(parameter or "" for parameter in call.parameters)
        return 0, f"declare {call.results[0] if call.results else 'void'} {name}({parameters})"

    def paragraphs(self, function: str) -> Iterator[str]:
        """In the order in which LLVM prints a module."""
        groups: dict[str, list[str]] = {sigil: [] for sigil in _SIGILS}
        bodies = [(self._view.line(0), function)]
        for name, (line, text) in sorted(self.entities.items(), key=lambda item: item[1]):
            if name in self.defined:
                bodies.append((line, text))
            else:
                groups["d" if text.startswith("declare") else name[0]].append(text)
        units = [name for name, (_, text) in self.entities.items() if "!DICompileUnit(" in text]
        if units:
            groups["!"].insert(0, f"!llvm.dbg.cu = !{{{', '.join(sorted(units))}}}")
        lines = "\n".join(one for one in self._view.module.unit(SKELETON).lines if "target" in one)
        targets = [lines[one[0].start : one[-1].end] for one in LLVM.find(lines, *_TARGETS)]
        before = [targets, groups["%"], groups["$"], groups["@"]]
        after = [groups["d"], groups["#"], groups["!"]]
        functions = [[text] for _, text in sorted(bodies, key=lambda body: body[0])]
        return ("\n".join(group) for group in (*before, *functions, *after) if group)
