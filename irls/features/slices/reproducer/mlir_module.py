"""Surrounds an MLIR reproducer with its modules and the symbols, aliases and resources it names."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from irls.analysis.walk import walk
from irls.dialects.calls import addressed, callee
from irls.features.slices.drawing import own_spans
from irls.features.slices.reproducer.debug_info import mlir_without_debug_info
from irls.features.slices.reproducer.excerpt import (
    Excerpt,
    NoReproducerError,
    fresh_name,
    slice_symbol,
)
from irls.features.slices.reproducer.labels import MLIR_LABELS
from irls.features.slices.reproducer.mlir_function import MlirFunction, is_container
from irls.features.slices.reproducer.mlir_headers import declaration
from irls.features.slices.reproducer.options import Options
from irls.features.slices.subject import Subject
from irls.ir.graph import Operation, Region
from irls.ir.types import Pointer
from irls.syntax.language import Language
from irls.syntax.masking import STRING
from irls.syntax.mlir.lexer import MLIR
from irls.syntax.names import canonical, global_names
from irls.syntax.tokens import WORD
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint
from irls.text.span import Span
from irls.workspace.module import SKELETON
from irls.workspace.symbols import Definition, Table

_RESOURCE_USES = (f"dense_resource < {WORD}", f"dense_resource < {STRING}")
_RESOURCES = (f"{WORD} : {STRING}", f"{STRING} : {STRING}")


def mlir_reproducer(subject: Subject, options: Options) -> str:
    view, region = subject.view, _frame(subject)
    function = MlirFunction(subject, region)
    anchor = function.original or region.blocks[0].operations[0]
    table = view.module.table_of(view.index, anchor.index)
    symbol = function.original.symbol if function.original else None
    own = canonical(symbol) if symbol else None
    name = fresh_name(slice_symbol(own), set(table.definitions))
    itself = view.resolve(own, anchor) if own else None
    module = _Module(subject, options, own, name)
    text = function.text(name)
    if itself is not None and not function.is_rewritten:
        module.kept.add(itself)
    module.add(text, table)
    if own is not None and itself not in module.kept:
        text = function.text(own)
    elif function.is_rewritten:
        text = module.with_own_labels(text, set(table.definitions))
    span = function.span
    indentation = module.excerpt.indentation(span.line)
    for line in module.absent_declarations():
        module.excerpt.insert(span.start, line, indentation)
    if function.is_rewritten:
        # An alias must be defined before its use, and may be so between two loose operations.
        at = span.start if function.original else span.end
        module.excerpt.insert(at, text, indentation, apart=True)
    elif function.original is None:
        # What they name may be defined between them.
        module.excerpt.include(function.excerpt)
    else:
        module.excerpt.copy(span, text, apart=True)
    if options.strip_debug:
        module.excerpt.rewrite(mlir_without_debug_info)
    heading = [f"The backward slice of {subject.name}{f' in {own}' if own else ''}.", function.note]
    comment = "\n".join(f"// {line}" for line in heading if line)
    return "\n\n".join([comment, str(module.excerpt), *module.resources()]) + "\n"


def _frame(subject: Subject) -> Region:
    """The body of the function that the subject is in, or else of the innermost module."""
    block = subject.target.block
    if block is None:
        raise NoReproducerError("it is an argument of something that has no body")
    regions = [block.region]
    while (owner := regions[-1].op) is not None and owner.block is not None:
        regions.append(owner.block.region)
    frame = regions.pop()
    while regions and (owner := regions[-1].op) is not None:
        if owner.model.function or owner is subject.body.graph.function:
            return regions[-1]
        if not is_container(owner):
            break
        frame = regions.pop()
    return frame


class _Module:
    def __init__(self, subject: Subject, options: Options, own: str | None, name: str) -> None:
        """`own` is the sliced function, and `name` one that its table does not have."""
        self._subject = subject
        self._view = subject.view.sibling(SKELETON)
        self._symbols = subject.view.module.symbols
        self._options = options
        self._own, self._name = own, name
        self._with_bodies: set[str] = set()
        self._label_tables: dict[Definition, str] = {}
        """What holds the addresses of the sliced function's blocks, with its text."""
        self._opened: set[Operation] = set()
        self._resources: set[str] = set()
        self._absent: set[str] = set()
        self.kept: set[Definition] = set()
        self.excerpt = Excerpt(subject.view.snapshot.text)

    def add(self, text: str, table: Table) -> None:
        """Takes in all that the text needs in order to stand in this table."""
        walk([(text, table)], lambda placed: list(self._add_needs(*placed)))

    def _add_needs(self, text: str, table: Table) -> Iterator[tuple[str, Table]]:
        checkpoint()
        around: Table | None = table
        while around is not None and around.owner is not None and around.owner not in self._opened:
            yield self._copy_shell(around.owner), around.outer or around
            around = around.outer
        if self._options.strip_debug:
            text = mlir_without_debug_info(text)
        text = MLIR_LABELS.redirected(text, self._own, self._name)
        addressed_functions = MLIR_LABELS.functions(text)
        self._resources.update(key.text for _, _, key in MLIR.find(text, *_RESOURCE_USES))
        for name in global_names([text], Language.MLIR):
            if (definition := self._symbols.resolve(name, table)) is None:
                self._absent.add(name)
            elif definition not in self.kept or name in addressed_functions - self._with_bodies:
                self.kept.add(definition)
                if self._options.calls or name in addressed_functions:
                    self._with_bodies.add(name)
                defined = self._define(definition)
                if definition.function is None and self._own in MLIR_LABELS.functions(defined):
                    self._label_tables[definition] = defined
                yield defined, definition.table

    def with_own_labels(self, function: str, taken: set[str]) -> str:
        """A jump must stay in its function. So if the original is here too, tables are copied."""
        redirected = partial(MLIR_LABELS.redirected, old=self._own, new=self._name)
        if self._own not in self._with_bodies:
            self.excerpt.rewrite(redirected)
            return redirected(function)
        copies = {}
        for table, text in self._label_tables.items():
            if table.op is not None:
                copy = copies[table.name] = fresh_name(slice_symbol(table.name), taken)
                text = MLIR_LABELS.renamed(redirected(text), {table.name: copy})
                at = self._view.absolute(table.op.statement.span).start
                self.excerpt.insert(at, text, self.excerpt.indentation(at.line))
        return MLIR_LABELS.renamed(redirected(function), copies)

    def _copy_shell(self, op: Operation) -> str:
        """All of a module but what is in it."""
        self._opened.add(op)
        spans = own_spans(op.statement)
        for block in (block for region in op.regions for block in region.blocks):
            spans += [block.label.span] if block.label else []
            spans += [block.terminator.statement.span] if block.terminator else []
        return "\n".join(self.excerpt.copy(self._view.absolute(span)) for span in spans)

    def _define(self, definition: Definition) -> str:
        if definition.function is not None:
            return self._define_function(definition, definition.function)
        if (op := definition.op) is None:
            lines = self._symbols.skeleton.lines(definition.name)
            span = Unit(Language.MLIR, lines).statements().top[0].span
            first = self._symbols.skeleton.entries[definition.name][0]
            span = Span(first + span.line, span.column, first + span.end_line, span.end_column)
            return self.excerpt.copy(self._view.absolute(span))
        if is_container(op):
            return "" if op in self._opened else self._copy_shell(op)
        return self.excerpt.copy(self._view.absolute(op.statement.span))

    def _define_function(self, definition: Definition, index: int) -> str:
        view = self._view.sibling(index)
        symbol, lines = view.module.symbol(definition), view.unit.lines
        start = len(lines[0]) - len(lines[0].lstrip())
        span = view.absolute(Span(0, start, len(lines) - 1, len(lines[-1].rstrip())))
        has_body = symbol is not None and symbol.has_body
        is_short = has_body and not (self._options.calls or definition.name in self._with_bodies)
        short = declaration(symbol.op) if symbol and is_short else None
        return self.excerpt.copy(span, short, apart=has_body and short is None)

    def absent_declarations(self) -> Iterator[str]:
        """Declares what a pass dump leaves out, from the way in which it is used."""
        absent = set() if self._view.module.is_whole else set(self._absent)
        for op in self._subject.body.graph.operations if absent else ():
            result = op.results[0] if op.results else None
            name = callee(op) or (addressed(result) if result else None)
            if name is not None and name in absent and "::" not in name:
                absent.remove(name)
                yield from _declaration_from_use(op, name)

    def resources(self) -> Iterator[str]:
        skeleton = "\n".join(self._view.unit.lines) if self._resources else ""
        blobs = MLIR.find(skeleton.partition("{-#")[2], *_RESOURCES)
        used = (one for one in blobs if one[0].text in self._resources and one[2].text[1:3] == "0x")
        kept = ",\n".join(f"      {key.text}: {blob.text}" for key, _, blob in used)
        if kept:
            yield f"{{-#\n  dialect_resources: {{\n    builtin: {{\n{kept}\n    }}\n  }}\n#-}}"


def _declaration_from_use(op: Operation, name: str) -> Iterator[str]:
    is_llvm = op.name.startswith("llvm.")
    if op.model.calls:
        parameters = ", ".join(use.value.spelling or "" for use in op.operands)
        results = ", ".join(value.spelling or "" for value in op.results)
        start = "llvm.func" if is_llvm else "func.func private"
        yield f"{start} {name}({parameters})" + (f" -> ({results})" if results else "")
    elif is_llvm:
        space = pointer.space if isinstance(pointer := op.results[0].type, Pointer) else 0
        attributes = f"{{addr_space = {space} : i32}}"
        yield f"llvm.mlir.global external {name}() {attributes} : i8"
    elif op.name.startswith("memref."):
        yield f'memref.global "private" {name} : {op.results[0].spelling}'
