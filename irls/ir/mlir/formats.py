"""Compiles an ODS assembly format into a program for `matching` to run.

Formats may also use these directives, which say what upstream says in C++:

    arg             a name that a region's argument is defined by
    list(...)       what is inside, any number of times, with commas between
    result-types    the results' types, with or without parentheses
    alias-dict      an alias of a dictionary of attributes, which becomes the attribute `trait`
    words           any number of keywords
    any             any tokens, whose names are read by the general rules
"""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from irls.ir.models.operation import OpModel
from irls.syntax.masking import ALIAS
from irls.syntax.mlir.lexer import WORD

_TOKEN = re.compile(r"`[^`]*`|\$?\w[\w-]*|\"(?:[^\"\\]|\\.)*\"|\S")
_LITERAL = re.compile(rf"{WORD}|->|::|[<>=]=|\S")


class Step(Enum):
    LITERAL = auto()
    TOKEN = auto()
    """Any one token or group that holds no name and no region."""
    ANYTHING = auto()
    BRACKET = auto()
    WORD = auto()
    OPERAND = auto()
    ARGUMENT = auto()
    TYPE = auto()
    DICTIONARY = auto()
    PROPERTIES = auto()
    REGION = auto()
    SUCCESSOR = auto()
    PARAMETERS = auto()
    """A masked `<...>`, which stands for the steps up to the one given."""
    FORK = auto()
    """Tries two steps, the first first."""
    JUMP = auto()
    BEGIN = auto()
    CAPTURE = auto()
    DONE = auto()


Instruction = tuple[Step, Any]
"""Targets are relative, so that sequences can be joined."""
Code = list[Instruction]


class FormatError(ValueError):
    pass


def group_name(marked: str) -> str:
    return marked.rstrip("*?")


@lru_cache(4096)
def compile_format(text: str, model: OpModel) -> Code:
    compiler = _Compiler(text, model)
    return [*compiler.sequence(until=("",)), (Step.DONE, None)]


def _optional(code: Code) -> Code:
    return [(Step.FORK, (1, len(code) + 1)), *code]


def _either(first: Code, second: Code) -> Code:
    return [(Step.FORK, (1, len(first) + 2)), *first, (Step.JUMP, len(second) + 1), *second]


def _repeated(code: Code, eager: bool = True) -> Code:
    order = (1, len(code) + 2) if eager else (len(code) + 2, 1)
    return [(Step.FORK, order), *code, (Step.JUMP, -len(code) - 1)]


def _literal(text: str) -> Code:
    return [(Step.LITERAL, token) for token in _LITERAL.findall(text)]


def _listed(code: Code) -> Code:
    return [*code, *_repeated([*_literal(","), *code])]


def _captured(code: Code, what: tuple[str, Any]) -> Code:
    return [(Step.BEGIN, None), *code, (Step.CAPTURE, what)]


def _type_list(name: str) -> Code:
    one: Code = [(Step.TYPE, name)]
    # Calls write attributes after their arguments' types.
    member: Code = [*one, *_optional([(Step.DICTIONARY, False)])]
    return _either([*_literal("("), *_optional(_listed(member)), *_literal(")")], _listed(one))


