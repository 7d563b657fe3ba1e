"""Runs a compiled format over an operation's tokens. No step is tried twice at one token."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from irls.ir.mlir.formats import Code, Step
from irls.syntax import masking
from irls.syntax.masking import REGION_START, VALUE
from irls.syntax.pieces import OPENER_OF
from irls.syntax.templates import Node, walk

Range = tuple[int, int]

_CLOSER_OF = {opener: closer for closer, opener in OPENER_OF.items()}


@dataclass
class Match:
    operands: dict[int, str | None] = field(default_factory=dict)
    """Roles by slot. None leaves the role to the order of the model's operands."""
    arguments: set[int] = field(default_factory=set)
    types: dict[str, list[Range]] = field(default_factory=lambda: defaultdict(list))
    attributes: dict[str, Range] = field(default_factory=dict)
    customs: list[tuple[tuple[str, ...], Range]] = field(default_factory=list)


class Tokens:
    """Nodes with their groups opened, and without locations."""

    def __init__(self, nodes: list[Node], shape: str) -> None:
        self._shape = shape
        self.nodes: list[Node] = []
        self.after: list[int] = []
        self._add(nodes)
        self.texts = [*(node.text for node in self.nodes), "", ""]

    def _add(self, nodes: list[Node]) -> None:
        for node in without_locations(nodes):
            index = len(self.nodes)
            self.nodes.append(node)
            self.after.append(index + 1)
            if node.is_group:
                self._add(node.children)
                self.nodes.append(Node(_CLOSER_OF[node.text], node.end - 1, node.end))
                self.after.append(-1)
                self.after[index] = len(self.nodes)

    def range(self, first: int, stop: int) -> Range:
        if first == stop:
            return 0, 0
        return self.nodes[first].start, self.nodes[stop - 1].end

    def is_plain(self, index: int) -> bool:
        node = self.nodes[index]
        inside = self._shape[node.start : node.end]
        return VALUE not in inside and REGION_START not in inside

    def type_end(self, index: int) -> int:
        """The index after the type that starts here, or -1."""
        text = self.texts[index]
        while text == "(" and self.texts[self.after[index]] == "->":
            index = self.after[index] + 1
            text = self.texts[index]
            if text == "(":
                return self.after[index]
        if text in ("<", masking.ALIAS, masking.PARAMETERS):
            return self.after[index]
        if not (text[:1].isalpha() or text[:1] == "!"):
            return -1
        parameters = self.texts[index + 1] in ("<", masking.PARAMETERS)
        return self.after[index + 1] if parameters else index + 1


def without_locations(nodes: list[Node]) -> list[Node]:
    kept: list[Node] = []
    for node in nodes:
        is_location = node.text in (masking.LOCATION, "(") and kept and kept[-1].text == "loc"
        if is_location and all(inner.text != VALUE for inner in walk(node.children)):
            kept.pop()
        else:
            kept.append(node)
    return kept


def run(code: Code, tokens: Tokens) -> Match | None:
    texts, after, count = tokens.texts, tokens.after, len(tokens.nodes)
    tried: set[tuple[int, int]] = set()
    # A trail is a linked list of what was matched: (step, argument, first, stop, rest).
    pending: list[tuple[int, int, Any]] = [(0, 0, None)]
    while pending:
        counter, index, trail = pending.pop()
        while True:
            step, argument = code[counter]
            if step is Step.FORK:
                if (counter, index) in tried:
                    break
                tried.add((counter, index))
                pending.append((counter + argument[1], index, trail))
                counter += argument[0]
                continue
            if step is Step.JUMP:
                counter += argument
                continue
            if step is Step.DONE:
                if index == count:
                    return _collect(trail, tokens)
                break
            if step is Step.LITERAL:
                stop = index + 1 if texts[index] == argument else -1
            elif step is Step.BRACKET:
                stop = index + 1 if texts[index] in ("(", ")") else -1
            elif step is Step.BEGIN or step is Step.CAPTURE:
                stop = index
            else:
                stop = _advance(step, index, tokens) if index < count and after[index] > 0 else -1
            if stop < 0:
                break
            if step not in (Step.LITERAL, Step.TOKEN, Step.ANYTHING, Step.WORD):
                trail = (step, argument, index, stop, trail)
            counter, index = counter + 1, stop
    return None


def _advance(step: Step, index: int, tokens: Tokens) -> int:
    text, stop = tokens.texts[index], tokens.after[index]
    if step is Step.TYPE:
        return tokens.type_end(index)
    if step is Step.OPERAND or step is Step.ARGUMENT:
        fits = text == VALUE
    elif step is Step.TOKEN:
        fits = tokens.is_plain(index)
    elif step is Step.WORD:
        fits = text[0].isalpha()
    elif step is Step.DICTIONARY:
        fits = text in ("{", masking.ATTRIBUTES)
    elif step is Step.REGION:
        fits = text == REGION_START or (text == "{" and stop == index + 2)
    elif step is Step.PROPERTIES:
        fits = text == "<" and tokens.texts[index + 1] == "{"
    elif step is Step.SUCCESSOR:
        fits = text == masking.BLOCK
    elif step is Step.PARAMETERS:
        fits = text == masking.PARAMETERS
    else:
        fits = True
    return stop if fits else -1


def _collect(trail: Any, tokens: Tokens) -> Match:
    events = []
    while trail is not None:
        events.append(trail[:4])
        trail = trail[4]
    match = Match()
    begun = 0
    for step, argument, first, stop in reversed(events):
        if step is Step.OPERAND:
            match.operands[tokens.nodes[first].slot] = argument
        elif step is Step.ARGUMENT:
            match.arguments.add(tokens.nodes[first].slot)
        elif step is Step.TYPE:
            match.types[argument].append(tokens.range(first, stop))
        elif step is Step.BEGIN:
            begun = first
        elif step is Step.CAPTURE and argument[0] == "attribute":
            match.attributes[argument[1]] = tokens.range(begun, first)
        elif step is Step.CAPTURE:
            match.customs.append((argument[1], tokens.range(begun, first)))
    return match
