"""What the attributes of functions, calls, parameters and globals promise.

They have LLVM IR's names here, also where the `llvm` dialect spells them in another way.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import Literal, NamedTuple

from irls.dialects.declarations import Declarations
from irls.ir.attributes import UNIT, Dictionary, List, Pair, String
from irls.ir.graph import Operation
from irls.ir.llvm import terms as llvm
from irls.ir.terms import Term
from irls.ir.types import Keyword, Opaque
from irls.text.memos import memo

Words = frozenset[str]
_NO_WORDS: Words = frozenset()
_REPLACEABLE = frozenset({"weak", "linkonce", "common", "extern_weak"})
_BOUND_LOCALLY = frozenset({"dso_local", "private", "internal", "hidden", "protected"})
_OLD_EFFECTS = {"readnone": "none", "readonly": "read", "writeonly": "write"}
_OLD_PLACES = ("argmemonly", "inaccessiblemem_or_argmemonly", "inaccessiblememonly")
# Each with its number in MLIR's generic form.
_ORDERINGS = {2: "monotonic", 4: "acquire", 5: "release", 6: "acq_rel", 7: "seq_cst"}
_ALLOCATION_KINDS = ("alloc", "realloc", "free", "uninitialized", "zeroed", "aligned")
_DIALECT_NAMES = {
    "no_unwind": "nounwind",
    "will_return": "willreturn",
    "convergent": "convergent",
    "noreturn": "noreturn",
    "returns_twice": "returns_twice",
    "builtin": "builtin",
    "nobuiltin": "nobuiltin",
    "memory_effects": "memory",
    "memory": "memory",
}


class Promises(NamedTuple):
    """The names of the attributes on the parameters and the result of a function or a call."""

    parameters: tuple[Words, ...]
    result: Words
    noalias: frozenset[int]

    def of(self, parameter: int) -> Words:
        return self.parameters[parameter] if parameter < len(self.parameters) else _NO_WORDS

    def having(self, word: str) -> frozenset[int]:
        return frozenset(number for number, words in enumerate(self.parameters) if word in words)


def promises(op: Operation) -> Promises:
    return _promises(op.is_llvm, op.parameter_attributes(), op.parameter_attributes(results=True))


@memo(4096)
def _promises(is_llvm: bool, *lists: tuple[Dictionary, ...]) -> Promises:
    parameters, results = ([_words(one, is_llvm) for one in listed] for listed in lists)
    noalias = frozenset(number for number, words in enumerate(parameters) if "noalias" in words)
    return Promises(tuple(parameters), results[0] if results else _NO_WORDS, noalias)


def _words(attributes: Dictionary, is_llvm: bool) -> Words:
    prefix = "" if is_llvm else "llvm."
    stated = (name for name, value in attributes.entries if value.integer != 0)
    words = {name.removeprefix(prefix) for name in stated if name.startswith(prefix)}
    if (captures := attributes.get("captures")) and captures.listed == (Keyword("none"),):
        words.add("nocapture")
    return frozenset(words)


def dereferenceable(op: Operation, parameter: int) -> int:
    """The bytes that a function or a call says a parameter points to at least."""
    for attributes in op.parameter_attributes()[parameter : parameter + 1]:
        stated = attributes.get("dereferenceable" if op.is_llvm else "llvm.dereferenceable")
        return sum(one.integer or 0 for one in (stated or UNIT).listed)
    return 0


def function_attributes(op: Operation, declarations: Declarations) -> Dictionary:
    """Of a function or a call."""
    if op.is_llvm:
        return llvm.read_attributes(op.spelled("function_attributes") or "", declarations.alias)
    entries: dict[str, Term] = {}
    for passed in (op.attribute("passthrough", declarations.alias) or UNIT).listed:
        if passed.listed and (name := passed.listed[0].word):
            entries[name] = _passed_through(name, passed.listed[-1])
    for own, name in _DIALECT_NAMES.items():
        if own in op.form.attributes and op.has(own):
            entries[name] = op.attribute(own, declarations.alias) or UNIT
    if (listed := op.attribute("nobuiltins", declarations.alias)) is not None:
        names = [f"no-builtin-{one.word}" for one in listed.listed] or ["no-builtins"]
        entries.update(dict.fromkeys(names, UNIT))
    return Dictionary.of(entries)


def _passed_through(name: str, value: Term) -> Term:
    """The import into MLIR writes an allocator's kinds as a mask of bits."""
    if name == "allockind" and (mask := value.word or "").isdecimal() and len(mask) < 10:
        kinds = (kind for bit, kind in enumerate(_ALLOCATION_KINDS) if int(mask) >> bit & 1)
        return Keyword(",".join(kinds))
    return value if name == "alloc-family" else UNIT


class FunctionEffects(NamedTuple):
    """Effects are `none`, `read`, `write` or `readwrite`."""

    on_arguments: str
    on_other_memory: str
    writes: bool
    """Anything, also memory that no program can reach."""
    allocation_kinds: Words
    returning: Words
    """Which it has of `noreturn`, `nounwind` and `returns_twice`."""

    def within(self, other: FunctionEffects) -> FunctionEffects:
        """What is left if both hold, as those of a call and of its callee do."""
        return FunctionEffects(
            _common(self.on_arguments, other.on_arguments),
            _common(self.on_other_memory, other.on_other_memory),
            self.writes and other.writes,
            self.allocation_kinds | other.allocation_kinds,
            self.returning | other.returning,
        )


