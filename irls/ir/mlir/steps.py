"""The programs that formats are compiled to, and the ways to join them."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import Any

from irls.syntax.mlir.lexer import WORD

_LITERAL = re.compile(rf"{WORD}|->|::|[<>=]=|\S")


class Step(Enum):
    LITERAL = auto()
    TOKEN = auto()
    """Any one token or group that holds no name and no region."""
    ANYTHING = auto()
    BRACKET = auto()
    WORD = auto()
    ATTRIBUTE = auto()
    """One attribute or type, without the `: type` that may follow it."""
    NAME_OF_CLAUSE = auto()
    """A word that is no type, and does not lead to one."""
    GROUP = auto()
    """A group with one of the given openers, that holds no name and no region."""
    OPERAND = auto()
    ARGUMENT = auto()
    MENTION = auto()
    """A name that repeats an operand's, and is no operand. It is a type of the group, if given."""
    TYPE = auto()
    TYPES = auto()
    """Takes nothing. The types of a group are listed here, even if there are none."""
    DICTIONARY = auto()
    PROPERTIES = auto()
    REGION = auto()
    SUCCESSOR = auto()
    PARAMETERS = auto()
    """A masked `<...>`, which stands for the steps up to the one given."""
    NO_KEYWORD = auto()
    """Takes nothing, and fails at one of the given keywords."""
    NO_MISSPELLING = auto()
    """Takes nothing, and fails at a near miss of one of the given keywords."""
    FORK = auto()
    """Tries two steps, the first first."""
    JUMP = auto()
    BEGIN = auto()
    CAPTURE = auto()
    DONE = auto()


class Typing(Enum):
    """Where the type of a region's argument comes from."""

    INDEX = auto()
    """From the operand that it is bound to, or else it is `index`."""
    ANNOTATION = auto()
    UNKNOWN = auto()


Instruction = tuple[Step, Any]
"""Targets are relative, so that sequences can be joined."""
Code = list[Instruction]


def optional(code: Code) -> Code:
    return [(Step.FORK, (1, len(code) + 1)), *code]


def either(first: Code, second: Code) -> Code:
    return [(Step.FORK, (1, len(first) + 2)), *first, (Step.JUMP, len(second) + 1), *second]


def repeated(code: Code, eager: bool = True) -> Code:
    order = (1, len(code) + 2) if eager else (len(code) + 2, 1)
    return [(Step.FORK, order), *code, (Step.JUMP, -len(code) - 1)]


def literal(text: str) -> Code:
    return [(Step.LITERAL, token) for token in _LITERAL.findall(text)]


def listed(code: Code) -> Code:
    return [*code, *repeated([*literal(","), *code])]


def captured(code: Code, what: tuple[str, Any]) -> Code:
    return [(Step.BEGIN, None), *code, (Step.CAPTURE, what)]


def counted(one: Code, mark: str, required: bool) -> Code:
    """`mark` is the last character of a group's name, which may be `*` or `?`."""
    code = listed(one) if mark == "*" else one
    return optional(code) if mark in "*?" and not required else code


def attribute() -> Code:
    """Its type is taken only where the colon is not the operation's own."""
    one: Code = [(Step.ATTRIBUTE, None)]
    flags = repeated([*literal("|"), (Step.WORD, None)])
    return [*one, *flags, *either([], [*literal(":"), (Step.TYPE, "")])]


def clauses() -> Code:
    """Attributes in any spelling that names them: `<a = 1>`, `a = 1`, `a(1)`, `a<b>` and `a`."""
    value = either([*literal("="), *attribute()], optional([(Step.GROUP, "([<")]))
    clause = either([(Step.GROUP, "<")], [(Step.NAME_OF_CLAUSE, None), *value])
    return repeated([*optional(literal(",")), *captured(clause, ("clause", None))], eager=False)
