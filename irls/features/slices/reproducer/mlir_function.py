"""Prints the operations of an MLIR reproducer, in a function that returns the value if it can."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irls.analysis.slicing.dependences import Point
from irls.features.slices.drawing import own_spans
from irls.features.slices.reproducer.channels import Channels
from irls.features.slices.reproducer.excerpt import Excerpt, fresh_name
from irls.features.slices.reproducer.mlir_headers import LLVM, header, is_written_afresh, syntax_of
from irls.features.slices.reproducer.mlir_slots import Slot, slot_for
from irls.features.slices.reproducer.selection import Reach, Selection, wanted_values
from irls.features.slices.subject import Subject
from irls.ir.graph import Block, Operation, Region, Value
from irls.syntax.names import without_member
from irls.text.span import Edit, Position, Span

# The regions of these may hold any operation, and share the stack of the function around them.
_OPEN_DIALECTS = ("scf.", "affine.", "linalg.", "tensor.", "async.", "memref.alloca_scope")
_LABEL = "llvm.blocktag"


class MlirFunction:
    """Made of a function's body, or of operations that stand in a module with no function."""

    def __init__(self, subject: Subject, region: Region) -> None:
        self._subject = subject
        self._view = subject.view
        self._region = region
        owner = region.op
        self.original = owner if owner is not None and not is_container(owner) else None
        self._names = {without_member(value.name) for value in subject.body.graph.values}
        self._slots: dict[Value, Slot] = {}
        self._values: Sequence[Value] = ()
        self._syntax = syntax_of(self.original, [])
        target = subject.target
        around = _owners(target.block, region)
        self._home = (around[-1].block if around else target.block) or region.blocks[0]
        self.note = self._choose_values(around)
        if self.original is None and not self._values:
            self._syntax = None
        also: list[Point] = [self._home, *self._values, *around]
        if self._syntax is None:
            also += [block.operations[-1] for block in region.blocks if self._may_end(block)]
        # An address of a block that has lost its tag does not verify.
        also += (op for block in region.blocks for op in block.operations if op.name == _LABEL)
        self._channels = Channels(subject)
        self._selection = selection = Selection(subject, region, also, self._channels)
        self._returns = selection.returns(self._home) if self._syntax else {}
        if Reach.SOMETIMES in self._returns.values() and not self._make_slots(self._values):
            self._values, self.note = (), f"{subject.name} cannot leave its loop."
        if not self.note and self._values:
            names = ", ".join(map(self._name, self._values))
            self.note = selection.describe(names, self._home, nested=bool(around))
        edits = [*self._channels.edits(selection.points), *self._qualifications()]
        self.excerpt = Excerpt(subject.view.snapshot.text, edits)
        self._print_body()

    @property
    def is_rewritten(self) -> bool:
        """If not, the operations are printed where they were, under the header that they had."""
        return self._syntax is not None

    @property
    def span(self) -> Span:
        ops = [self.original] if self.original else self._kept(self._region.blocks[0])
        return self._view.absolute(ops[0].statement.span.through(ops[-1].statement.span))

    def text(self, name: str) -> str:
        body, indentation = str(self.excerpt), self.excerpt.indentation(self.span.line)
        if self._syntax is None:
            return body.lstrip()
        if self.original is None:
            body = "\n".join("  " + line for line in body.split("\n"))
        types = [value.spelling or "" for value in self._values]
        return f"{header(self.original, self._syntax, name, types)}\n{body}\n{indentation}}}"

    def _choose_values(self, around: list[Operation]) -> str:
        """Returns a remark, unless the values are those that were asked for."""
        wanted, name = wanted_values(self._subject.target), self._subject.name
        if not wanted:
            return "It returns nothing." if self._syntax and self.original else ""
        if not around and self._take(wanted):
            return ""
        if not around:
            known = all(value.spelling for value in wanted)
            why = "irls cannot rewrite what is around it" if known else "its type is not known"
            return f"{name} is not returned: {why}."
        is_open = all(op.name.startswith(_OPEN_DIALECTS) and not op.model.isolated for op in around)
        if is_open and self._take(wanted) and self._make_slots(wanted):
            return ""
        self._values, self._syntax = (), syntax_of(self.original, [])
        note = f"{name} cannot leave the region of {around[0].name}"
        if around[-1].results and self._take(around[-1].results):
            return f"{note}, so it returns the results of {around[-1].name}."
        return note + "."

    def _take(self, values: Sequence[Value]) -> bool:
        syntax = syntax_of(self.original, [value.type for value in values])
        if syntax is None or not all(value.spelling for value in values) or self._is_a_graph:
            return False
        self._values, self._syntax = values, syntax
        return True

    @property
    def _is_a_graph(self) -> bool:
        """Whether operations outside a function use later ones, as they could not inside one."""
        ops = self._region.blocks[0].operations if self.original is None else []
        uses = (use for op in ops for value in op.results for use in value.uses)
        return any(use.value.op and use.op.index <= use.value.op.last for use in uses)

    def _make_slots(self, values: Sequence[Value]) -> bool:
        for value in values:
            if value not in self._slots:
                name = fresh_name("%slice_slot", self._names)
                slot = slot_for(value, name, self._syntax is LLVM)
                if slot is None:
                    self._slots.clear()
                    return False
                self._slots[value] = slot
        return True

    def _qualifications(self) -> Iterator[Edit]:
        """A module's operations may leave out `builtin.`, and a function's may not."""
        moved = self._kept(self._home) if self.original is None and self._syntax else ()
        for op in moved:
            if op.name == f"builtin.{op.form.nodes[0].text}":
                yield Edit(self._view.absolute(op.name_span), op.name)

    def _name(self, value: Value) -> str:
        return self._channels.name(value, self._selection.points)

    def _may_end(self, block: Block) -> bool:
        """The last operation of a function that irls does not know is likely its terminator."""
        return block.terminator is not None or bool(self.original and block.operations)

    def _kept(self, block: Block) -> list[Operation]:
        return [op for op in block.operations if op in self._selection.points]

    def _print_body(self) -> None:
        selection, original = self._selection, self.original
        if self._syntax is None and original is not None:
            self._copy(original)
        for block in selection.blocks:
            unlabelled = (
                self._syntax and not block.index and is_written_afresh(original, self._syntax)
            )
            if block.label is not None and not unlabelled and (block.index or original):
                self.excerpt.copy(self._view.absolute(block.label.span))
            if not block.index:
                self._insert(block, None, [line for s in self._slots.values() for line in s.create])
            ends = self._syntax is not None and not selection.keeps_end(block)
            for op in self._kept(block):
                if not ends or op is not block.terminator:
                    self._copy_all(op)
        for value, slot in self._slots.items():
            if value.block is not None:
                self._insert(value.block, value.op, slot.store(self._name(value)))
        for block in selection.blocks if self._syntax else ():
            if not selection.keeps_end(block):
                last = block.operations[-1] if block.operations else None
                self._insert(block, last, list(self._new_end(block)))

    def _new_end(self, block: Block) -> Iterator[str]:
        syntax, names = self._syntax, []
        assert syntax is not None
        if (target := self._selection.jump(block)) is not None:
            yield f"{syntax.jump} {target.name}"
            return
        for value in self._values:
            if self._returns[block] is Reach.NEVER:
                names.append(fresh_name("%slice_none", self._names))
                yield f"{names[-1]} = {syntax.poison} : {value.spelling}"
            elif value in self._slots:
                names.append(fresh_name("%slice_last", self._names))
                yield from self._slots[value].load(names[-1])
            else:
                names.append(self._name(value))
        types = ", ".join(value.spelling or "" for value in self._values)
        yield f"{syntax.returns} {', '.join(names)} : {types}" if names else syntax.returns

    def _copy_all(self, outer: Operation) -> None:
        for op in self._subject.body.graph.operations[outer.index : outer.last + 1]:
            if op in self._selection.points:
                self._copy(op)
                for block in (block for region in op.regions for block in region.blocks):
                    if block.label is not None:
                        self.excerpt.copy(self._view.absolute(block.label.span))

    def _copy(self, op: Operation) -> None:
        for span in own_spans(op.statement):
            self.excerpt.copy(self._view.absolute(span))

    def _insert(self, block: Block, after: Operation | None, lines: list[str]) -> None:
        """After an operation of the block, or else at its start."""
        owner, view = block.region.op, self._view
        if after is not None:
            at = view.absolute(after.statement.span).end
        elif block.label is not None:
            at = view.absolute(block.label.span).end
        elif owner is not None:
            at = view.absolute(own_spans(owner.statement)[block.region.index]).end
        else:
            at = Position(0, 0)
        model = after or (block.operations[0] if block.operations else None)
        line = view.line(model.statement.line) if model else at.line
        indentation = self.excerpt.indentation(line) + ("" if model else "  ")
        for text in lines:
            self.excerpt.insert(at, text, indentation)


def is_container(op: Operation) -> bool:
    """Whether it only holds symbols and other operations, like a module."""
    blocks = [block for region in op.regions for block in region.blocks]
    if op.operands or op.results or len(blocks) > 1 or any(block.arguments for block in blocks):
        return False
    return op.model.symbol_table


def _owners(block: Block | None, region: Region) -> list[Operation]:
    """The operations between a block and a region around it, innermost first."""
    owners = []
    while block is not None and block.region is not region and block.region.op is not None:
        owners.append(block.region.op)
        block = block.region.op.block
    return owners
