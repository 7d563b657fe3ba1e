"""MLIR symbols that are defined inside a function, which the section's tables do not hold."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.ir.graph import Operation
from irls.syntax.language import Language
from irls.syntax.mlir.outliner import BEFORE_SYMBOL
from irls.syntax.names import canonical, split_reference
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import View


class InnerSymbols:
    def __init__(self, body: Body) -> None:
        self.tables: dict[Operation | None, dict[str, Operation]] = {}
        """By the operation whose regions hold the definitions."""
        for op in body.graph.operations[1:]:
            if op.form.symbol is not None and (name := op.symbol):
                self.tables.setdefault(op.parent, {}).setdefault(canonical(name), op)

    def resolve(self, reference: str, at: Operation | None) -> Operation | None:
        if at is None or not self.tables:
            return None
        first, *rest = map(canonical, split_reference(reference))
        visible = (self.tables.get(owner, {}).get(first) for owner in at.ancestors())
        found = next(filter(None, visible), None)
        for name in rest:
            found = self.tables.get(found, {}).get(name) if found else None
        return found


def may_define_symbols(view: View) -> bool:
    """From the text alone, so that most functions need no graph to resolve a symbol."""
    if view.index == SKELETON or view.module.language is not Language.MLIR:
        return False
    lines, models = view.unit.lines, view.module.cache.models
    text = "\n".join([line for line in lines if "@" in line or "sym_name" in line])
    # The function itself is the first to define one.
    definitions = text.count("sym_name")
    for has_results, name in BEFORE_SYMBOL.findall(text):
        model = models.op(name)
        could_be_any = not (has_results or "call" in name or model.operands or model.formats)
        definitions += model.symbol or model.function or could_be_any
        if definitions > 1:
            break
    return definitions > 1
