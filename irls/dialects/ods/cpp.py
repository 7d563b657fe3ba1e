"""Translates the C++ in a predicate's leaves. What it does not know is `UNKNOWN`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pkgutil import get_data

from lark import Lark, Token, Tree, UnexpectedInput

from irls.dialects.ods.classes import Classes, plain
from irls.dialects.ods.logic import (
    SUBJECT,
    UNKNOWN,
    assume,
    both,
    either,
    holds_of,
    measure,
    negated,
    number,
    operation,
)
from irls.dialects.ods.records import Definition
from irls.ir.models.conditions import ANY, NEVER, Node, parse

# A method without arguments and a function of one are alike.
_TESTS = {
    "isSignlessInteger": "signless",
    "isSignedInteger": "signed",
    "isUnsignedInteger": "unsigned",
    "isInteger": "integer",
    "isIndex": "index",
    "isFloat": "float",
    "isBF16": "bf16",
    "isTF32": "tf32",
    "isSignlessIntOrIndex": "signless or index",
    "isSignlessIntOrFloat": "signless or float",
    "isSignlessIntOrIndexOrFloat": "signless or index or float",
    "isIntOrIndex": "integer or index",
    "isIntOrFloat": "integer or float",
    "isIntOrIndexOrFloat": "integer or index or float",
    "hasRank": "ranked",
    "hasStaticShape": "static",
    "isScalable": "scalable",
    "isScalableVectorType": "vector and scalable",
    "isNegative": "value < 0",
    "isStrictlyPositive": "value > 0",
    "isPowerOf2": "power_of_two",
    "is_sorted": "increasing",
}
# These say less than the C++ does, so their negations tell nothing.
_NEEDS = {
    "allDimsScalable": "scalable",
    "isCompatibleOuterType": "signless or float or vector or !llvm.* or !ptr.*",
    "isCompatibleType": "signless or float or vector or !llvm.* or !ptr.*",
    "isCompatibleFloatingPointType": "float",
    "isCompatibleVectorType": "vector",
    "isIntegerIndexOrOpaqueType": "integer or index or !emitc.*",
    "isSupportedFloatType": "float",
    "isAnySMTValueType": "!smt.*",
    "isAnyNonFuncSMTValueType": "!smt.*",
    "isa_tosa_shape_type": "!tosa.shape",
    "isValidSubtype": "not (integer or index or float or shaped)",
}
_MEASURES = {
    "getElementType": "element",
    "getElementTypeOrSelf": "element",
    "getVectorElementType": "element",
    "getRank": "rank",
    "getShape": "shape",
    "getNumElements": "count",
    "getVectorNumElements": "count",
    "getAddressSpace": "space",
    "getI1SameShape": "bool",
    "getUnaryOpResultType": "bool",
    "size": "length",
    "asArrayRef": "members",
    **dict.fromkeys(("getWidth", "getIntOrFloatBitWidth"), "bits"),
}
_FIRST_PARAMETERS = {
    "PointerType": ("getPointeeType", "getPointee"),
    "ValueType": ("getValueType",),
    "LValueType": ("getValueType",),
}
_OF_VALUES = ("isNegative", "isStrictlyPositive", "isPowerOf2", "is_sorted")
_NUMBERS = ("IntegerAttr", "TypeAttr")
_SIGNS = {"isSignlessInteger": "i", "isSignedInteger": "si", "isUnsignedInteger": "ui"}
_CASTS = ("cast", "dyn_cast", "static_cast", "ArrayRef")
_OP = Node("$_op")


@cache
def _parser() -> Lark:
    return Lark((get_data("irls.grammar", "predicates.lark") or b"").decode(), parser="lalr")


@lru_cache(8192)
def _tree(code: str) -> Tree[Token] | None:
    try:
        return _parser().parse(re.sub(r"/\*.*?\*/", "", code))
    except UnexpectedInput:
        return None


def _split(name: object) -> tuple[str, list[str]]:
    """A function's own name, and its template arguments."""
    head, _, arguments = str(name).partition("<")
    return head.rpartition("::")[2], arguments.partition(">")[0].split(",")


