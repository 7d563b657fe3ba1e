"""Which values are pointers or buffers: by their types, or by what models say is done with them."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.analysis.pointers.buffers import is_plain, is_pointer
from irls.analysis.pointers.objects import underlying_objects
from irls.analysis.pointers.values import Values
from irls.dialects.callees import pick
from irls.ir.graph import Value
from irls.ir.mlir.types import is_tensor, shaped
from irls.syntax.language import Language
from irls.syntax.names import canonical


class Pointers:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._objects: set[Value] | None = None

    def __contains__(self, value: Value) -> bool:
        if is_pointer(value.type):
            return True
        if self._body.graph.language is Language.LLVM:
            # Old files name pointer types.
            named = value.type is not None and value.type[0] == "%"
            return named and is_pointer(self._body.context.alias(canonical(value.type or "")))
        if (container := shaped(value.type)) is not None:
            return is_pointer(container.element)
        if self._objects is None:
            self._objects = self._modelled_objects()
        if not self._objects:
            return False
        objects = underlying_objects(self._body)
        return not self._objects.isdisjoint(objects.of_base(objects.address(value).base).objects)

    def _modelled_objects(self) -> set[Value]:
        body = self._body
        callees, used = body.analysis(Values).callees, list[Value]()
        for op in body.graph.operations:
            model = callees.model_of(op)
            if model.allocates:
                used += op.results[:1]
            if model.reads or model.writes or model.frees:
                uses = pick(op, *model.reads, *model.writes, *model.frees)
                scalars_too = model.memory is not None and model.memory.structured is not None
                used += [
                    use.value for use in uses if not (scalars_too and is_plain(use.value.type))
                ]
            elif model.views is not None:
                used += [result for result in op.results[:1] if _may_be_a_handle(result.type)]
        objects = underlying_objects(body)
        return {
            one
            for value in used
            if not (is_tensor(value.type) or is_pointer(value.type))
            for one in objects.of_base(objects.address(value).base).objects
        }


def _may_be_a_handle(type_: str | None) -> bool:
    """A dialect's own tensor type is taken for a value, unless something accesses its memory."""
    return not is_plain(type_) and "tensor" not in (type_ or "")
