"""What the globals that never change hold: constants, and internal ones that are only read."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from irls.analysis.pointers.aggregates import holder_of, member_at, nested_member
from irls.analysis.pointers.objects import aliased
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.linear import ZERO
from irls.analysis.walk import closure
from irls.dialects import calls
from irls.dialects.callees import pick_one
from irls.dialects.constants import constant_integer
from irls.dialects.promises import is_replaceable, is_volatile, keywords
from irls.ir.attributes import UNIT, Applied, List, Pair, String, Symbol, Typed
from irls.ir.data_layout import TypeLayout
from irls.ir.graph import Graph, Operation, Value, ValueKind
from irls.ir.llvm import terms as llvm
from irls.ir.terms import Term
from irls.ir.types import Opaque, Type
from irls.syntax.names import canonical

Initial = int | tuple[str, int]
"""A number, of which 0 is also null, or a symbol and an offset from it."""

_CASTS = ("bitcast", "addrspacecast")


class Initializers:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._fixed: dict[str, Operation | None] = {}

    def fixed(self, target: Value) -> Operation | None:
        """The definition of a global, if it keeps its initial value."""
        name = calls.addressed(target)
        if name is not None and name not in self._fixed:
            symbol = self._values.context.symbol(name, target.op)
            self._fixed[name] = symbol.op if symbol and self._is_fixed(name, symbol.op) else None
        return self._fixed[name] if name else None

    def _is_fixed(self, name: str, symbol: Operation) -> bool:
        context = self._values.context
        if symbol.model.function or aliased(symbol) or symbol.has("externally_initialized"):
            return False
        if symbol.has("constant"):
            return not is_replaceable(symbol, context)
        linkage = keywords(symbol, "linkage") | keywords(symbol, "sym_visibility")
        # Code can find its way into a section without a name.
        if linkage.isdisjoint(("internal", "private")) or symbol.has("section"):
            return False
        return context.is_only_read(name)

    def at(self, target: Value, offset: int, size: int) -> Initial | None:
        """The scalar that takes up just these bytes."""
        if (symbol := self.fixed(target)) is None:
            return None
        values = self._values
        if symbol.regions and symbol.regions[0].blocks:
            ends = symbol.regions[0].blocks[-1].operations[-1:]
            given = [use.value for op in ends for use in op.operands]
            return self._computed(given[0], offset, size) if len(given) == 1 else None
        if (stated := symbol.attribute("initial_value", values.context.alias)) is not None:
            return self._in_buffer(target, stated, offset, size)
        use = symbol.operand("initializer")
        term = llvm.read(use.value.name) if use else symbol.attribute("value")
        layout = values.layout.of_attribute(symbol, "global_type")
        return self._written(term, layout, offset, size) if term and layout else None

    def string(self, target: Value, offset: int, unit: int, most: int) -> bytes:
        """Its bytes from an offset on, as far as a C string of such characters needs them."""
        if (symbol := self.fixed(target)) is None:
            return b""
        use = symbol.operand("initializer")
        term = llvm.read(use.value.name) if use else symbol.attribute("value")
        term = term.value if isinstance(term, Typed) else term
        if isinstance(term, String):
            return term.value[offset : offset + most]
        numbers = (self.at(target, at, unit) for at in range(offset, offset + most, unit))
        if isinstance(term, Opaque) and term.name == "dense" and len(term.parameters) == 1:
            layout = self._values.layout.of_attribute(symbol, "global_type")
            fits = layout and layout.element and layout.element.size == unit and not offset % unit
            row = term.parameters[0].listed[offset // unit :] if fits else ()
            numbers = (one.integer for one in row[: most // unit])
        data = bytearray()
        for number in numbers:
            if not isinstance(number, int):
                break
            data += (number % (1 << 8 * unit)).to_bytes(unit, "little")
            if not number:
                break
        return bytes(data)

    def _written(self, term: Term, layout: TypeLayout, offset: int, size: int) -> Initial | None:
        while 0 <= offset <= layout.size - size:
            term = term.value if isinstance(term, Typed) else term
            if term.word == "zeroinitializer":
                return 0
            if (member := member_at(layout, offset)) is None:
                # LLVM IR writes a `float` with the bits of a `double`.
                fits = abs(term.integer or 0) >> 8 * size == 0
                return self._scalar(term) if fits and not offset and size == layout.stored else None
            if not isinstance(term, List) or member[0] >= len(term.members):
                return None
            term, offset, layout = term.members[member[0]], offset - member[1], member[2]
        return None

    def _scalar(self, term: Term) -> Initial | None:
        term = term.value if isinstance(term, Typed) else term
        if isinstance(term, Symbol):
            return (term.path[0], 0) if len(term.path) == 1 else None
        if term.word == "null" or term.integer is not None:
            return term.integer or 0
        # A constant expression is some words, the last of them applied to its operands.
        *first, last = [one for one in term.listed or (term,) if not _is_pointer_type(one)] or [
            UNIT
        ]
        if not isinstance(last, Applied):
            return None
        opcode, operands = (first[0] if first else last.head).word, last.arguments.members
        if opcode in _CASTS and len(operands) == 1 and len(operands[0].listed) > 3:
            inside = operands[0].listed[1:-2]
            return self._scalar(inside[0] if len(inside) == 1 else List(inside, ""))
        if opcode != "getelementptr" or len(operands) < 3:
            return None
        source, layout = self._scalar(operands[1]), self._values.layout.of(operands[0])
        count, member = operands[2].integer, nested_member(layout, _numbers(operands[3:]))
        if not isinstance(source, tuple) or layout is None or count is None or member is None:
            return None
        return source[0], source[1] + count * layout.size + member[0]

    def _in_buffer(self, target: Value, stated: Term, offset: int, size: int) -> int | None:
        """Of a memref, if its elements are all the same or are in one row."""
        dense = stated.value if isinstance(stated, Typed | Pair) else stated
        buffer = self._values.views.buffer(target)
        element = self._values.layout.of(buffer.element) if buffer and buffer.contiguous else None
        if not isinstance(dense, Opaque) or dense.name != "dense" or len(dense.parameters) != 1:
            return None
        if element is None or element.size != size or offset < 0 or offset % size:
            return None
        row = dense.parameters[0].listed
        if not row:
            return dense.parameters[0].integer
        return row[offset // size].integer if offset // size < len(row) else None

    def _computed(self, value: Value, offset: int, size: int) -> Initial | None:
        """By the operations of an initializer's region, which are in another graph."""
        values = self._values
        if (holder := holder_of(value, offset, size, values.layout)) is None:
            return None
        value, layout = holder[0], values.layout.of(holder[0].type)
        if value.op and value.op.model.memory and value.op.model.memory.arithmetic == "zero":
            return 0
        if holder[1] or layout is None or layout.stored != size:
            return None
        shift, chain = ZERO, closure([value], _viewed)
        for view, source in pairwise(chain):
            assert view.op is not None
            literals = all(constant_integer(use.value) is not None for use in view.op.operands[1:])
            step = values.views.shift(view.op, view.op.model.memory, source) if literals else None
            if step is None or step.terms:
                return None
            shift = shift.plus(step)
        name = calls.addressed(chain[-1])
        return (name, shift.constant) if name else constant_integer(value)