def _class_of(tree: Tree[Token]) -> str:
    """What an expression is cast to, without namespaces."""
    name = tree.children[tree.data == "method"] if tree.data in ("call", "method") else ""
    function, arguments = _split(name)
    return arguments[0].rpartition("::")[2] if function in _CASTS else ""


class Translator:
    """`op` is the operation whose values the code may name, if it is a trait's."""

    def __init__(self, classes: Classes, op: Definition | None = None) -> None:
        self._classes = classes
        self._op = op
        values = [*op.operands, *op.results] if op else []
        self._getters = {f"get{v.name.replace('_', '')}".lower(): f"${v.name}" for v in values}
        self._names = {f"${v.name}": Node(f"${v.name}") for v in values}
        self._names |= {f"${v.name}": Node(f"${v.name}") for v in (op.attributes if op else ())}
        self._values = {Node(name) for name in self._getters.values()}

    def translate(self, code: str) -> Node:
        tree = _tree(code)
        names = {**self._names, "$_self": SUBJECT, "$_op": _OP, "true": ANY, "false": NEVER}
        return self._read(tree, names) if tree else UNKNOWN

    def _read(self, tree: Tree[Token], names: Mapping[str, Node]) -> Node:
        trees = [child for child in tree.children if isinstance(child, Tree)]
        token = next((str(child) for child in tree.children if isinstance(child, Token)), "")
        if tree.data == "call" and _split(token)[0] == "all_of" and len(trees) == 2:
            return self._all_of(trees[0], trees[1], names)
        parts = [self._read(child, names) for child in trees]
        match tree.data:
            case "name":
                return names.get(token, UNKNOWN)
            case "number":
                return Node(token.rstrip("u"))
            case "either" | "both":
                return (either if tree.data == "either" else both)(map(self._truth, parts))
            case "negated":
                return negated(self._truth(parts[0]))
            case "binary":
                return _binary(token, *parts)
            case "braces":
                return operation("[", *parts)
            case "indexed" if parts[0].word == "shape":
                return _size(parts[0].parts[0] if parts[0].parts else SUBJECT, parts[1])
            case "method":
                return self._method(token, _class_of(trees[0]), parts[0], parts[1:])
            case "call":
                return self._call(token, parts)
        return UNKNOWN

    def _truth(self, node: Node) -> Node:
        """A value or an attribute is true if it is there, which a condition cannot ask."""
        return UNKNOWN if node == SUBJECT or node.word[0] == "$" else node

    def _all_of(self, over: Tree[Token], closure: Tree[Token], names: Mapping[str, Node]) -> Node:
        if closure.data != "closure" or not isinstance(body := closure.children[-1], Tree):
            return UNKNOWN
        members = self._read(over, names)
        test = self._read(
            body, {**names, "$_self": UNKNOWN, str(closure.children[1]): Node("value")}
        )
        if test.word == "==" and test.parts[0] == Node("value") and members in self._values:
            return operation("==", members, test.parts[1])
        return holds_of(members, test) if members.word in ("members", "shape") else UNKNOWN

    def _call(self, name: str, parts: list[Node]) -> Node:
        function = _split(name)[0]
        if not parts:
            getter = self._getters.get(function.lower())
            return Node(getter) if getter else UNKNOWN
        match function, parts:
            case "equal_to" | "equal", [first, second]:
                return _binary("==", second, first)
            case "is_contained", [Node("[") as allowed, value]:
                return either(operation("==", value, one) for one in allowed.parts)
            case "bool", [value] if value in self._values:
                return measure("length", value)
            case "SmallVector", [_, _]:
                return operation("repeated", *parts)
            case "get", [_, bits] if plain(name) == "IntegerType::get":
                return Node(f"i{bits.word}") if bits.number else operation("integer_of", bits)
            case "get", [Node("["), _] if plain(name) == "VectorType::get":
                return operation("vector_of", *parts)
            case "isValidSubtype", _:
                parts = parts[:1]
        return self._method(name, "", parts[0], []) if len(parts) == 1 else UNKNOWN

    def _method(self, name: str, owner: str, subject: Node, parts: list[Node]) -> Node:
        function, classes = _split(name)
        if subject == _OP:
            return self._by_place(function, parts)
        if parts:
            return _with_arguments(function, subject, parts)
        if function in _CASTS:
            return subject
        if function in ("isa", "hasTrait"):
            return holds_of(subject, either(map(self._classes.test, classes)))
        if function in ("getType", "getTypes"):
            return subject if subject in self._values else measure("type", subject)
        if function in ("getValue", "getInt") and owner in _NUMBERS:
            return measure("value", subject)
        if function in ("getSExtValue", "getZExtValue") and subject.word == "value":
            return subject
        if function == "getElementType" and owner == "ComplexType":
            return measure("component", subject)
        if function == "getElementTypeBitWidth":
            return measure("bits", measure("element", subject))
        if function in _FIRST_PARAMETERS.get(owner, ()):
            return measure("parameter", subject)
        if function in _MEASURES:
            return measure(_MEASURES[function], subject)
        return self._test(function, subject)

    def _test(self, function: str, subject: Node) -> Node:
        if function in _NEEDS:
            return holds_of(subject, both((parse(_NEEDS[function]), UNKNOWN)))
        if function in _TESTS:
            is_own = subject in (Node("value"), Node("members")) and function in _OF_VALUES
            return holds_of(SUBJECT if is_own else subject, assume(parse(_TESTS[function])))
        found = re.fullmatch(r"isF(?:loat)?(\d\w*)", function)
        return holds_of(subject, self._classes.test(f"Float{found[1]}")) if found else UNKNOWN

    def _by_place(self, function: str, parts: list[Node]) -> Node:
        """`getOperand(1)` has a name only if all before it are single."""
        place = parts[0].number if parts else None
        if self._op is None or place is None or function not in ("getOperand", "getResult"):
            return UNKNOWN
        leading = (self._op.operands if function == "getOperand" else self._op.results)[: place + 1]
        is_fixed = len(leading) > place and all(one.marked_name == one.name for one in leading)
        return Node(f"${leading[-1].name}") if is_fixed else UNKNOWN


