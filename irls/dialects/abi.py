"""How a function or a call says that arguments are passed: its convention and ABI attributes."""

from __future__ import annotations

from irls.ir.attributes import Dictionary
from irls.ir.graph import Operation
from irls.ir.terms import Aliases, Term
from irls.ir.types import Named
from irls.ir.verify.llvm.releases import word_set
from irls.text.memos import memo

IN_MEMORY = ("sret", "byval", "byref", "inalloca", "preallocated")
"""Each holds the type of what the pointer points to."""
EXTENSIONS = ("signext", "zeroext")
_IN_REGISTERS = ("inreg", "nest", "swiftself", "swiftasync", "swifterror")
_NUMBERED = {"0": "ccc", "8": "fastcc", "9": "coldcc", "10": "ghccc"}
# On its own target, each of these is the C convention.
_DEFAULTS = frozenset({"arm_aapcscc", "arm_aapcs_vfpcc", "arm_apcscc", "x86_64_sysvcc", "win64cc"})


def has_llvm_abi(op: Operation) -> bool:
    return op.is_llvm or op.name.startswith("llvm.")


def convention(op: Operation) -> str:
    """Its keyword, or `cc N`."""
    if "CConv" in op.form.attributes and (stated := op.attribute("CConv")) and stated.word:
        return stated.word
    word = _convention_among(op.form.words)
    number = word[2:]
    if word == "cc":
        nodes = op.form.nodes
        slots = [nodes[n + 1].slot for n, node in enumerate(nodes[:-1]) if node.text == "cc"]
        number = op.statement.slots[slots[0]] if slots else ""
    return _NUMBERED.get(number, f"cc {number}") if number.isdecimal() else word


@memo(4096)
def _convention_among(words: frozenset[str]) -> str:
    known = word_set("convention")
    found = (
        word
        for word in words
        if word in known or word.endswith("cc") or word.rstrip("_0123456789") == "cc"
    )
    return min(found, default="ccc")


def conventions_differ(one: str, other: str) -> bool:
    """Certainly, and on every target."""
    if one == other or ("ccc" in (one, other) and _DEFAULTS & {one, other}):
        return False
    unnumbered = [word for word in (one, other) if not word.startswith("cc ")]
    return len(unnumbered) != 1 or unnumbered[0] in _NUMBERED.values()


@memo(4096)
def passing(attributes: Dictionary) -> dict[str, Term]:
    """Those of a parameter's attributes that decide how it is passed, by LLVM IR's names."""
    entries = ((name.removeprefix("llvm."), value) for name, value in attributes.entries)
    words = (*IN_MEMORY, *EXTENSIONS, *_IN_REGISTERS)
    return {name: value for name, value in entries if name in words}


def may_be_ignored(call: Operation, arguments: range) -> bool:
    """Swift passes a context and an error slot also to functions that take neither."""
    stated = call.parameter_attributes()[arguments.start : arguments.stop]
    return len(stated) == len(arguments) and all(
        passing(one).keys() & {"swiftself", "swifterror"} for one in stated
    )


def unnamed(type_: Term, op: Operation, aliases: Aliases) -> Term:
    """What a named struct of LLVM IR stands for."""
    text = aliases(type_.name) if isinstance(type_, Named) else None
    return type_ if text is None else op.form.read(text, aliases)
