"""What the attributes of functions, parameters and globals promise about memory."""

from __future__ import annotations

import re
from typing import NamedTuple

from irls.analysis.body import Context
from irls.analysis.scalar.affine import expanded
from irls.ir.form import Form, ParameterForm
from irls.ir.graph import Operation
from irls.ir.mlir.types import split_commas
from irls.syntax.masking import ATTRIBUTES
from irls.syntax.statement import Fragment
from irls.text.memos import memo

Words = frozenset[str]

_NO_WORDS: Words = frozenset()
_WORD = re.compile(r"captures\(none\)|[a-z_]+")
_SYNONYMS = {"captures(none)": "nocapture", "restrict": "noalias"}
_REPLACEABLE = frozenset({"weak", "linkonce", "common", "extern_weak"})
_MEMORY = re.compile(r"\bmemory\(([^)]*)\)|memory_effects<([^>]*)>")
_ALLOCATION_KIND = re.compile(r'allockind\("([^"]*)"\)')
_ALLOCATION_SIZE = re.compile(r"allocsize\((\d{1,4})(?:,\s*(\d{1,4}))?\)")
_DEREFERENCEABLE = re.compile(r"dereferenceable\s*[(=]\s*(\d{1,18})")
_OLD_EFFECTS = {"readnone": "none", "readonly": "read", "writeonly": "write"}
_C_STRING = re.compile(r'c?"((?:[^"\\]|\\[0-9A-Fa-f]{2}|\\\\)*?)\\00')


class Promises(NamedTuple):
    """The attributes of a function or a call, by name: `noalias` also for `llvm.noalias`."""

    parameters: tuple[Words, ...]
    result: Words
    noalias: frozenset[int]

    def of(self, parameter: int) -> Words:
        return self.parameters[parameter] if parameter < len(self.parameters) else _NO_WORDS

    def having(self, word: str) -> frozenset[int]:
        return frozenset(number for number, words in enumerate(self.parameters) if word in words)


def promises(op: Operation) -> Promises:
    # Unless a slot holds attributes, the shape tells them all.
    return _promises(op.form, tuple(op.statement.slots) if ATTRIBUTES in op.form.shape else None)


@memo(4096)
def _promises(form: Form, slots: tuple[str, ...] | None) -> Promises:
    def text(fragment: Fragment) -> str:
        return fragment.fill(list(slots)) if slots else form.shape[fragment.start : fragment.end]

    def listed(items: list[ParameterForm], generic: str) -> list[Words]:
        if fragment := form.attributes.get(generic):
            return list(map(_words, split_commas(text(fragment)[1:-1])))
        return [_words(text(item.attributes)) if item.attributes else _NO_WORDS for item in items]

    signature = form.signature
    parameters = listed(signature.parameters if signature else [], "arg_attrs")
    results = listed(signature.results if signature else [], "res_attrs")
    noalias = frozenset(number for number, words in enumerate(parameters) if "noalias" in words)
    return Promises(tuple(parameters), results[0] if results else _NO_WORDS, noalias)


@memo(1024)
def _words(text: str) -> Words:
    return frozenset(_SYNONYMS.get(word, word) for word in _WORD.findall(text))


def dereferenceable(op: Operation, parameter: int) -> int:
    """The bytes that a function or a call says a parameter points to at least."""
    stated = op.signature.parameters[parameter : parameter + 1] if op.signature else []
    found = _DEREFERENCEABLE.search(stated[0].attributes) if stated else None
    return int(found[1]) if found else 0


class FunctionEffects(NamedTuple):
    """Effects are `none`, `read`, `write` or `readwrite`."""

    on_arguments: str
    on_other_memory: str
    allocation_kinds: Words
    size_parameters: tuple[int, ...]


def function_effects(header: Operation, context: Context) -> FunctionEffects:
    text = header.attribute("function_attributes") or header.attribute("memory_effects") or ""
    return _function_effects(expanded(text, context))


@memo(1024)
def _function_effects(text: str) -> FunctionEffects:
    words = set(re.sub(r'"[^"]*"', "", text).replace("{", " ").replace("}", " ").split())
    default = next((_OLD_EFFECTS[word] for word in _OLD_EFFECTS if word in words), "readwrite")
    places = {"argmem": default, "other": default}
    if words & {"argmemonly", "inaccessiblemem_or_argmemonly", "inaccessiblememonly"}:
        places["other"] = "none"
    if stated := _MEMORY.search(text):
        parts = [
            re.split(r"\s*[:=]\s*", part.strip().lower())
            for part in (stated[1] or stated[2] or "").split(",")
        ]
        default = next((part[0] for part in parts if len(part) == 1), "none")
        places = {"argmem": default, "other": default} | {part[0]: part[-1] for part in parts}
    kinds, size = _ALLOCATION_KIND.search(text), _ALLOCATION_SIZE.search(text)
    return FunctionEffects(
        places["argmem"],
        places["other"],
        frozenset(kinds[1].split(",")) if kinds else _NO_WORDS,
        tuple(int(number) for number in size.groups() if number) if size else (),
    )


def is_replaceable(symbol: Operation) -> bool:
    """Whether the linker may put another definition in its place."""
    linkage = symbol.attribute("linkage")
    return not _REPLACEABLE.isdisjoint(_words(linkage) if linkage else symbol.form.words)


def is_constant(symbol: Operation) -> bool:
    return "constant" in symbol.form.words or symbol.attribute("constant") is not None


def is_tail_call(call: Operation) -> bool:
    kind = call.attribute("TailCallKind")
    return not {"tail", "musttail"}.isdisjoint(_words(kind) if kind else call.form.words)


def is_volatile(op: Operation) -> bool:
    return "volatile" in op.form.words or "volatile_" in op.form.attributes


def defined_type(symbol: Operation) -> str | None:
    """The type of a global that is defined here for good, and so has that size."""
    defined = symbol.operand("initializer") or symbol.attribute("value") or symbol.regions
    if not defined or is_replaceable(symbol) or "appending" in symbol.form.words:
        return None
    return symbol.attribute("global_type")


def string_size(symbol: Operation) -> int | None:
    """The bytes of the C string in a constant global, with its terminator."""
    initializer = symbol.operand("initializer")
    found = _C_STRING.match(
        initializer.value.name if initializer else symbol.attribute("value") or ""
    )
    if found is None or not is_constant(symbol):
        return None
    return len(re.sub(r"\\\\|\\..", ".", found[1]).encode(errors="replace")) + 1
