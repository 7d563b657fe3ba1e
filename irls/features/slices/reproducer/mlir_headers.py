"""Rewrites the headers of MLIR functions: with other results, or as declarations."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from irls.features.slices.reproducer.excerpt import spelled
from irls.features.slices.reproducer.mlir_slots import is_llvm_type
from irls.ir.graph import Operation
from irls.ir.mlir.terms import spelled_members
from irls.ir.types import Type
from irls.syntax.masking import ATTRIBUTES, LOCATION, REGION_START, SYMBOL
from irls.syntax.statement import Statement
from irls.syntax.templates import Node, split_list


class FunctionSyntax(NamedTuple):
    returns: str
    jump: str = "cf.br"
    poison: str = "ub.poison"


FUNC = FunctionSyntax("return")
LLVM = FunctionSyntax("llvm.return", "llvm.br", "llvm.mlir.poison")
# The functions that are written like `func.func`, and may return any value.
_SYNTAXES = {
    "func.func": FUNC,
    "builtin.func": FUNC,
    "func": FUNC,
    "llvm.func": LLVM,
    "gpu.func": FunctionSyntax("gpu.return"),
    "ml_program.func": FunctionSyntax("ml_program.return"),
    "transform.named_sequence": FunctionSyntax("transform.yield"),
    "tt.func": FunctionSyntax("tt.return"),
    "util.func": FunctionSyntax("util.return"),
}
_AFTER_THE_HEADER = (REGION_START, "loc", LOCATION)
_DICTIONARIES = ("{", ATTRIBUTES)
# A kernel, or a function with `sret`, must return nothing.
_ABOUT_THE_RESULT = frozenset(
    ("kernel", "gpu.kernel", "nvvm.kernel", "rocdl.kernel", "llvm.sret", "llvm.returned")
)


def syntax_of(function: Operation | None, types: Sequence[Type]) -> FunctionSyntax | None:
    """How to write a function like this one that returns these types. None if that is not known."""
    if function is None:
        return FUNC
    syntax = _SYNTAXES.get(function.name)
    if syntax is LLVM and (len(types) > 1 or not all(map(is_llvm_type, types))):
        return FUNC
    return syntax if syntax in (FUNC, LLVM) or not function.form.generic else None


def is_written_afresh(function: Operation | None, syntax: FunctionSyntax) -> bool:
    """Such a header names the entry block's arguments, so that the block must lose its label."""
    return function is None or function.form.generic or _SYNTAXES[function.name] is not syntax


def header(function: Operation | None, syntax: FunctionSyntax, name: str, types: list[str]) -> str:
    """It is public, since nothing calls it."""
    listed = ", ".join(types)
    bare = len(types) == 1 and not listed.startswith("(")
    results = "" if not types else f" -> {listed}" if bare else f" -> ({listed})"
    if function is None or is_written_afresh(function, syntax):
        arguments = function.regions[0].blocks[0].arguments if function else []
        parameters = ", ".join(f"{value.name}: {value.spelling}" for value in arguments)
        if syntax is not LLVM:
            return f"func.func {name}({parameters}){results} {{"
        return f"llvm.func {name}({parameters}){results}{_personality(function)} {{"
    statement, (before, group, after) = function.statement, _parts(function)
    if after and after[0].text == "->":
        signature = function.form.signature
        last = signature.results[-1].type if signature and signature.results else None
        after = [node for node in after[2:] if last is None or node.start >= last.end]
    words = [_without_promises(statement, node) for node in after]
    if "{}" in words:
        words = [word for word in words if word not in ("attributes", "{}")]
    parameters = _without_promises(statement, group)
    start = f"{statement.text_of(before[0])} {name}{parameters}{results}"
    return " ".join(filter(None, [start, *words, "{"]))


def _personality(function: Operation | None) -> str:
    """The one attribute that a body may not verify without."""
    if function is None or (found := function.form.attributes.get("personality")) is None:
        return ""
    return f" attributes {{personality = {function.statement.text_of(found)}}}"


def _without_promises(statement: Statement, node: Node) -> str:
    """The text of a token or a group, less what says that the function returns something else."""
    text = statement.text_of(node)
    if not any(promise in text for promise in _ABOUT_THE_RESULT):
        return text
    if node.text in _DICTIONARIES:
        entries = spelled_members(text[1:-1])
        kept = [one for one in entries if one.partition("=")[0].strip() not in _ABOUT_THE_RESULT]
        return "{" + ", ".join(kept) + "}"
    if node.text == "(":
        members = (one for one in split_list(node.children) if one)
        return "(" + ", ".join(_parameter(statement, one) for one in members) + ")"
    return "" if node.text in _ABOUT_THE_RESULT else text


def _parameter(statement: Statement, nodes: list[Node]) -> str:
    kept = (_without_promises(statement, node) for node in nodes if node.text in _DICTIONARIES)
    plain = spelled(statement, takewhile(lambda node: node.text not in _DICTIONARIES, nodes))
    return " ".join([plain, *(attributes for attributes in kept if attributes != "{}")])


def declaration(function: Operation) -> str | None:
    """None for a kind of function that must have a body, or whose rules are not known."""
    syntax = _SYNTAXES.get(function.name)
    if syntax not in (FUNC, LLVM) or function.form.generic:
        return None
    statement, (before, parameters, after) = function.statement, _parts(function)
    words = ["private"] if syntax is FUNC else [n.text for n in before if n.text.endswith("cc")]
    rest = spelled(statement, [before[-1], parameters, *after])
    return " ".join([statement.text_of(before[0]), *words, rest])


def _parts(function: Operation) -> tuple[list[Node], Node, list[Node]]:
    """The tokens up to the name, the parameters, and the tokens from there to the body."""
    nodes = [node for node in function.form.nodes if node.text not in _AFTER_THE_HEADER]
    name = next(index for index, node in enumerate(nodes) if node.text == SYMBOL)
    return nodes[: name + 1], nodes[name + 1], nodes[name + 2 :]
