"""Runs a compiled format over an operation's tokens. No step is tried twice at one token."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from irls.ir.mlir.steps import Code, Instruction, Step, Typing
from irls.ir.verify.spelling import near_misses
from irls.syntax import masking
from irls.syntax.masking import REGION_START, VALUE
from irls.syntax.mlir.lexer import SCALAR_TYPE
from irls.syntax.pieces import OPENER_OF
from irls.syntax.templates import Node, walk

Range = tuple[int, int]
Expectations = defaultdict[int, list[Instruction]]
"""The steps that failed at each token. The last token with any is as far as the format fits."""

CONNECTIVES = ("to", "into", "from")
"""The words that stand between two types."""
STAND_INS = AN_OPERAND, A_TYPE, AN_ATTRIBUTE = VALUE, "!type", masking.STRING
NOWHERE = (-1, -1)
"""The range of a token that an edit has put in."""

_CLOSER_OF = {opener: closer for closer, opener in OPENER_OF.items()}
_TYPE_WORDS = frozenset(("tensor", "memref", "vector", "complex", "tuple"))
_ATTRIBUTE_STARTS = frozenset(
    (*"([{<", masking.ALIAS, masking.NUMBER, masking.STRING, masking.PARAMETERS, masking.ATTRIBUTES)
)
_TAKES_NOTHING = (Step.BEGIN, Step.CAPTURE, Step.TYPES)
_RECORDED = frozenset((*_TAKES_NOTHING, Step.OPERAND, Step.ARGUMENT, Step.MENTION, Step.TYPE))


@dataclass
class Match:
    operands: dict[int, str | None] = field(default_factory=dict)
    """Roles by slot. None leaves the role to the order of the model's operands."""
    arguments: dict[int, Typing] = field(default_factory=dict)
    mentions: set[int] = field(default_factory=set)
    types: dict[str, list[Range]] = field(default_factory=lambda: defaultdict(list))
    listed: set[str] = field(default_factory=set)
    """The groups whose types all have a place in the text."""
    attributes: dict[str, Range] = field(default_factory=dict)
    customs: list[tuple[tuple[str, ...], Range]] = field(default_factory=list)
    clauses: list[Range] = field(default_factory=list)
    """Attributes that the format has no place for, as indices of tokens."""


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

    def edited(self, first: int, stop: int, inserted: tuple[str, ...]) -> Tokens:
        """With other tokens in a place. Only a literal takes one that is not of `STAND_INS`."""
        growth = len(inserted) - (stop - first)
        shifted = [end + growth if end > first else end for end in self.after]
        ends = [end if text in STAND_INS else -1 for end, text in enumerate(inserted, first + 1)]
        nodes = [Node(text, *NOWHERE) for text in inserted]
        other = Tokens([], self._shape)
        other.nodes = [*self.nodes[:first], *nodes, *self.nodes[stop:]]
        other.after = [*shifted[:first], *ends, *shifted[stop:]]
        other.texts = [*(node.text for node in other.nodes), "", ""]
        return other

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
        return self._word_end(index)

    def attribute_end(self, index: int) -> int:
        """Likewise. An attribute may be a type."""
        texts = self.texts
        if texts[index] == masking.SYMBOL:
            while texts[index + 1 : index + 3] == ["::", masking.SYMBOL]:
                index += 2
            return index + 1
        if texts[index : index + 2] == ["-", masking.NUMBER]:
            return index + 2
        if texts[index : index + 2] == ["distinct", "["]:
            end = self.after[index + 1]
            return self.after[end] if texts[end] == "<" else end
        if texts[index][0] in '#_"':
            return self._word_end(index)
        end = self.type_end(index)
        return self.after[index] if end < 0 and texts[index] in _ATTRIBUTE_STARTS else end

    def _word_end(self, index: int) -> int:
        following = self.texts[index + 1]
        if following == "<":
            # After a space, `<alignment = 4>` is the operation's.
            is_apart = self.nodes[index].end < self.nodes[index + 1].start
            if is_apart and (self.texts[index + 2] == "{" or self.texts[index + 3] == "="):
                return index + 1
        return self.after[index + 1] if following in ("<", masking.PARAMETERS) else index + 1

    def is_bare_word(self, index: int) -> bool:
        """A word that is not, and does not start, a builtin type."""
        text = self.texts[index]
        if text in _TYPE_WORDS:
            return self.texts[index + 1] not in ("<", masking.PARAMETERS)
        return text[:1].isalpha() and not SCALAR_TYPE.match(text)


