"""Forwards what is stored to the loads that read it, through copies, aggregates and callees."""

from __future__ import annotations

from irls.analysis.memory.access import Access, Part, Stored
from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.memory.anywhere import PLACES_KEPT, any_stored, offsets_in
from irls.analysis.memory.latest import latest
from irls.analysis.memory.reaching import Reach
from irls.analysis.pointers.aggregates import holder_of, is_aggregate
from irls.analysis.pointers.initializers import Initializers
from irls.analysis.pointers.inner import POINTER, Inner, literal, name_behind
from irls.analysis.scalar.linear import ZERO, Linear
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.analysis.walk import walk
from irls.ir.graph import Operation, Use, Value, ValueKind

_LAYERS_PASSED = 8


class Forwarding:
    def __init__(self, aliasing: Aliasing, reach: Reach) -> None:
        self._aliasing = aliasing
        self._reach = reach
        self._values = values = aliasing.values
        self._stored = aliasing.accesses.stored
        self.initializers = Initializers(values)
        self.word = (values.layout.of(POINTER) or (8,))[0]
        self.may_find_more = False
        """Some search has failed that knowing more of other pointers may help."""
        self._places: set[tuple[Term, Linear]] = set()
        self._holders: set[Term] = set()
        """The bases at which a pointer is stored."""
        self._wide: set[Term] = set()
        """The bases at which several are moved at once."""
        self._parts: dict[tuple[Access, Value, Linear, int], Part] = {}
        self._read_by: dict[Value, Part] = {}
        self._new: list[Part] = []

    def visit(self, op: Operation) -> bool:
        """Operations must come in reverse postorder. Returns whether it found anything."""
        aliasing, found = self._aliasing, False
        if op.model.memory is not None and op.model.memory.member == "extract":
            member = None if op.results[0] in self._stored else self.part(op.results[0], 0)
            return member is not None and self._learn(op.results[0], Stored([member], True))
        for access in aliasing.by_op.get(op, ()):
            value = access.value
            if value is None or access.use.value in self._values.mem2reg.promoted:
                continue
            aliasing.update(access)
            if access.kind == "read" and not value.type.is_plain and value not in self._stored:
                found |= self._resolve_load(access, value)
            self._places.add(access.address[:2])
            if access.kind == "write":
                self._holders.add(access.address.base)
            if access.extent and access.extent.size.constant > self.word:
                self._wide.add(access.address.base)
        return found

    def retry_parts(self) -> bool:
        return self._resolve(
            [part for part in self._parts.values() if part.value not in self._stored]
        )

    def read_of(self, value: Value) -> Access | None:
        """The access that loads a value."""
        if value in self._read_by or value.op is None:
            return self._read_by.get(value)
        reads = self._aliasing.by_op.get(value.op, ())
        return next((one for one in reads if one.value is value and one.kind == "read"), None)

    def part(self, value: Value, offset: int, size: int | None = None) -> Value | None:
        """The pointer, or else `size` bytes, in an aggregate or in what a copy moves."""
        found = self._part(value, offset, size or self.word)
        self._resolve([])
        return found

    def number(self, read: Access) -> int | None:
        """The integer that a load certainly reads, not yet wrapped to its width."""
        value, (base, offset, _) = read.value, read.address
        size = read.extent.size.known if read.extent else None
        if value is None or size is None or not value.type.is_integer:
            return None
        if isinstance(base, Value) and self.initializers.fixed(base):
            initial = None if offset.terms else self.initializers.at(base, offset.constant, size)
            return initial if isinstance(initial, int) else None
        found = latest(self._aliasing, self._reach, read, loads=False)
        if found is None or found.initial or found.vague:
            return None
        numbers = {
            self._values.evaluator.of(one.value).known
            if one.value and one.value.type == value.type and not isinstance(one.value, Inner)
            else None
            for one in found.sources
        }
        return numbers.pop() if len(numbers) == 1 else None

    def _resolve_load(self, read: Access, result: Value) -> bool:
        stored = self._find(read)
        alternatives = None if stored else self._alternatives(read)
        learnt = bool(self._new) and self._resolve([])
        if alternatives and not self._lacks_some(alternatives):
            stored = alternatives
        return (stored is not None and self._learn(result, stored)) or learnt

    def _resolve(self, parts: list[Part]) -> bool:
        """Those and the new ones, and before each the parts that it is found to read."""
        found: dict[Part, Stored | None] = {}
        learnt = False

        def enter(part: Part) -> list[Part]:
            self._aliasing.update(part)
            found[part] = self._find(part)
            new, self._new = self._new, []
            return new

        def leave(part: Part) -> None:
            nonlocal learnt
            if (stored := found[part]) and part.value:
                learnt |= self._learn(part.value, stored)

        roots, self._new = [*self._new, *parts], []
        if roots:
            walk(roots, enter, self._values.budget, leave=leave)
        return learnt

    def _lacks_some(self, stored: Stored) -> bool:
        return any(one not in self._stored for one in stored.values)

    def _learn(self, result: Value, stored: Stored) -> bool:
        origins, distinct = self._aliasing.origins, dict[object, Value]()
        for value in stored.values:
            base, offset, _ = origins.address(value)
            is_null = isinstance(base, Value) and base.name == "null"
            if base is not result or offset != ZERO:
                distinct.setdefault((None if is_null else base, offset), value)
        if not distinct and not isinstance(result, Inner):
            return False
        is_one = len(distinct) == 1 and stored.latest
        self._stored[result] = Stored(
            list(distinct.values()), stored.latest and bool(distinct), stored.vague and not is_one
        )
        origins.reconsider(result)
        return True

    def _find(self, read: Access) -> Stored | None:
        base, offset, _ = read.address
        size = read.extent.size.known if read.extent and not read.extent.repeats else None
        is_word = size == self.word and not offset.terms
        if is_word and isinstance(base, Value) and self.initializers.fixed(base):
            return self._initial(read, base, offset.constant)
        found = None
        if size and ((base, offset) in self._places or base in self._wide):
            found = self._last_stored(read, size)
            if found is not None and not found.vague:
                return found
            self.may_find_more |= found is None
        anywhere = any_stored(self._aliasing, read)
        return found._replace(vague=anywhere.vague) if found and anywhere else found or anywhere

    def _initial(self, read: Access, target: Value, offset: int) -> Stored | None:
        initial, op = self.initializers.at(target, offset, self.word), read.op
        if not isinstance(initial, tuple):
            return Stored([literal(ValueKind.CONSTANT, "null", op)], True) if initial == 0 else None
        value = self._values.global_named(initial[0], op)
        if initial[1]:
            start, value = value, Inner(initial[0], op)
            self._aliasing.accesses.derived[value] = start, Linear(initial[1]), False
        return Stored([value], True)

    def _last_stored(self, read: Access, size: int) -> Stored | None:
        aliasing = self._aliasing
        found = latest(aliasing, self._reach, read)
        if found is None:
            return None
        if found.initial and not all(
            map(aliasing.allocations.starts_undefined, aliasing.objects(read))
        ):
            return None
        values = []
        for source, distance in found.sources.items():
            assert source.value is not None
            value = self._part(source.value, distance, size, source.extent == read.extent)
            if value is None:
                return None
            values.append(value)
        if not values and not isinstance(read, Part):
            return None
        is_sure = not (found.initial or found.vague)
        is_same = len(values) == 1 or len({aliasing.origins.address(v)[:2] for v in values}) == 1
        if is_same and not found.initial:
            return Stored(values, True)
        # What an earlier iteration stored is not what its name stands for now.
        return Stored(values, is_sure and not found.looped, not is_sure)

    def _alternatives(self, read: Access) -> Stored | None:
        """One read for each of the few places where it may be."""
        aliasing, (base, offset, _) = self._aliasing, read.address
        if not offset.terms and aliasing.origins.choices(base) is None:
            return None
        targets, places = aliasing.targets(read), list[tuple[Value, int]]()
        if not (targets.complete and read.exact and read.extent) or read.extent[0] != Linear(
            self.word
        ):
            return None
        for target in aliasing.objects(read):
            holds_any = target in self._holders or self.initializers.fixed(target)
            offsets = offsets_in(aliasing, read, target, self.word) if holds_any else None
            if offsets is None or len(places) + len(offsets) > PLACES_KEPT:
                self.may_find_more |= aliasing.allocations.storage(target) == "unknown"
                return None
            places += [(target, one) for one in offsets]
        parts = [self._read_part(read, target, Linear(one), self.word) for target, one in places]
        return Stored(parts, len(parts) == 1, True) if parts else None

    def _part(self, value: Value, offset: int, size: int, is_all: bool = False) -> Value | None:
        values, origins = self._values, self._aliasing.origins
        for _ in range(_LAYERS_PASSED):
            type_ = value.type
            if is_all and not type_.is_plain and not (is_aggregate(type_) and size == self.word):
                return value
            if (holder := holder_of(value, offset, size, values.layout)) is None:
                return None
            if holder[0] is not value:
                value, offset = holder
                layout = values.layout.of(value.type)
                is_all = not offset and layout is not None and layout.stored == size
                continue
            if size == self.word and offset in self._aliasing.accesses.members.get(value, ()):
                return self._aliasing.accesses.members[value][offset]
            if value.name == "zeroinitializer" or (
                not isinstance(value, Inner) and values.evaluator.of(value) == ZERO
            ):
                return literal(ValueKind.CONSTANT, "null", values.graph.operations[0])
            same, shift, _ = origins.address(value)
            if same is value or shift != ZERO or isinstance(same, Merge):
                break
            value = same
        read = self.read_of(value)
        if read is None or not read.exact or value.op in values.mem2reg.contents:
            return None
        return self._read_part(read, read.use.value, read.shift.plus(Linear(offset)), size)

    def _read_part(self, read: Access, pointer: Value, shift: Linear, size: int) -> Value:
        key = read.whole if isinstance(read, Part) else read, pointer, shift, size
        if key not in self._parts:
            use, value = read.use, Inner(name_behind(pointer, shift), read.op)
            if pointer is not use.value:
                use = Use(use.op, use.index, pointer, None, use.statement, use.where)
            part = self._parts[key] = self._read_by[value] = read.part(use, shift, size, value)
            self._aliasing.locate([part])
            self._new.append(part)
        found = self._parts[key].value
        assert found is not None
        return found
