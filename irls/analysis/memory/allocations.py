"""What kind of memory an object is, how large, and what it starts out with."""

from __future__ import annotations

from typing import Literal

from irls.analysis.budget import Answer
from irls.analysis.memory.accesses import Accesses
from irls.analysis.pointers.inner import Inner
from irls.analysis.pointers.objects import aliased
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.linear import Linear
from irls.analysis.walk import Stop, walk
from irls.dialects import calls, flow
from irls.dialects import promises as attributes
from irls.dialects.callees import pick, pick_one
from irls.dialects.launches import is_launch
from irls.ir.data_layout import NATURAL, UNSTATED, Layout
from irls.ir.graph import Operation, Value, ValueKind
from irls.ir.models.memory import NO_DETAILS, MemoryModel
from irls.ir.terms import Term

Storage = Literal["stack", "heap", "global", "argument", "null", "unknown"]


class Allocations:
    def __init__(self, values: Values, accesses: Accesses) -> None:
        self._values = values
        self._accesses = accesses
        self._storage: dict[Value, Storage] = {}
        self._sizes: dict[Value, Linear | None] = {}

    def storage(self, value: Value) -> Storage:
        if value not in self._storage:
            self._storage[value] = self._find_storage(value)
        return self._storage[value]

    def reconsider(self, result: Value) -> None:
        self._storage.pop(result, None)
        self._sizes.pop(result, None)

    def _find_storage(self, value: Value) -> Storage:
        op = value.op
        if calls.addressed(value):
            # An alias that is not followed, as a weak one is not, may be any other global.
            symbol = self.symbol(value)
            return "unknown" if symbol and aliased(symbol) else "global"
        if isinstance(value, Inner):
            return "heap" if value.is_fresh else "unknown"
        if op is None:
            if value.kind is ValueKind.CONSTANT:
                return "null"
            return "argument" if flow.is_function_argument(value) else "unknown"
        if (summary := self._accesses.calls.get(op)) is not None:
            return "heap" if summary.fresh and not value.index else "unknown"
        model = self._values.callees.model_of(op)
        if model.allocates and not value.index:
            return model.allocates
        return "null" if (model.memory or NO_DETAILS).arithmetic == "zero" else "unknown"

    def promises(self, value: Value) -> attributes.Words:
        """The attributes of a function's argument."""
        function = value.block.region.op if value.block else None
        if function is None or self.storage(value) != "argument":
            return frozenset()
        return attributes.promises(function).of(value.index)

    def symbol(self, value: Value) -> Operation | None:
        name = calls.addressed(value)
        found = self._values.context.symbol(name, value.op) if name else None
        return found.op if found else None

    def is_constant(self, value: Value) -> bool:
        if (symbol := self.symbol(value)) is not None:
            context = self._values.context
            return symbol.has("constant") and not attributes.is_replaceable(symbol, context)
        return value.op is not None and "read_only" in value.op.form.attributes

    def starts_undefined(self, value: Value) -> bool:
        op = value.op
        if op is None or isinstance(value, Inner) or self.storage(value) not in ("stack", "heap"):
            return False
        if (summary := self._accesses.calls.get(op)) is not None:
            return summary.fresh is not None and summary.fresh.undefined
        return (self._values.callees.model_of(op).memory or NO_DETAILS).initial == "undefined"

    def size(self, value: Value) -> Linear | None:
        if value not in self._sizes:
            self._sizes[value] = self._find_size(value)
        return self._sizes[value]

    def _find_size(self, value: Value) -> Linear | None:
        if isinstance(value, Inner):
            return value.size
        op, storage, values = value.op, self.storage(value), self._values
        buffer = values.views.buffer(value)
        if buffer is not None and storage != "unknown" and self._is_bound_by_type(value):
            extent = values.views.whole(value) if buffer.contiguous else None
            return extent.size if extent and not extent.size.terms else None
        if storage not in ("stack", "heap", "global"):
            return None
        if storage == "global":
            symbol = self.symbol(value)
            size = symbol and self._type_size(attributes.defined_type(symbol, values.context))
            # An empty global marks the start of other memory, like a GPU's dynamic shared memory.
            return size if size and size.constant else None
        assert op is not None
        if (summary := self._accesses.calls.get(op)) is not None:
            size = summary.fresh.size if summary.fresh else None
            return size and self._accesses.in_caller(size, op, calls.arguments(op))
        return self._stated_size(op, values.callees.model_of(op).memory or NO_DETAILS)

    def _is_bound_by_type(self, buffer: Value) -> bool:
        """A memref that was made elsewhere may be a small part of its allocation."""
        op, symbol = buffer.op, self.symbol(buffer)
        if symbol is not None:
            is_whole = attributes.defines_buffer(symbol) and 0 not in (buffer.type.dimensions or ())
        else:
            is_whole = op is not None and op.model.calls is None
        return is_whole or _stays_in_view(buffer)

    def _stated_size(self, op: Operation, details: MemoryModel) -> Linear | None:
        element, factors = (
            op.attribute("elem_type", self._values.context.alias),
            pick(op, *details.size),
        )
        size = self._type_size(element) if element else Linear(1) if factors else None
        for use in factors:
            size = size and size.product(self._values.evaluator.of(use.value))
        return size if size and (size.terms or size.constant >= 0) else None

    def _type_size(self, type_: Term | None) -> Linear | None:
        values = self._values
        layout = values.layout
        if values.context.data_layout() is UNSTATED:
            layout = Layout(NATURAL, values.context.alias)
        found = layout.of(type_)
        return Linear(found.size) if found else None


def _stays_in_view(buffer: Value) -> bool:
    """Whether all that is made of a memref is certainly meant to lie within it."""

    def views(value: Value) -> list[Value] | Stop:
        found: list[Value] = []
        for op in (use.op for use in value.uses):
            model, details = op.model, op.model.memory or NO_DETAILS
            pointers = [one for one in op.results if not one.type.is_plain]
            stored = pick_one(op, details.stores)
            hands_on = model.calls or is_launch(op) or model.terminator or model.flow
            if hands_on or (stored and stored.value is value):
                return Stop.INTERRUPT
            if pointers and details.offset not in ("same", "slice"):
                return Stop.INTERRUPT
            found += pointers
        return found

    return walk([buffer], views) is Answer.NO
