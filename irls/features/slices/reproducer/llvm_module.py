"""Surrounds an LLVM IR reproducer with the types, globals, declarations and metadata it names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from irls.analysis.walk import walk
from irls.dialects.calls import callee
from irls.features.slices.reproducer.debug_info import llvm_without_debug_info
from irls.features.slices.reproducer.excerpt import NoReproducerError, fresh_name, slice_symbol
from irls.features.slices.reproducer.labels import LLVM_LABELS
from irls.features.slices.reproducer.llvm_function import LlvmFunction, declaration
from irls.features.slices.reproducer.options import Options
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
_NAMING_A_FRAME = [f"@llvm.{one} ( ptr {SYMBOL}" for one in ("localrecover", "eh.recoverfp")]
_OWN_TO_A_GLOBAL = (f"!dbg {ALIAS}", f"comdat ( {ALIAS} )", "comdat")
_SIGILS = "%$@d#!"


def llvm_reproducer(subject: Subject, options: Options) -> str:
    view, original = subject.view, subject.body.graph.function
    if original is None or not original.regions or view.unit.name is None:
        raise NoReproducerError("only a value in a function has one")
    function = LlvmFunction(subject, original)
    taken = {*view.module.layout.frame.names, *view.module.symbols.skeleton.entries}
    name = fresh_name(slice_symbol(view.unit.name), taken)
    module = _Module(subject, options, name)
    module.add_named_in(module.cleaned(function.text(name)))
    name = name if view.unit.name in module.entities else view.unit.name
    text = module.cleaned(function.text(name, module.labels))
    text = module.with_own_labels(text, name, taken)
    if view.unit.name in module.defined:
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
    def __init__(self, subject: Subject, options: Options, name: str) -> None:
        """`name` is one that the file does not have."""
        self._subject = subject
        self._view = subject.view
        self._skeleton = subject.view.module.symbols.skeleton
        self._options = options
        self._name = name
        self.entities: dict[str, tuple[int, str]] = {}
        """The line and the text of each."""
        self.defined: set[str] = set()
        """The functions that come with their bodies."""
        self.labels: set[str] = set()
        """The blocks of the sliced function whose addresses are taken."""

    def cleaned(self, text: str) -> str:
        if self._options.strip_debug:
            text = llvm_without_debug_info(text, self._is_debug_node)
        return self._without_missing(text)

    def _is_debug_node(self, name: str) -> bool:
        line = self._skeleton.lines(name)[0] if name in self._skeleton.entries else ""
        words = (word for word in LLVM.texts(line, WORD) if word not in (name, "distinct"))
        return next(words, "").startswith("!DI")

    def with_own_labels(self, function: str, name: str, taken: set[str]) -> str:
        """A jump must stay in its function. So if the original is here too, tables are copied."""
        own, copies = self._view.unit.name, {}
        for table, (line, text) in list(self.entities.items()):
            redirected = LLVM_LABELS.redirected(text, own, name)
            if redirected != text and own not in self.defined:
                self.entities[table] = line, redirected
            elif redirected != text and table not in self.defined and table[0] == "@":
                copy = copies[table] = fresh_name(slice_symbol(table), taken)
                redirected = _without(redirected, LLVM.find(redirected, *_OWN_TO_A_GLOBAL))
                self.entities[copy] = line, LLVM_LABELS.renamed(redirected, {table: copy})
        return LLVM_LABELS.renamed(LLVM_LABELS.redirected(function, own, name), copies)

    def _without_missing(self, text: str) -> str:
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
        own = self._view.unit.name
        addresses = LLVM_LABELS.addresses(text)
        self.labels.update(
            canonical(b.text) for _, _, f, _, b in addresses if canonical(f.text) == own
        )
        text = LLVM_LABELS.redirected(text, own, self._name)
        framed = LLVM.find(text, *_NAMING_A_FRAME) if "recover" in text else ()
        addressed = LLVM_LABELS.functions(text) | {canonical(one[-1].text) for one in framed}
        symbol = self._view.resolve(owner) if owner.startswith("@") else None
        op = self._skeleton.operation(owner) if symbol and symbol.function is None else None
        is_alias = op is not None and op.name in ("ll.alias", "ll.ifunc")
        for name in self._names_in(owner, text):
            if entity := self._entity(name, self._options.calls or is_alias or name in addressed):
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
            return view.line(0), self.cleaned("\n".join(view.unit.lines).strip())
        return view.line(0), self.cleaned(declaration(symbol.op))

    def _entry(self, name: str) -> tuple[int, str]:
        lines = self._skeleton.lines(name)
        statements = Unit(Language.LLVM, lines).statements().top
        text = Text([list(lines)]).slice(statements[0].span)
        if "!DICompileUnit(" in text or "!DISubprogram(" in text:
            text = _without(text, LLVM.find(text, *(f", {one} : {ALIAS}" for one in _DEBUG_LISTS)))
        elif self._options.strip_debug:
            text = llvm_without_debug_info(text, self._is_debug_node)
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
