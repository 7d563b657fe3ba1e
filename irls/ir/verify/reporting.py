"""Collects a graph's problems, so that one mistake gives one error."""

from __future__ import annotations

from irls.ir.graph import Block, Graph, Use, Value, ValueKind
from irls.syntax.grouping import Statements
from irls.syntax.problem import Problem
from irls.syntax.statement import Statement
from irls.syntax.templates import ShapeError
from irls.text.span import Span


class Reporter:
    def __init__(self, graph: Graph, statements: Statements) -> None:
        self.graph = graph
        self._nesting = statements.problems
        self.strays = statements.strays
        self.broken_statements: set[Statement] = set()
        self.explains_nesting = False
        """Whether an error that is reported already is why the braces do not match."""
        self._doubtful: set[str] = set()
        self._reported: set[str] = set()
        self._undefined_values = 0

    def broken(self, statement: Statement, error: ShapeError) -> None:
        self.broken_statements.add(statement)
        # An unclosed string or bracket may have hidden a brace.
        self.explains_nesting |= error.unclosed
        # It may have been meant to define any of its names.
        self._doubtful.update(slot.partition("#")[0].lstrip("%^") for slot in statement.slots)
        self.graph.problems.append(Problem("syntax", error.message, statement.span_of(error)))

    def undefined(self, kind: str, statement: Statement, slot: int) -> None:
        """Reports the first use of a name that nothing defines."""
        name = statement.slots[slot]
        if statement in self.broken_statements or name.partition("#")[0][1:] in self._doubtful:
            return
        if name in self._reported:
            return
        self._reported.add(name)
        self._undefined_values += kind == "value"
        message = f"no {kind} named `{name}` is defined here"
        self.graph.problems.append(Problem("undefined-name", message, statement.slot_span(slot)))

    def leave_undefined(self, use: Use, name: str) -> None:
        use.value = Value(ValueKind.UNDEFINED, name, use.statement)
        use.value.uses.append(use)

    def redefinition(self, name: str, span: Span | None, earlier: Span | None) -> None:
        if span and earlier and not self.graph.damaged:
            related = ((earlier, "first defined here"),)
            message = f"`{name}` is already defined"
            self.graph.problems.append(Problem("redefinition", message, span, related))

    def relabelled(self, block: Block, earlier: Block) -> None:
        self._reported.add(block.name or "")
        self.redefinition(block.name or "", block.span, earlier.span)

    def not_dominated(self, use: Use) -> None:
        value = use.value
        if value.name not in self._reported:
            self._reported.add(value.name)
            message = f"the definition of `{value.name}` does not dominate this use"
            related = ((value.span, "defined here"),)
            self.graph.problems.append(Problem("dominance", message, use.span, related))

    @property
    def flow_is_certain(self) -> bool:
        """False if another mistake may have cost the control-flow graph an edge or a value."""
        return not self.graph.damaged and len(self.graph.problems) == self._undefined_values

    def report_grouping(self) -> None:
        if self.strays:
            # The rest of such a line is read in case it is IR, and is not blamed if it is not.
            lines, problems = {stray.span.line for stray in self.strays}, self.graph.problems
            problems[:] = [p for p in problems if p.rule != "syntax" or p.span.line not in lines]
            problems += self.strays
        if not self.explains_nesting:
            self.graph.problems += self._nesting
        self.graph.problems.sort(key=lambda problem: problem.span)
