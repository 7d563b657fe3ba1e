"""What the attributes of functions, calls, parameters and globals promise.

They have LLVM IR's names here, also where the `llvm` dialect spells them in another way.
"""

from __future__ import annotations

from typing import NamedTuple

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
_OLD_EFFECTS = {"readnone": "none", "readonly": "read", "writeonly": "write"}
_OLD_PLACES = ("argmemonly", "inaccessiblemem_or_argmemonly", "inaccessiblememonly")
_DIALECT_NAMES = {
    "no_unwind": "nounwind",
    "will_return": "willreturn",
    "convergent": "convergent",
    "noreturn": "noreturn",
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
            entries[name] = UNIT
    for own, name in _DIALECT_NAMES.items():
        if own in op.form.attributes and op.has(own):
            entries[name] = op.attribute(own, declarations.alias) or UNIT
    return Dictionary.of(entries)


class FunctionEffects(NamedTuple):
    """Effects are `none`, `read`, `write` or `readwrite`."""

    on_arguments: str
    on_other_memory: str
    writes: bool
    """Anything, also memory that no program can reach."""
    allocation_kinds: Words
    size_parameters: tuple[int, ...]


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
    kinds, sizes = ((attributes.get(name) or UNIT).listed for name in ("allockind", "allocsize"))
    return FunctionEffects(
        places["argmem"],
        places["other"],
        any(effect not in ("none", "read") for effect in places.values()),
        frozenset(kind for one in kinds for kind in (one.word or "").split(",")),
        tuple(one.integer for one in sizes if one.integer is not None),
    )


def _effects_by_place(memory: Term | None) -> dict[str, str]:
    """The default has an empty name."""
    listed = memory.parameters if isinstance(memory, Opaque) else ()
    pairs = (
        (one.key.word, one.value.word) if isinstance(one, Pair) else ("", one.word)
        for one in (memory.members if isinstance(memory, List) else listed)
    )
    return {(place or "").lower(): effect or "readwrite" for place, effect in pairs}


def keywords(op: Operation, attribute: str) -> Words:
    """A custom form writes as a keyword what the generic form holds in an attribute."""
    stated = op.attribute(attribute)
    return frozenset([stated.word or ""]) if stated else op.form.words


def is_replaceable(symbol: Operation) -> bool:
    """Whether the linker may put another definition in its place."""
    return not _REPLACEABLE.isdisjoint(keywords(symbol, "linkage"))


def is_tail_call(call: Operation) -> bool:
    return not keywords(call, "TailCallKind").isdisjoint(("tail", "musttail"))


def is_volatile(op: Operation) -> bool:
    return "volatile" in op.form.words or "volatile_" in op.form.attributes


def defined_type(symbol: Operation, declarations: Declarations) -> Term | None:
    """The type of a global that is defined here for good, and so has that size."""
    defined = symbol.operand("initializer") or "value" in symbol.form.attributes or symbol.regions
    if not defined or is_replaceable(symbol) or "appending" in keywords(symbol, "linkage"):
        return None
    return symbol.attribute("global_type", declarations.alias)


def string_size(symbol: Operation) -> int | None:
    """The bytes of the C string in a constant global, with its terminator."""
    initializer = symbol.operand("initializer")
    value = llvm.read(initializer.value.name) if initializer else symbol.attribute("value")
    if not (isinstance(value, String) and symbol.has("constant")):
        return None
    return value.value.find(0) + 1 or None
