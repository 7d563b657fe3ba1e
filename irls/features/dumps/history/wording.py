"""Says in a few words what a pass did to an operation."""

from __future__ import annotations

import re
from collections import Counter

from irls.features.dumps.history.changes import Change
from irls.features.dumps.matching.nodes import Kind, Node, Operand

_LONGEST_TEXT = 200
_MOST_NAMED = 2
_MOST_WORDS = 4
_PLAIN_WORD = re.compile(r"[^\W\d]\w*(?:\(\w+\))?")


def destination(change: Change, old: int, new: int) -> str:
    block = change.new[change.new[new].parent]
    if change.pairing.old.partners[change.old[old].parent] == change.new[new].parent:
        return "within its block"
    if block.parent > 0:
        return f"into `{change.new[block.parent].title}`"
    return f"to `{block.title}`" if block.values else "to the function's first block"


def difference(change: Change, one: Node, other: Node) -> str:
    def title(nodes: list[Node], operand: Operand) -> str:
        return nodes[operand].title if isinstance(operand, int) else short(operand)

    if one.type and other.type and one.type != other.type:
        return f"from `{short(one.type)}` to `{short(other.type)}`"
    if len(one.operands) != len(other.operands):
        return "" if one.kind is Kind.PHI else f"to have {_operands(len(other.operands))}"
    if operands := list(dict.fromkeys(change.edits.changed_operands(one, other))):
        if Counter(_kept(change, a) for a, _ in operands) == Counter(b for _, b in operands):
            return "in the order of its operands"
        is_swapped = False
        if len(operands) == 2:
            for (stays, gained), (lost, arrived) in (operands, operands[::-1]):
                if _kept(change, stays) == arrived:
                    operands, is_swapped = [(lost, gained)], True
        titles = [(title(change.old, a), title(change.new, b)) for a, b in operands]
        uses = [f"another `{b}`" if a == b else f"`{b}` for `{a}`" for a, b in titles]
        if is_swapped:
            return f"in the order of its operands, and to use {uses[0]}"
        return f"to use {' and '.join(uses)}" if len(uses) <= _MOST_NAMED else "in its operands"
    before, after = (_words(node) for node in (one, other))
    verbs = {"gain": after - before, "lose": before - after}
    if not all(
        len(words) <= _MOST_WORDS and all(map(_PLAIN_WORD.fullmatch, words))
        for words in verbs.values()
    ):
        return ""
    if len(verbs["gain"]) == len(verbs["lose"]) == 1:
        return f"from `{verbs['lose'].pop()}` to `{verbs['gain'].pop()}`"
    parts = [f"{verb} `{' '.join(sorted(words))}`" for verb, words in verbs.items() if words]
    return f"to {' and '.join(parts)}" if parts else ""


def _kept(change: Change, operand: Operand) -> Operand:
    return change.pairing.old.partners[operand] if isinstance(operand, int) else operand


def _operands(count: int) -> str:
    return "one operand" if count == 1 else f"{count} operands"


def _words(node: Node) -> set[str]:
    return set(node.content.replace(",", " ").split())


def text_of(node: Node) -> str:
    is_own = node.statement is not None and node.slot < 0
    return short(node.statement.text) if node.statement and is_own else node.title


def short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