def _common(first: str, second: str) -> str:
    return "".join(one for one in ("read", "write") if one in first and one in second) or "none"


def allowed_accesses(parameter: Words, effects: FunctionEffects) -> list[Literal["read", "write"]]:
    """What a function may do through a parameter with these attributes."""
    if "byval" in parameter:
        return ["read"]
    allowed: list[Literal["read", "write"]] = []
    if "read" in effects.on_arguments and parameter.isdisjoint(("readnone", "writeonly")):
        allowed.append("read")
    if "write" in effects.on_arguments and parameter.isdisjoint(("readnone", "readonly")):
        allowed.append("write")
    return allowed


@memo(1024)
def function_effects(attributes: Dictionary) -> FunctionEffects:
    default = next((_OLD_EFFECTS[old] for old in _OLD_EFFECTS if attributes.get(old)), "readwrite")
    places = {
        "argmem": default,
        "other": "none" if any(map(attributes.get, _OLD_PLACES)) else default,
    }
    if stated := _effects_by_place(attributes.get("memory")):
        default = stated.pop("", "none")
        places = {"argmem": default, "other": default} | stated
    kinds = (attributes.get("allockind") or UNIT).listed
    return FunctionEffects(
        places["argmem"],
        places["other"],
        any(effect not in ("none", "read") for effect in places.values()),
        frozenset(kind for one in kinds for kind in (one.word or "").split(",")),
        frozenset(filter(attributes.get, ("noreturn", "nounwind", "returns_twice"))),
    )


def _effects_by_place(memory: Term | None) -> dict[str, str]:
    """The default has an empty name."""
    listed = memory.parameters if isinstance(memory, Opaque) else ()
    pairs = (
        (one.key.word, one.value.word) if isinstance(one, Pair) else ("", one.word)
        for one in (memory.members if isinstance(memory, List) else listed)
    )
    return {(place or "").lower(): effect or "readwrite" for place, effect in pairs}


@memo(4096)
def _joined(first: Promises, second: Promises) -> Promises:
    count = max(len(first.parameters), len(second.parameters))
    parameters = tuple(first.of(number) | second.of(number) for number in range(count))
    return Promises(parameters, first.result | second.result, first.noalias | second.noalias)


def joint_promises(
    stating: Sequence[Operation], declarations: Declarations
) -> tuple[Promises, FunctionEffects]:
    """The attributes of a call and those of its callee both hold."""
    effects = (function_effects(function_attributes(op, declarations)) for op in stating)
    return reduce(_joined, map(promises, stating)), reduce(FunctionEffects.within, effects)


def keywords(op: Operation, attribute: str) -> Words:
    """A custom form writes as a keyword what the generic form holds in an attribute."""
    stated = op.attribute(attribute)
    return frozenset([stated.word or ""]) if stated else op.form.words


def is_replaceable(symbol: Operation, declarations: Declarations) -> bool:
    """Whether the linker may put another definition in its place."""
    linkage = keywords(symbol, "linkage")
    if not _REPLACEABLE.isdisjoint(linkage):
        return True
    if not _BOUND_LOCALLY.isdisjoint(linkage) or symbol.has("dso_local"):
        return False
    return not symbol.has("visibility_") and declarations.allows_interposition()


def is_tail_call(call: Operation) -> bool:
    return not keywords(call, "TailCallKind").isdisjoint(("tail", "musttail"))


def is_volatile(op: Operation) -> bool:
    return "volatile" in op.form.words or "volatile_" in op.form.attributes


def orderings(op: Operation) -> Words:
    """Those of an atomic access that other threads may take part in."""
    words = op.form.words.intersection(_ORDERINGS.values())
    for key in ("ordering", "success_ordering", "failure_ordering"):
        if key in op.form.attributes and (number := (op.attribute(key) or UNIT).integer):
            words |= {_ORDERINGS[number]} if number in _ORDERINGS else _NO_WORDS
    return words


def defined_type(symbol: Operation, declarations: Declarations) -> Term | None:
    """The type of a global that is defined here for good, and so has that size."""
    defined = symbol.operand("initializer") or "value" in symbol.form.attributes or symbol.regions
    if not defined or "appending" in keywords(symbol, "linkage"):
        return None
    if is_replaceable(symbol, declarations):
        return None
    return symbol.attribute("global_type", declarations.alias)


def defines_buffer(symbol: Operation) -> bool:
    """Whether a `memref.global` is more than a declaration. Its custom form then has an `=`."""
    form, value = symbol.form, symbol.form.attributes.get("initial_value")
    return value is not None and (form.generic or "=" in form.shape[value.start : value.end])


def has_initializer(symbol: Operation) -> bool:
    """For an MLIR global of any dialect: custom forms write `@g(value)` or `@g = value`."""
    form = symbol.form
    if form.generic:
        return any(key.endswith("value") for key in form.attributes)
    for name, after in pairwise(form.nodes):
        if name.slot == form.symbol and after.text == "(":
            return bool(after.children)
    return any(node.text == "=" for node in form.nodes)


def string_size(symbol: Operation, declarations: Declarations) -> int | None:
    """The bytes of the C string in a constant global, with its terminator."""
    initializer = symbol.operand("initializer")
    value = llvm.read(initializer.value.name) if initializer else symbol.attribute("value")
    if not (isinstance(value, String) and symbol.has("constant")):
        return None
    if is_replaceable(symbol, declarations) or symbol.has("externally_initialized"):
        return None
    return value.value.find(0) + 1 or None
