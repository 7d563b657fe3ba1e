"""Judges the sequence of operations in a `!DIExpression`."""

from __future__ import annotations

from collections.abc import Sequence

from irls.ir.terms import Term
from irls.ir.verify.llvm.instructions.written import counted
from irls.ir.verify.llvm.releases import word_set

_OPERANDS = {
    **dict.fromkeys(("LLVM_fragment", "LLVM_convert", "bregx"), 2),
    **dict.fromkeys(("LLVM_extract_bits_sext", "LLVM_extract_bits_zext"), 2),
    **dict.fromkeys(("constu", "consts", "deref_size", "plus_uconst", "regx"), 1),
    **dict.fromkeys(("LLVM_tag_offset", "LLVM_entry_value", "LLVM_arg"), 1),
}


def expression_fault(elements: Sequence[Term]) -> str | None:
    index = 0
    while index < len(elements):
        word = elements[index].word or ""
        name = word.removeprefix("DW_OP_")
        if elements[index].integer in (0, 1, 2):
            return f"no operation has the number {elements[index].integer}"
        if name not in word_set("DW_OP_") or name.startswith(("reg", "breg")):
            return None
        count = _OPERANDS.get(name, 0)
        index += 1 + count
        if index > len(elements):
            return f"`{word}` needs {counted(count, 'operand')}"
        following = elements[index].word if index < len(elements) else "DW_OP_LLVM_fragment"
        if name == "LLVM_fragment" and index < len(elements):
            return f"`{word}` must come last"
        if name == "stack_value" and following not in ("DW_OP_LLVM_fragment", None):
            return f"only a fragment may follow `{word}`"
        if name == "swap" and len(elements) == 1:
            return f"`{word}` needs two values"
        if name == "LLVM_entry_value":
            is_first = index == 2 or (index == 4 and elements[0].word == "DW_OP_LLVM_arg")
            if not is_first or elements[index - 1].integer != 1:
                return f"`{word}` must come first, and cover one operation"
    return None
