"""Finds the blocks of an LLVM IR function that lack a terminator, and which one they lack."""

from __future__ import annotations

from collections.abc import Iterator

from irls.ir.graph import Block, Graph, Region
from irls.syntax.llvm.lexer import LLVM
from irls.syntax.problem import Problem, Repair
from irls.syntax.statement import Statement
from irls.text.span import Edit, Span

_MESSAGE = "the block ends here without a terminator, such as `br` or `ret`"


def missing_terminators(graph: Graph, body: Region) -> Iterator[Problem]:
    unfinished = [block for block in body.blocks if block.terminator is None]
    listers = _listers(graph, body) if unfinished else {}
    for block in unfinished:
        assert body.op is not None
        last = block.operations[-1].span if block.operations else block.span
        text = _terminator_for(block, listers.get(block, set()))
        repair = _appending(graph, block, text) if text else None
        yield Problem("syntax", _MESSAGE, last or body.op.name_span, repair=repair)


def _listers(graph: Graph, body: Region) -> dict[Block, set[Block]]:
    """For each block, those with a phi that lists it."""
    phis = {value.statement: block for block in body.blocks[1:] for value in block.arguments}
    listers: dict[Block, set[Block]] = {}
    for statement, _, target in graph.mentions:
        if statement in phis and isinstance(target, Block):
            listers.setdefault(target, set()).add(phis[statement])
    return listers


def _terminator_for(block: Block, listers: set[Block]) -> str | None:
    if listers:
        return f"br label {next(iter(listers)).name}" if len(listers) == 1 else None
    function, blocks = block.region.op, block.region.blocks
    if block is not blocks[-1]:
        following = blocks[block.index + 1]
        is_cut_off = not following.predecessors and not following.arguments
        return f"br label {following.name}" if is_cut_off else None
    signature = function.form.signature if function else None
    return "ret void" if signature and not signature.results else None


def _appending(graph: Graph, block: Block, text: str) -> Repair | None:
    function = block.region.op
    assert function is not None
    statements: list[Statement | None] = [
        block.label,
        *(phi.statement for phi in block.arguments if phi.statement is not function.statement),
        *(op.statement for op in block.operations[-1:]),
    ]
    last = next(filter(None, reversed(statements)), None)
    if last is None:
        return None
    start, (line, column) = graph.unit.lines[last.line], last.span.end
    indentation = start[: len(start) - len(start.lstrip())]
    end = graph.unit.lines[line]
    if end[column : LLVM.code_end(end)].strip():
        added = f" {text}"
    else:
        column, added = len(end), f"\n{indentation + '  ' * (last is block.label)}{text}"
    return Repair(f"Add `{text}`", (Edit(Span(line, column, line, column), added),))