class _Compiler:
    def __init__(self, text: str, model: OpModel) -> None:
        self._tokens = [*_TOKEN.findall(text), ""]
        self._next = 0
        self._operands = {group_name(name): name[-1] for name in model.operands}
        self._results = {group_name(name): name[-1] for name in model.results}
        self._regions = {group_name(name): name[-1] for name in model.regions}
        self._successors = {group_name(name): name[-1] for name in model.successors}

    def _take(self, expected: str | None = None) -> str:
        token = self._tokens[self._next]
        if not token or (expected is not None and token != expected):
            raise FormatError(f"expected `{expected or 'more'}`, not `{token}`")
        self._next += 1
        return token

    def _skip(self, token: str) -> bool:
        found = self._tokens[self._next] == token
        self._next += found
        return found

    def sequence(self, until: tuple[str, ...], leads_group: bool = False) -> Code:
        code: Code = []
        angles: list[int] = []
        while self._tokens[self._next] not in until:
            token = self._take()
            if token == "`<`":
                angles.append(len(code))
            code += self._element(token, required=leads_group and not code)
            if token == "`>`" and angles:
                start = angles.pop()
                code[start:] = _either([(Step.PARAMETERS, None)], code[start:])
        return code

    def _element(self, token: str, required: bool) -> Code:
        if token[0] == "`":
            return _literal(token[1:-1].replace("\\n", ""))
        if token[0] == "$":
            return self._variable(token[1:], anchor=self._skip("^"), required=required)
        if token == "(":
            return self._optional_group()
        code = self._directive(token, required)
        self._skip("^")
        return code

    def _optional_group(self) -> Code:
        present = self.sequence(until=(")",), leads_group=True)
        self._take(")")
        absent: Code = []
        if self._skip(":"):
            self._take("(")
            absent = self.sequence(until=(")",))
            self._take(")")
        self._take("?")
        # An attribute fits any token, so it is taken only where nothing else explains that.
        leads_with_attribute = present[1:2] == [(Step.TOKEN, None)]
        return _either(absent, present) if leads_with_attribute else _either(present, absent)

    def _variable(self, name: str, anchor: bool, required: bool) -> Code:
        for step, marks in (
            (Step.OPERAND, self._operands),
            (Step.REGION, self._regions),
            (Step.SUCCESSOR, self._successors),
        ):
            if name in marks:
                return _counted([(step, name)], marks[name], anchor or required)
        token: Code = [(Step.TOKEN, None)]
        more = _repeated(token, eager=False)
        # An anchor that a keyword leads may be a unit attribute, which prints nothing.
        code = more if anchor and not required else [*token, *more]
        return _captured(code, ("attribute", name))

    def _directive(self, name: str, required: bool) -> Code:
        dictionary: Code = [(Step.DICTIONARY, True)]
        simple: dict[str, Code] = {
            "attr-dict": _optional(dictionary),
            "attr-dict-with-keyword": _optional([*_literal("attributes"), *dictionary]),
            "prop-dict": _optional([(Step.PROPERTIES, None)]),
            "operands": _counted([(Step.OPERAND, None)], "*", required),
            "regions": _counted([(Step.REGION, None)], "*", required),
            "successors": _counted([(Step.SUCCESSOR, None)], "*", required),
            "alias-dict": _captured([(Step.LITERAL, ALIAS)], ("attribute", "trait")),
            "words": _repeated([(Step.WORD, None)]),
            "arg": [(Step.ARGUMENT, None)],
            "result-types": _type_list("results"),
            "any": _captured(_repeated([(Step.ANYTHING, None)], eager=False), ("custom", ())),
        }
        if name in simple:
            return simple[name]
        if name == "custom":
            return self._custom()
        if name == "type":
            (subject,) = self._subjects()[:1] or ("results",)
            mark = self._operands.get(subject) or self._results.get(subject, "*")
            return _counted([(Step.TYPE, subject)], mark, required)
        if name == "functional-type":
            inputs, outputs = [*self._subjects(), "operands", "results"][:2]
            return [*_type_list(inputs), *_literal("->"), *_type_list(outputs)]
        self._take("(")
        if name == "oilist":
            code = self.sequence(until=("|", ")"))
            while self._skip("|"):
                code = _either(code, self.sequence(until=("|", ")")))
            code = _repeated(code)
        elif name in ("list", "qualified"):
            code = self.sequence(until=(")",), leads_group=required or name == "list")
            code = _optional(_listed(code)) if name == "list" else code
        else:
            raise FormatError(f"unknown directive `{name}`")
        self._take(")")
        return code

    def _subjects(self) -> list[str]:
        return [name for name, _ in self._arguments()]

    def _arguments(self) -> list[tuple[str, bool]]:
        """A directive's variables, each with whether `type` or `ref` wraps it."""
        self._take("(")
        found, depth = [], 1
        while depth:
            token = self._take()
            depth += (token == "(") - (token == ")")
            if token[0] == "$" or token in ("operands", "results"):
                found.append((token.lstrip("$"), depth > 1))
        return found

    def _custom(self) -> Code:
        self._take("<")
        while self._take() != ">":
            pass
        names = tuple(name for name, wrapped in self._arguments() if not wrapped)
        one: Code = [(Step.ANYTHING, None)]
        # Most directives print one token or one bracketed list, so that is tried first.
        # A few open a bracket that the next directive closes.
        some = _repeated(_either(one, [(Step.BRACKET, None)]), eager=False)
        return _captured(_either(one, some), ("custom", names))


def _counted(one: Code, mark: str, required: bool) -> Code:
    code = _listed(one) if mark == "*" else one
    return _optional(code) if mark in "*?" and not required else code
