"""Puts the sides of a comparison that failed into words."""

from __future__ import annotations

import ast
import re

from irls.ir.verify.shapes.evaluating import Evaluator, Quantity, as_sizes
from irls.ir.verify.shapes.reading import Blamed, label_of
from irls.ir.verify.shapes.sizes import UndecidedError, spell_size, spell_sizes
from irls.ir.verify.shapes.subjects import Subject

_MEASURES = {
    "bits": "the bits in an element of {}",
    "count": "the length of {}",
    "dynamic": "the number of `?` in {}",
    "element": "the element type of {}",
    "kind": "the kind of {}",
    "offset": "the offset of {}",
    "product": "the number of elements in {}",
    "rank": "the rank of {}",
    "scalable": "the scalable dimensions of {}",
    "shape": "the shape of {}",
    "space": "the memory space of {}",
    "strides": "the strides of {}",
    "symbols": "the number of symbols in the layout of {}",
}
_SIGNS = {
    ast.Add: "{} plus {}",
    ast.Sub: "{} less {}",
    ast.Mult: "{} times {}",
    ast.FloorDiv: "{} divided by {}",
    ast.Mod: "the remainder of {} by {}",
}
_GROUPS = {"arguments": "the region's arguments", "yielded": "yielded values"}
_WORD_START = re.compile("(?<=[a-z])(?=[A-Z])|_")


def spell(value: Quantity) -> str:
    if isinstance(value, Subject):
        return value.quoted
    if isinstance(value, str):
        return f"`{value}`"
    if not isinstance(value, tuple):
        return "`?`" if value is None else spell_size(value)
    if not all(one is None or isinstance(one, int) for one in value):
        return f"[{', '.join(map(spell, value))}]"
    return f"`{spell_sizes(as_sizes(value))}`"


class Wording:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def phrase(self, node: ast.expr) -> str:
        """Such as "the rank of `%m`"."""
        match node:
            case ast.Call(ast.Name("count"), [ast.Name(name)]) if name in self._evaluator.groups:
                return f"the number of {_GROUPS.get(name) or _WORD_START.sub(' ', name).lower()}"
            case ast.Call(ast.Name("sum"), [ast.Call(ast.Name("scalable")) as inside]):
                return f"the number of {self.phrase(inside).removeprefix('the ')}"
            case ast.Call(ast.Name("sum")):
                return "the sum of the sizes that it is made of"
            case ast.Call(ast.Name("replace" | "without"), [listed, places, *new]):
                numbers = as_sizes(self._evaluator.value(places))
                which = f"dimension{'s' * (len(numbers) != 1)} {spell_sizes(numbers)[1:-1]}"
                change = f"with {self.phrase(new[0])} as" if new else "without"
                return f"{self.phrase(listed)} {change} {which}"
            case ast.Call(ast.Name(function), [owner]):
                return _MEASURES[function].format(self.phrase(owner).removeprefix("the type of "))
            case ast.BinOp(left, sign, right):
                return _SIGNS[type(sign)].format(self.phrase(left), self.phrase(right))
            case ast.List(members) if members:
                return ", then ".join(map(self.phrase, members))
            case ast.Starred(listed):
                return self.phrase(listed)
            case ast.Name(name) if name not in (*self._evaluator.groups, "addressed", "index"):
                return "the number of loops" if name == "loops" else label_of(name)
        value = self._evaluator.value(node)
        if isinstance(value, Subject) and value.label:
            return f"the type of {value.label}"
        return self._part(node) if isinstance(node, ast.Subscript) else spell(value)

    def reason(self, node: ast.expr) -> str:
        """Where an expected value comes from, in parentheses. A constant has none."""
        names = (one for one in ast.walk(node) if isinstance(one, ast.Name) and one.id != "index")
        return f" ({self.phrase(node)})" if any(names) else ""

    def _part(self, node: ast.Subscript) -> str:
        whole = self.phrase(node.value)
        if isinstance(node.slice, ast.Slice):
            part = "the start" if node.slice.lower is None else "the end"
            return f"{part} of {whole}"
        place = self._evaluator.value(node.slice)
        if isinstance(place, tuple):
            return f"{whole} in the order {spell(place)}"
        owner = whole.removeprefix("the shape of ")
        noun = "member" if owner == whole else "dimension"
        return f"the last {noun} of {owner}" if place == -1 else f"{noun} {place} of {owner}"

    def mentioned(self, node: ast.expr) -> list[Blamed]:
        """What the expression speaks of, from left to right."""
        match node:
            case ast.Call(ast.Name("count"), [ast.Name(name)]):
                return [name]
            case ast.Name() | ast.Subscript(ast.Name()):
                name = ast.unparse(node).partition("[")[0]
                try:
                    value = self._evaluator.value(node)
                except UndecidedError:
                    return [name]
                return [value if isinstance(value, Subject) else name]
        parts = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
        inside = (part for part in parts if isinstance(part, ast.expr))
        return [one for part in inside for one in self.mentioned(part)]