def _is_pointer_type(term: Term) -> bool:
    return isinstance(term, Type) and term.is_pointer


def _numbers(terms: tuple[Term, ...]) -> list[int | None]:
    return [one.integer for one in terms]


def _viewed(value: Value) -> list[Value]:
    use = pick_one(value.op, value.op.model.views) if value.op else None
    return [use.value] if use else []


def mentions_that_only_read(graph: Graph) -> Counter[str]:
    """How often a function names each global only to load from it."""
    found, is_read = Counter[str](), dict[Value, bool]()
    for op in closure(graph.operations, _expressions_in):
        named = [use.value for use in op.operands if use.value.kind is ValueKind.GLOBAL]
        for value in (*named, *(op.results[:1] if op.model.addresses else ())):
            if value not in is_read:
                is_read[value] = all(map(_is_only_read, closure([value], _views_of)))
            found[canonical(calls.addressed(value) or "@")] += is_read[value]
    return found


def _expressions_in(op: Operation) -> list[Operation]:
    values = (use.value for use in op.operands)
    return [one.op for one in values if one.op is not None and one.kind is ValueKind.CONSTANT]


def _views_of(value: Value) -> list[Value]:
    users = (use.op for use in value.uses)
    return [result for op in users for result in op.results if _viewed(result) == [value]]


def _is_only_read(value: Value) -> bool:
    for use in value.uses:
        op, model = use.op, use.op.model
        loads = model.memory is not None and model.memory.loads and not model.writes
        if not (loads and not is_volatile(op)) and use is not pick_one(op, model.views):
            return False
    return True