def _with_arguments(function: str, subject: Node, parts: list[Node]) -> Node:
    match parts:
        case [bits] if function in _SIGNS and bits.number is not None:
            return holds_of(subject, Node(_SIGNS[function] + bits.word))
        case [bits] if function == "isInteger" and bits.number is not None:
            return holds_of(subject, both((Node("integer"), Node("==", (Node("bits"), bits)))))
        case [place] if function == "getDimSize":
            return _size(subject, place)
        case [Node("i1")] | [Node("[", ()), Node("i1")] if function in ("clone", "cloneWith"):
            return measure("bool", subject)
    return UNKNOWN


def _size(subject: Node, place: Node) -> Node:
    rank = measure("rank", subject)
    if place in (Node("+", (rank, number(-1))), Node("-", (rank, number(1)))):
        return measure("last_size", subject)
    return measure("first_size", subject) if place.number == 0 else UNKNOWN


def _binary(word: str, left: Node, right: Node) -> Node:
    """A type that C++ builds is compared by its parts."""
    if word == "==" and right.word == "vector_of":
        shape, element = measure("shape", left), measure("element", left)
        return both((_binary(word, shape, right.parts[0]), _binary(word, element, right.parts[1])))
    if word == "==" and right.word == "integer_of":
        return operation(word, measure("bits", left), right.parts[0])
    if word == "==" and right.word == "repeated":
        length = operation(word, measure("length", left), right.parts[0])
        return both((length, operation(word, left, right.parts[1])))
    return operation(word, left, right)
