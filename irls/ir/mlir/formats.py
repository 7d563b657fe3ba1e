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
from functools import lru_cache, reduce
from typing import NamedTuple

from irls.ir.mlir import steps
from irls.ir.mlir.directives import PRIMITIVES, USUAL_WORDS, definition
from irls.ir.mlir.steps import (
    Code,
    Step,
    Typing,
    captured,
    counted,
    either,
    listed,
    literal,
    optional,
    repeated,
)
from irls.ir.models.operation import OpModel
from irls.syntax.masking import ALIAS, STRING, SYMBOL

_TOKEN = re.compile(r"`[^`]*`|\$?\w[\w-]*|\"(?:[^\"\\]|\\.)*\"|\S")
_KEYWORD = re.compile(r"`([A-Za-z_]\w*)`")
_DICTIONARIES = ("attr-dict", "attr-dict-with-keyword", "prop-dict")
_TYPE_STARTS = ("`:`", "`->`", "type", "functional-type")


class Strictness(Enum):
    EXACT = auto()
    """What MLIR's parser takes, as far as the format tells."""
    OPEN = auto()
    """Also attributes that the format lacks, if the text names them."""
    LOOSE = auto()
    """An attribute and a custom directive are any tokens."""


class FormatError(ValueError):
    pass


class _Argument(NamedTuple):
    """Of a directive."""

    variable: str
    is_wrapped: bool


def group_name(marked: str) -> str:
    return marked.rstrip("*?")


def format_tokens(text: str) -> list[str]:
    # ODS has no literal for `::`, which is one token here.
    return _TOKEN.findall(text.replace("`:` `` `:`", "`::`"))


@lru_cache(4096)
def compile_format(text: str, model: OpModel, strictness: Strictness = Strictness.LOOSE) -> Code:
    return [*_Compiler(text, model, strictness).whole(), (Step.DONE, None)]


