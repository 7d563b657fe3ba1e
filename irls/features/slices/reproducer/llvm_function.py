"""Prints the function of an LLVM IR reproducer, and the declarations of those that it names."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import takewhile

from irls.dialects.calls import callee
from irls.dialects.phis import is_phi
from irls.features.slices.reproducer.excerpt import NoReproducerError, fresh_name, spelled
from irls.features.slices.reproducer.selection import Reach, Selection, pad_of, wanted_values
from irls.features.slices.subject import Subject
from irls.ir.graph import Block, Operation, Value
from irls.syntax.llvm.lexer import LLVM
from irls.syntax.masking import REGION_START, SYMBOL
from irls.syntax.names import canonical
from irls.syntax.pieces import words
from irls.syntax.statement import Statement
from irls.syntax.templates import Node

_LINKAGE = words(
    "private internal external available_externally linkonce linkonce_odr weak weak_odr"
)
_ONLY_ON_DEFINITIONS = words("section partition comdat gc prefix prologue personality")
# These say something of what a function returns, or that it does not.
_ABOUT_THE_RESULT = ("returned", "sret", "noreturn", "naked", "allocsize", "allockind")
_NOT_RETURNABLE = ("token", "x86_amx", "label", "metadata")
_RESULT_WITHDRAWN = ("@llvm.coro.end", "@llvm.coro.end.async")


class LlvmFunction:
    def __init__(self, subject: Subject, function: Operation) -> None:
        self._subject = subject
        self._function = function
        region = function.regions[0]
        wanted = wanted_values(subject.target)
        self._value = wanted[0] if wanted and wanted[0].spelling not in _NOT_RETURNABLE else None
        if self._value is not None and self._value.spelling is None:
            raise NoReproducerError(f"the type of `{subject.name}` is not known")
        if self._value and self._value.op and callee(self._value.op) in _RESULT_WITHDRAWN:
            raise NoReproducerError("LLVM 22 reads this intrinsic as one that has no result")
        self._type = self._value.spelling if self._value else "void"
        self._home = _home(subject.target, self._value) or region.blocks[0]
        self._selection = Selection(subject, region, [self._home])
        self._returns = self._selection.returns(self._home)
        self._names = {value.name for value in subject.body.graph.values}
        self._names.update(block.name for block in region.blocks if block.name)
        self._slot = None
        if self._value is not None and Reach.SOMETIMES in self._returns.values():
            self._slot = fresh_name("%slice.slot", self._names)
        self._blocks = {block: list(self._block(block)) for block in self._selection.blocks}

    @property
    def note(self) -> str:
        if self._value is None:
            return "It returns nothing."
        return self._selection.describe(self._value.name, self._home)

    def text(self, name: str, addressed: Container[str] = ()) -> str:
        """The blocks that are `addressed` stay, if only as labels."""
        statement, alias = self._function.statement, self._subject.body.context.alias
        _, parameters, after = _header(self._function)

        def is_dropped(node: Node) -> bool:
            text = statement.text_of(node)
            meaning = (alias(text) or "") if text[0] == "#" else node.text
            return node.text == "comdat" or any(LLVM.texts(meaning, *_ABOUT_THE_RESULT))

        inside, trailer = (
            spelled(statement, _without(nodes, is_dropped))
            for nodes in (parameters.children, after)
        )
        header = f"define {self._type} {name}({inside}) {trailer}".rstrip()
        lines = [header + " {"]
        for block in self._function.regions[0].blocks:
            if block in self._blocks:
                lines += self._blocks[block]
            elif block.name and canonical(block.name) in addressed:
                # A branch that stays keeps all of its targets, so none leads here.
                lines += ["", f"{block.name[1:]}:", "  unreachable"]
        return "\n".join([*lines, "}"])

    def _block(self, block: Block) -> Iterator[str]:
        # Numbers need only rise, so spelling the implicit ones out keeps every name.
        if block.index:
            yield ""
        if block.index or block.label is not None:
            yield f"{(block.name or '')[1:]}:"
        yield from ("  " + line for line in self._instructions(block))

    def _instructions(self, block: Block) -> Iterator[str]:
        selection, end = self._selection, block.terminator
        if self._slot and not block.index:
            yield f"{self._slot} = alloca {self._type}{self._stack_space(', ')}"
            yield f"store {self._type} poison, {self._slot_operand}"
        for phi in block.arguments:
            if is_phi(phi) and phi in selection.points:
                yield self._statement(phi.statement, [phi])
        for op in block.operations:
            if op is not end and (op in selection.points or op is pad_of(block)):
                yield self._statement(op.statement, op.results)
        if self._slot and self._value is not None and block is self._home:
            if end is pad_of(block):
                raise NoReproducerError("a block that ends in `catchswitch` cannot store the value")
            yield f"store {self._type} {self._value.name}, {self._slot_operand}"
        if end is not None and selection.keeps_end(block):
            yield self._statement(end.statement, end.results)
        elif (target := selection.jump(block)) is not None:
            yield f"br label {target.name}"
        else:
            yield from self._return(self._returns[block])

    def _return(self, reach: Reach) -> Iterator[str]:
        if self._value is None:
            yield "ret void"
        elif reach is Reach.SOMETIMES:
            last = fresh_name("%slice.last", self._names)
            yield f"{last} = load {self._type}, {self._slot_operand}"
            yield f"ret {self._type} {last}"
        else:
            yield f"ret {self._type} {self._value.name if reach is Reach.ALWAYS else 'poison'}"

    def _statement(self, statement: Statement, results: Sequence[Value]) -> str:
        view = self._subject.view
        text = view.snapshot.text.slice(view.absolute(statement.span))
        if results and results[0].slot < 0:
            text = f"{results[0].name} = {text}"
        # The return that it had to come right before is gone.
        marker = next(LLVM.find(text, "musttail call"), None)
        return text[: marker[0].start] + text[marker[1].start :] if marker else text

    @property
    def _slot_operand(self) -> str:
        return f"ptr{self._stack_space(' ')} {self._slot}"

    def _stack_space(self, separator: str) -> str:
        space = re.search(r"(?:^|-)A(\d+)", self._subject.body.context.data_layout().specification)
        return f"{separator}addrspace({space[1]})" if space else ""


def _home(target: Value | Operation, value: Value | None) -> Block | None:
    """The block at whose end the value is there."""
    op = target.op if isinstance(target, Value) else target
    if value is None or op is None or not op.successors:
        return target.block
    normal = op.successors[0].block
    if len(normal.predecessors) > 1:
        raise NoReproducerError("the result of this `invoke` exists only on an edge, in no block")
    return normal


def declaration(function: Operation) -> str:
    statement = function.statement
    before, parameters, after = _header(function)
    kept = [*(node for node in before if node.text not in _LINKAGE), parameters]
    kept += takewhile(
        lambda one: one.text not in _ONLY_ON_DEFINITIONS and one.text[0] != "!", after
    )
    return "declare " + spelled(statement, kept)


def _header(function: Operation) -> tuple[list[Node], Node, list[Node]]:
    """The tokens from after `define` to the name, the parameters, and the tokens after those."""
    nodes = [node for node in function.form.nodes if node.text != REGION_START]
    name = next(index for index, node in enumerate(nodes) if node.text == SYMBOL)
    return nodes[1 : name + 1], nodes[name + 1], nodes[name + 2 :]


def _without(nodes: Sequence[Node], is_dropped: Callable[[Node], bool]) -> Iterator[Node]:
    """A word that is dropped takes its parentheses along."""
    dropping = False
    for node in nodes:
        dropping = dropping if node.text == "(" else is_dropped(node)
        if not dropping:
            yield node
