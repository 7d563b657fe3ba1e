"""Holds phis to the edges into their blocks, and keeps edges out of the entry block."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from irls.ir.graph import Block, Operation, Region, Successor, Value
from irls.ir.llvm.form import LlvmForm, OperandForm
from irls.ir.llvm.terms import read
from irls.ir.types import Integer
from irls.ir.verify.llvm.instructions.written import counted
from irls.syntax.names import canonical
from irls.syntax.problem import Problem, Repair
from irls.text.span import Edit, Span


class Phi(NamedTuple):
    value: Value
    form: LlvmForm


class _Misfit(NamedTuple):
    phi: Phi
    block: Block
    sources: list[Block]
    extra: Counter[Block]
    missing: Counter[Block]


def edge_span(edge: Successor) -> Span:
    """The block's name in the terminator."""
    op = edge.op
    assert isinstance(op.form, LlvmForm)
    return op.statement.slot_span(op.form.successors[op.successors.index(edge)])


def entry_problems(body: Region) -> Iterator[tuple[Operation, Problem]]:
    for edge in body.blocks[0].predecessors:
        message = f"`{edge.block.name}` is the entry block, which nothing may branch to"
        yield edge.op, Problem("invalid-operation", message, edge_span(edge))


def phi_problems(body: Region, phis: Sequence[Phi], blamed: set[Block]) -> Iterator[Problem]:
    """`blamed` are the blocks whose terminators have an error already."""
    blocks = {block.name: block for block in body.blocks}
    misfits: dict[tuple[object, ...], _Misfit] = {}
    block, edges = None, Counter[Block]()
    for phi in phis:
        slots = phi.value.statement.slots
        listed = [blocks.get(canonical(slots[slot])) for slot in phi.form.successors]
        sources = list(filter(None, listed))
        if phi.value.block is not block:
            block = phi.value.block
            edges = Counter(filter(None, [edge.op.block for edge in _edges_into(block)]))
        if block is None or len(sources) < len(listed):
            continue
        counts = Counter(sources)
        if counts.items() != edges.items():
            extra, missing = counts - edges, edges - counts
            if blamed.isdisjoint(extra + missing):
                key = (block, frozenset(extra), frozenset(missing))
                misfits.setdefault(key, _Misfit(phi, block, sources, extra, missing))
        elif len(counts) < len(sources):
            yield from _disagreements(phi, sources)
    yield from _explained(list(misfits.values()))


def _edges_into(block: Block | None) -> list[Successor]:
    return block.predecessors if block else []


def _explained(misfits: list[_Misfit]) -> Iterator[Problem]:
    """A branch to the wrong block upsets the phis of two blocks, and is one mistake."""
    awaited = {source: one for one in misfits if not one.missing for source in one.extra}
    settled: set[Block] = set()
    for one in misfits:
        for source in () if one.extra else one.missing:
            other = awaited.get(source)
            if other is not None and other.block is not one.block and source not in settled:
                settled.add(source)
                yield _wrong_branch(source, one, other)
    for one in misfits:
        if not settled.issuperset(one.extra + one.missing):
            yield _pointless_branch(one) or _wrong_phi(one)


def _pointless_branch(misfit: _Misfit) -> Problem | None:
    """A `br` that loops for ever, or has one block on both sides, is more suspect than the phi."""
    if misfit.missing or misfit.extra.total() != 1:
        return None
    (source,) = misfit.extra
    branch, targets = source.operations[-1], source.successors
    is_pointless = targets in ([source], targets[:1] * 2)
    if branch.name != "ll.br" or not is_pointless or misfit.block in targets:
        return None
    meant, span = misfit.block.name or "", edge_span(branch.successors[-1])
    message = f"this does not go to `{meant}`, whose phi has an entry for `{source.name}`"
    related = ((misfit.phi.value.span, "the phi"),)
    repair = _renaming(span, meant) if len(targets) == 1 else None
    return Problem("invalid-operation", message, span, related, repair)