class _Compiler:
    def __init__(self, text: str, model: OpModel, strictness: Strictness) -> None:
        self._tokens = [*format_tokens(text), ""]
        self._next = 0
        self._model = model
        self._strictness = strictness
        self._is_strict = strictness is not Strictness.LOOSE
        self._in_definition = False
        self._keywords = set(_KEYWORD.findall(text))
        """The guards share it, so that they also see the keywords of later directives."""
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

    def whole(self) -> Code:
        return self._sequence(("",), is_open=self._strictness is Strictness.OPEN)

    def _sequence(self, until: tuple[str, ...], leads: bool = False, is_open: bool = False) -> Code:
        """`leads` is whether its first element tells that it is there."""
        code: Code = []
        angles: list[int] = []
        depth, in_types = 0, False
        while self._tokens[self._next] not in until:
            token = self._take()
            # Among the types, new words may well say which type is whose.
            if is_open and not depth and (not in_types or token in _DICTIONARIES):
                code += steps.clauses()
            in_types |= not depth and token in _TYPE_STARTS
            depth += (token in ("`(`", "`[`", "`<`")) - (token in ("`)`", "`]`", "`>`"))
            if token == "`<`":
                angles.append(len(code))
            code += self._element(token, required=leads and not code)
            if token == "`>`" and angles:
                start = angles.pop()
                code[start:] = either([(Step.PARAMETERS, None)], code[start:])
        return code + steps.clauses() if is_open and not in_types else code

    def _element(self, token: str, required: bool) -> Code:
        if token[0] == "`":
            return literal(token[1:-1].replace("\\n", ""))
        if token[0] == "$":
            return self._variable(token[1:], anchor=self._skip("^"), required=required)
        if token == "(":
            return self._optional_group()
        code = self._directive(token, required)
        self._skip("^")
        return code

    def _optional_group(self) -> Code:
        present = self._sequence((")",), leads=True)
        self._take(")")
        absent: Code = []
        if self._skip(":"):
            self._take("(")
            absent = self._sequence((")",))
            self._take(")")
        self._take("?")
        # An attribute fits any token, so it is taken only where nothing else explains that.
        leads_with_attribute = any(step in (Step.TOKEN, Step.ATTRIBUTE) for step, _ in present[1:3])
        is_last_resort = leads_with_attribute and present[0][0] is Step.BEGIN
        return either(absent, present) if is_last_resort else either(present, absent)

    def _variable(self, name: str, anchor: bool, required: bool) -> Code:
        for step, marks in (
            (Step.OPERAND, self._operands),
            (Step.REGION, self._regions),
            (Step.SUCCESSOR, self._successors),
        ):
            if name in marks:
                mark = " " if self._in_definition else marks[name]
                return counted([(step, name)], mark, anchor or required)
        # An attribute that ends a group or a clause may be a unit one, which prints nothing.
        may_be_unit = not required and (anchor or self._tokens[self._next] in ("|", ")"))
        if self._is_strict:
            code = self._attribute(name, may_be_unit, anchor or required)
        else:
            token: Code = [(Step.TOKEN, None)]
            code = [*(() if may_be_unit else token), *repeated(token, eager=False)]
        return code if self._in_definition else captured(code, ("attribute", name))

    def _attribute(self, name: str, may_be_unit: bool, is_anchor: bool) -> Code:
        if name == "sym_name":
            return either([(Step.LITERAL, SYMBOL)], [(Step.LITERAL, STRING)])
        code = [*self._guard(Step.NO_MISSPELLING), *steps.attribute()]
        constraints = self._model.constraints
        condition = constraints.attributes.get(name) if constraints else None
        if condition == "unit":
            return [] if may_be_unit else literal("unit")
        if may_be_unit and (condition is None or "unit" in condition):
            return either([], code)
        if constraints is None or condition is None or is_anchor:
            return code
        is_required = name in constraints.required + constraints.required_if_generic
        return code if is_required else optional(code)

    def _guard(self, step: Step) -> Code:
        return [(step, self._keywords)] if self._is_strict else []

    def _type(self, subject: str) -> Code:
        return [*self._guard(Step.NO_KEYWORD), (Step.TYPE, subject)]

    def _type_list(self, subject: str) -> Code:
        one = self._type(subject)
        # Calls write attributes after their arguments' types.
        member = [*one, *optional([(Step.DICTIONARY, False)])]
        enclosed = [*literal("("), *optional(listed(member)), *literal(")")]
        return [(Step.TYPES, subject), *either(enclosed, listed(one))]

    def _all_operands(self, required: bool) -> Code:
        one: Code = [(Step.OPERAND, None)]
        marks = list(self._operands.values())
        fixed = sum(mark not in "*?" for mark in marks)
        if not (self._is_strict and fixed):
            return counted(one, "*", required)
        another = [*literal(","), *one]
        rest = repeated(another) if "*" in marks else optional(another) * marks.count("?")
        return [*one, *another * (fixed - 1), *rest]

    def _words(self) -> Code:
        usual = USUAL_WORDS.get(self._model.name.partition(".")[0], "").split()
        self._keywords.update(usual)
        other = [*self._guard(Step.NO_MISSPELLING), (Step.WORD, None)]
        return repeated(reduce(either, [*map(literal, usual), other]))

    def _anything(self) -> Code:
        return [*self._guard(Step.NO_MISSPELLING), (Step.ANYTHING, None)]

    def _directive(self, name: str, required: bool) -> Code:
        dictionary: Code = [(Step.DICTIONARY, True)]
        if self._in_definition and name in PRIMITIVES:
            return PRIMITIVES[name]
        if self._in_definition and name == "tied-type":
            return [(Step.MENTION, self._subjects()[0])]
        match name:
            case "attr-dict":
                return optional(dictionary)
            case "attr-dict-with-keyword":
                self._keywords.add("attributes")
                return optional([*literal("attributes"), *dictionary])
            case "prop-dict":
                return optional([(Step.PROPERTIES, None)])
            case "operands":
                return self._all_operands(required)
            case "regions":
                return counted([(Step.REGION, None)], "*", required)
            case "successors":
                return counted([(Step.SUCCESSOR, None)], "*", required)
            case "alias-dict":
                return captured([(Step.LITERAL, ALIAS)], ("attribute", "trait"))
            case "words":
                return self._words()
            case "arg":
                return [(Step.ARGUMENT, Typing.INDEX)]
            case "result-types":
                return self._type_list("results")
            case "any":
                return captured(repeated(self._anything(), eager=False), ("custom", ()))
            case "custom":
                return self._custom()
            case "type":
                (subject,) = self._subjects()[:1] or ("results",)
                mark = self._operands.get(subject) or self._results.get(subject, "*")
                if self._in_definition:
                    return self._type(subject)
                return [(Step.TYPES, subject), *counted(self._type(subject), mark, required)]
            case "functional-type":
                inputs, outputs = [*self._subjects(), "operands", "results"][:2]
                return [*self._type_list(inputs), *literal("->"), *self._type_list(outputs)]
        return self._enclosing(name, required)

    def _enclosing(self, name: str, required: bool) -> Code:
        self._take("(")
        own = ("one-of", "some") if self._in_definition else ()
        if name not in ("oilist", "list", "qualified", *own):
            raise FormatError(f"unknown directive `{name}`")
        leads = name == "list" or (required and name == "qualified")
        choices = [self._sequence(("|", ")"), leads)]
        while self._skip("|"):
            choices.append(self._sequence(("|", ")"), leads))
        self._take(")")
        code = reduce(either, choices)
        if name in ("list", "some"):
            return counted(code, "*", required=name == "some")
        return repeated(code) if name == "oilist" else code

    def _subjects(self) -> list[str]:
        return [argument.variable for argument in self._arguments()]

    def _arguments(self) -> list[_Argument]:
        self._take("(")
        found, depth = [], 1
        while depth:
            token = self._take()
            depth += (token == "(") - (token == ")")
            if token[0] == "$" or token in ("operands", "results"):
                found.append(_Argument(token.lstrip("$"), depth > 1))
        return found

    def _custom(self) -> Code:
        self._take("<")
        name = ""
        while (token := self._take()) != ">":
            name += token
        arguments = self._arguments()
        variables = [argument.variable for argument in arguments]
        text = definition(name, self._model.name, variables) if self._is_strict else None
        if text is not None:
            code = self._defined(text)
        else:
            # Most directives print one token or one bracketed list, so that is tried first.
            # A few open a bracket that the next directive closes.
            one = self._anything()
            code = either(one, repeated(either(one, [(Step.BRACKET, None)]), eager=False))
        names = tuple(argument.variable for argument in arguments if not argument.is_wrapped)
        return captured(code, ("custom", names))

    def _defined(self, text: str) -> Code:
        outer = self._tokens, self._next
        self._tokens, self._next, self._in_definition = [*format_tokens(text), ""], 0, True
        self._keywords.update(_KEYWORD.findall(text))
        code = self._sequence(("",))
        (self._tokens, self._next), self._in_definition = outer, False
        return code
