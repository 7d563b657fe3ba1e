"""Works out where an operation's result types come from: its text, its operands or its model."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

from irls.ir.form import TypeRule
from irls.ir.graph import Use
from irls.ir.mlir import types
from irls.ir.mlir.formats import group_name
from irls.ir.mlir.matching import Range, Tokens
from irls.ir.models.operation import OpModel
from irls.syntax.masking import ATTRIBUTES, NUMBER
from irls.syntax.statement import Fragment

_TRANSFORMS = {"element": types.element_type, "bool": types.bool_like, "tensor": types.tensor_like}
_TRANSFORM = re.compile(r"(element|bool|tensor)\((\w+)\)")
_TYPE_WORD = re.compile(
    r"[su]?i\d+|index|b?f\d+\w*|tf32|tensor|memref|vector|complex|tuple|!.*|\x04"
)


def written(fragment: Fragment) -> TypeRule:
    return lambda slots, _operands, resolve: resolve(fragment.fill(slots))


def fixed(type_: str | None) -> TypeRule:
    return lambda _slots, _operands, _resolve: type_


_UNKNOWN = fixed(None)


def _of_operand(role: str, place: int) -> TypeRule:
    def rule(_slots: list[str], operands: list[Use], _resolve: Callable[[str], str]) -> str | None:
        group = [use for use in operands if use.role == role]
        return group[place].value.type if place < len(group) else None

    return rule


def _transformed(rule: TypeRule, transform: Callable[[str], str | None]) -> TypeRule:
    def apply(slots: list[str], operands: list[Use], resolve: Callable[[str], str]) -> str | None:
        source = rule(slots, operands, resolve)
        result = transform(source) if source else None
        return resolve(result) if result else None

    return apply


class TypeSolver:
    def __init__(
        self,
        model: OpModel,
        shape: str,
        spelled: Mapping[str, Sequence[Range]],
        attributes: Mapping[str, Fragment],
        roles: Sequence[str | None],
    ) -> None:
        self._model = model
        self._shape = shape
        self._spelled = spelled
        self._attributes = attributes
        self._roles = roles

    def results(self) -> list[TypeRule] | None:
        """None if the model and the text do not tell."""
        if "results" in self._spelled:
            return self._written("results")
        rules: list[TypeRule] = []
        for marked in self._model.results:
            found = self._group(group_name(marked), seen=frozenset())
            if not found and marked[-1] not in "*?":
                found = [_UNKNOWN]
            rules += found if marked[-1] == "*" else found[:1]
        return None if all(rule is _UNKNOWN for rule in rules) else rules

    def _written(self, name: str) -> list[TypeRule]:
        # ODS drops the name of a type that it can tell from the operation: `<f32>`.
        return [
            _UNKNOWN
            if self._shape[start] in "<\x07"
            else written(Fragment(self._shape, start, end))
            for start, end in self._spelled[name]
        ]

    def _group(self, name: str, seen: frozenset[str]) -> list[TypeRule]:
        if name in seen:
            return []
        if name in self._spelled:
            return self._written(name)
        if name in self._attributes:
            return self._of_attribute(self._attributes[name])
        seen |= {name}
        if (rule := self._model.types.get(name)) is not None:
            transform = _TRANSFORM.fullmatch(rule)
            if transform is None:
                return [fixed(rule)]
            sources = self._group(transform[2], seen)
            return [_transformed(source, _TRANSFORMS[transform[1]]) for source in sources]
        peers = [peer for same in self._model.same_types if name in same for peer in same]
        for peer in sorted(peers, key=lambda peer: peer not in self._spelled):
            is_told = peer not in self._roles or peer in self._spelled
            if is_told and (found := self._group(peer, seen)):
                return found
        role = next((peer for peer in (name, *peers) if peer in self._roles), None)
        return (
            [_of_operand(role, place) for place in range(self._roles.count(role))] if role else []
        )

    def _of_attribute(self, attribute: Fragment) -> list[TypeRule]:
        text = self._shape[attribute.start : attribute.end]
        _, colon, type_ = text.rpartition(":")
        if colon:
            start = attribute.end - len(type_.lstrip())
            return [written(Fragment(self._shape, start, attribute.end))]
        if text in ("true", "false"):
            return [fixed("i1")]
        if text.lstrip("-") == NUMBER:
            return [
                lambda slots, _operands, _resolve: "f64" if "." in attribute.fill(slots) else "i64"
            ]
        return []


def guess_results(tokens: Tokens, shape: str, trust_colon: bool) -> list[TypeRule]:
    """The types after a last `->` or `to`, which every dialect uses for its results."""
    texts = tokens.texts
    marks = ("->", "to", ":") if trust_colon else ("->", "to")
    found: list[Range] = []
    index = 0
    while index < len(tokens.nodes):
        if texts[index] in marks and (listed := _type_list(tokens, index + 1)):
            found = listed
        index = tokens.after[index]
    return [written(Fragment(shape, *span)) for span in found]


def _type_list(tokens: Tokens, index: int) -> list[Range]:
    texts = tokens.texts
    if texts[index] == "(" and texts[tokens.after[index]] != "->":
        index += 1
    found = []
    while _TYPE_WORD.fullmatch(texts[index]) and (end := tokens.type_end(index)) > 0:
        found.append(tokens.range(index, end))
        index = tokens.after[end] if texts[end] in ("{", ATTRIBUTES) else end
        if texts[index] != ",":
            return found
        index += 1
    return []
