"""Which values are pointers or buffers: by their types, or by what models say is done with them."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.analysis.pointers.objects import underlying_objects
from irls.analysis.pointers.values import Values
from irls.dialects.callees import pick
from irls.ir.graph import Value
from irls.ir.types import Keyword, Opaque, Shaped, Type
from irls.syntax.language import Language


class Pointers:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._objects: set[Value] | None = None

    def __contains__(self, value: Value) -> bool:
        if value.type.is_pointer:
            return True
        if self._body.graph.language is Language.LLVM:
            return False
        if isinstance(value.type, Shaped):
            return value.type.element.is_pointer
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
                scalars_too = model.memory and (model.memory.structured or model.memory.by_value)
                used += [use.value for use in uses if not (scalars_too and use.value.type.is_plain)]
            elif model.views is not None:
                used += [result for result in op.results[:1] if _may_be_a_handle(result.type)]
        objects = underlying_objects(body)
        return {
            one
            for value in used
            if not (value.type.is_tensor or value.type.is_pointer)
            for one in objects.of_base(objects.address(value).base).objects
        }


def _may_be_a_handle(type_: Type) -> bool:
    """A dialect's own tensor type is taken for a value, unless something accesses its memory."""
    names = (
        [one.name for one in (type_, *type_.parameters) if isinstance(one, Opaque | Keyword)]
        if isinstance(type_, Opaque)
        else []
    )
    return not (type_.is_plain or type_.is_tensor or any("tensor" in name for name in names))
