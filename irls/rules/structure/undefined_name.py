"""undefined-name: a name that nothing defines."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.dialects.calls import addressed, callee
from irls.ir.graph import Operation
from irls.rules.rule import Example, Finding, Rule
from irls.rules.structure.problems import problems_of
from irls.syntax.language import Language
from irls.syntax.mlir.lexer import MLIR
from irls.syntax.names import canonical, global_names_in, without_member
from irls.syntax.tokens import WORD
from irls.text.span import Span

_KINDS = {"@": "symbol", "%": "type", "$": "comdat", "!": "alias", "#": "alias"}


def check(body: Body) -> Iterator[Finding]:
    graph = body.graph
    # An operation that only looks like a function may use the values around it.
    may_capture = graph.function is not None and not graph.function.model.isolated
    for finding in problems_of(body, "undefined-name"):
        line, start, _, end = finding.span
        name = without_member(graph.unit.lines[line][start:end])
        if not (may_capture and body.context.is_defined_around(name)):
            yield finding
    found = _in_llvm(body) if graph.language is Language.LLVM else _in_mlir(body)
    broken = {problem.span.line for problem in graph.problems if problem.rule == "syntax"}
    reported = set()
    for name, span in found:
        if span.line not in broken and name not in reported:
            reported.add(name)
            is_metadata = graph.language is Language.LLVM and name[0] == "!"
            kind = "metadata" if is_metadata else _KINDS[name[0]]
            yield Finding("undefined-name", "error", f"no {kind} named `{name}` is defined", span)


def _in_llvm(body: Body) -> Iterator[tuple[str, Span]]:
    # LLVM declares an intrinsic on its first use, and takes a missing attribute group as empty.
    names = body.context.undefined_names()
    yield from _locate(body, {name for name in names if not name.startswith(("@llvm.", "#"))})
    for statement, slot in body.graph.type_names:
        if body.context.is_undefined(canonical(statement.slots[slot])):
            yield statement.slots[slot], statement.slot_span(slot)


def _in_mlir(body: Body) -> Iterator[tuple[str, Span]]:
    graph, undefined = body.graph, body.context.undefined_names()
    for name, span in _locate(body, {name for name in undefined if name[0] != "@"}):
        # Inside its own types and attributes, a dialect may give these sigils any meaning.
        opened = MLIR.find(graph.unit.lines[span.line][: span.column], f"{WORD} <")
        if not any(word.text[0] in "!#" for word, _ in opened):
            yield name, span
    # In a skeleton, what a symbol means depends on where it is used.
    for op in graph.operations if undefined or graph.unit.name is None else ():
        if (op.model.calls and not _may_call_anything(op)) or op.model.addresses:
            name = callee(op) or next(filter(None, map(addressed, op.results)), "")
            first = name.partition("::")[0]
            missing = first in op.statement.slots and body.context.is_undefined(name, op)
            if missing and first not in body.analysis(_symbols_inside):
                yield name, op.statement.slot_span(op.statement.slots.index(first))


def _may_call_anything(op: Operation) -> bool:
    """MLIR does not look up the callee of such a call."""
    return op.model.invariants is not None and op.model.invariants.passing == "any"


def _symbols_inside(body: Body) -> set[str | None]:
    return {op.symbol for op in body.graph.operations} if body.graph.unit.name else set()


def _locate(body: Body, missing: set[str]) -> Iterator[tuple[str, Span]]:
    for number, line in enumerate(body.graph.unit.lines if missing else ()):
        for name, column in global_names_in(line, body.graph.language):
            if name in missing:
                yield name, Span(number, column, number, column + len(name))


RULE = Rule(
    name="undefined-name",
    severity="error",
    summary="A value, block, symbol, type or alias is used but never defined",
    explanation="""\
A name is reported once in each function, at its first use. In MLIR, a symbol is checked only
where a known operation calls it or takes its address. A pass dump gets no error for the symbols
and aliases that it leaves out. An LLVM intrinsic needs no declaration, so an unknown one is an
error only if its name is one slip away from a known one, or if a release is pinned.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="func.func @same(%x: i32) -> i32 {\n  return %y : i32\n}\n",
            good="func.func @same(%x: i32) -> i32 {\n  return %x : i32\n}\n",
        ),
    ),
    check=check,
)
