"""Holds a use of a global to the address space that the global is in."""

from __future__ import annotations

from irls.ir.attributes import Applied
from irls.ir.graph import Operation
from irls.ir.llvm.terms import read
from irls.ir.types import Pointer
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.instructions.written import mismatch, quoted
from irls.syntax.names import canonical
from irls.syntax.statement import Fragment


def check_symbol(name: str, written: Fragment, slots: list[str], around: Surroundings) -> None:
    spelling = written.fill(slots)
    type_, symbol = read(spelling), around.symbol(canonical(name))
    space = _space_of(symbol.op) if symbol else None
    if space is not None and isinstance(type_, Pointer) and type_.space != space:
        if isinstance(type_.space, str):
            return
        right = f"ptr addrspace({space})" if space else "ptr"
        message = f"`{name}` has type `{right}`, but is written here as {quoted(spelling)}"
        only = right if spelling.startswith("ptr") else None
        raise mismatch(message, written, only, canonical(name))


def _space_of(op: Operation) -> int | None:
    """A function that states none is in the space that the data layout gives to code."""
    if op.form.error is not None:
        return None
    if op.name == "ll.global":
        stated = op.attribute("addr_space")
        if stated is None:
            return 0
        return stated.arguments.members[0].integer if isinstance(stated, Applied) else None
    nodes = op.form.nodes
    named = next((i for i, node in enumerate(nodes) if node.slot == op.form.symbol), len(nodes))
    for word, group in zip(nodes[named:], nodes[named + 1 :], strict=False):
        if word.text in ("prefix", "prologue", "personality"):
            break
        if word.text == "addrspace" and len(group.children) == 1:
            return read(op.statement.text_of(group.children[0])).integer
    return None