def _edge(source: Block, target: Block) -> Successor:
    return next(edge for edge in reversed(target.predecessors) if edge.op.block is source)


def _wrong_branch(source: Block, reached: _Misfit, awaiting: _Misfit) -> Problem:
    span, meant = edge_span(_edge(source, reached.block)), awaiting.block.name or ""
    message = (
        f"this goes to `{reached.block.name}`, whose phi has no entry for it, "
        f"and not to `{meant}`, whose phi has one"
    )
    related = (
        (reached.phi.value.span, f"has no entry for `{source.name}`"),
        (awaiting.phi.value.span, f"has an entry for `{source.name}`"),
    )
    return Problem("invalid-operation", message, span, related, _renaming(span, meant))


def _wrong_phi(misfit: _Misfit) -> Problem:
    phi, block, sources, extra, missing = misfit
    related = tuple(
        (edge_span(_edge(source, block)), f"`{source.name}` branches here")
        for source in list(missing)[:3]
    )
    lacks = f"this phi has no entry for {_names(missing)}"
    source = next(iter(extra or missing))
    entries, edges = sources.count(source), sources.count(source) - extra[source] + missing[source]
    if entries and edges and not (extra and missing):
        message = f"`{source.name}` has {counted(edges, 'edge')} to `{block.name}`, "
        message += f"so this phi must list it {counted(edges, 'time')}, not {entries}"
    elif not extra:
        message = f"{lacks}, though control can come from there"
    elif edges:
        message = f"`{source.name}` is listed too often, and {lacks}"
    else:
        message = f"`{source.name}` does not branch to `{block.name}`"
        message += f", and {lacks}" if missing else ", so this phi can have no entry for it"
    if not extra:
        return Problem("invalid-operation", message, phi.value.span, related)
    last = len(sources) - 1 - sources[::-1].index(source)
    span = phi.value.statement.slot_span(phi.form.successors[last])
    is_swap = extra.total() == missing.total() == 1 and not edges
    repair = _renaming(span, next(iter(missing)).name or "") if is_swap else None
    if not missing:
        related = ((source.operations[-1].span, f"`{source.name}` ends here"),)
    return Problem("invalid-operation", message, span, related, repair)


def _names(blocks: Mapping[Block, int]) -> str:
    names = [f"`{block.name}`" for block in blocks]
    return " or ".join(names) if len(names) < 4 else f"{', '.join(names[:3])} and others"


def _renaming(span: Span, name: str) -> Repair:
    return Repair(f"Change to `{name}`", (Edit(span, name),))


def _disagreements(phi: Phi, sources: list[Block]) -> Iterator[Problem]:
    first: dict[Block, OperandForm] = {}
    for source, operand in zip(sources, phi.form.operands, strict=True):
        earlier = first.setdefault(source, operand)
        if earlier is not operand and _differ(phi.value, earlier, operand):
            statement = phi.value.statement
            message = f"this phi takes two different values from `{source.name}`"
            related = ((statement.span_of(earlier.nodes[0], earlier.nodes[-1]), "the other"),)
            span = statement.span_of(operand.nodes[0], operand.nodes[-1])
            yield Problem("invalid-operation", message, span, related)
            return


def _differ(phi: Value, one: OperandForm, other: OperandForm) -> bool:
    """A constant has many spellings, so only integers are told apart."""
    slots = phi.statement.slots
    texts = [
        canonical(slots[where]) if isinstance(where, int) else where.fill(slots)
        for where in (one.where, other.where)
    ]
    if texts[0] == texts[1] or one.expression or other.expression:
        return False
    if isinstance(one.where, int) or isinstance(other.where, int):
        return True
    first, second = (read(text).integer for text in texts)
    if first is None or second is None or not isinstance(phi.type, Integer):
        return False
    return bool((first - second) % (1 << phi.type.bits))