def without_locations(nodes: list[Node]) -> list[Node]:
    kept: list[Node] = []
    for node in nodes:
        is_location = node.text in (masking.LOCATION, "(") and kept and kept[-1].text == "loc"
        if is_location and all(inner.text != VALUE for inner in walk(node.children)):
            kept.pop()
        else:
            kept.append(node)
    return kept


def starts_like_an_operation(node: Node) -> bool:
    """Only a format tells whether `{ acme.wait }` is a dictionary or a region."""
    texts = [one.text for one in node.children[:2]] if node.text == "{" else []
    return bool(texts) and "." in texts[0] and texts[1:] not in (["="], [","])


def run(code: Code, tokens: Tokens, expected: Expectations | None = None) -> Match | None:
    """Fills `expected`, if that is given."""
    return _run(code, tokens, [(0, 0, None)], expected)


def resumes(code: Code, tokens: Tokens, index: int) -> bool:
    """Whether the tokens from `index` on fit some last part of the format."""
    return _run(code, tokens, [(start, index, None) for start in range(len(code))]) is not None


def _run(
    code: Code,
    tokens: Tokens,
    pending: list[tuple[int, int, Any]],
    expected: Expectations | None = None,
) -> Match | None:
    """Each of `pending` is a step, a token, and a linked list of what was matched before them."""
    texts, after, count = tokens.texts, tokens.after, len(tokens.nodes)
    tried: set[tuple[int, int]] = set()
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
            if step is Step.LITERAL:
                stop = index + 1 if texts[index] == argument else -1
            elif step in _TAKES_NOTHING:
                stop = index
            elif step is Step.DONE:
                if index == count:
                    return _collect(trail, tokens)
                stop = -1
            elif step is Step.BRACKET:
                stop = index + 1 if texts[index] in ("(", ")") else -1
            elif step is Step.NO_KEYWORD or step is Step.NO_MISSPELLING:
                stop = -1 if _is_refused(step, argument, index, tokens) else index
            elif index < count and after[index] > 0:
                stop = _advance(step, argument, index, tokens)
            else:
                stop = -1
            if stop < 0:
                if expected is not None:
                    expected[index].append(code[counter + (step is Step.NO_KEYWORD)])
                break
            if step in _RECORDED:
                trail = (step, argument, index, stop, trail)
            counter, index = counter + 1, stop
    return None


def _is_refused(step: Step, keywords: set[str], index: int, tokens: Tokens) -> bool:
    word = tokens.texts[index]
    if step is Step.NO_KEYWORD:
        return word in keywords and tokens.is_bare_word(index)
    # Short words are too often near one another by chance.
    if len(word) < 3 or word in keywords or not tokens.is_bare_word(index):
        return False
    return any(len(keyword) > 3 for keyword in near_misses(word, keywords))


def _advance(step: Step, argument: Any, index: int, tokens: Tokens) -> int:
    text, stop = tokens.texts[index], tokens.after[index]
    if step is Step.TYPE:
        return tokens.type_end(index)
    if step is Step.ATTRIBUTE:
        return tokens.attribute_end(index) if tokens.is_plain(index) else -1
    if step is Step.OPERAND or step is Step.ARGUMENT or step is Step.MENTION:
        fits = text == VALUE
    elif step is Step.TOKEN:
        fits = tokens.is_plain(index)
    elif step is Step.WORD:
        fits = text[0].isalpha()
    elif step is Step.NAME_OF_CLAUSE:
        fits = tokens.is_bare_word(index) and text not in CONNECTIVES and "." not in text
    elif step is Step.GROUP:
        opener = "<" if text == masking.PARAMETERS else text
        fits = opener in argument and tokens.is_plain(index)
    elif step is Step.DICTIONARY:
        fits = text in ("{", masking.ATTRIBUTES)
    elif step is Step.REGION:
        fits = text == REGION_START or (text == "{" and stop == index + 2)
        fits = fits or starts_like_an_operation(tokens.nodes[index])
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
            match.arguments[tokens.nodes[first].slot] = argument
        elif step is Step.MENTION:
            match.mentions.add(tokens.nodes[first].slot)
            if argument is not None:
                match.types[argument].append(tokens.range(first, stop))
        elif step is Step.TYPE:
            match.types[argument].append(tokens.range(first, stop))
        elif step is Step.TYPES:
            match.listed.add(argument)
        elif step is Step.BEGIN:
            begun = first
        elif argument[0] == "attribute":
            match.attributes[argument[1]] = tokens.range(begun, first)
        elif argument[0] == "clause":
            match.clauses.append((begun, first))
        else:
            match.customs.append((argument[1], tokens.range(begun, first)))
    return match
