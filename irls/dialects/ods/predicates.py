"""Translates ODS's trees of predicates to conditions, which never fail where C++ would not."""

from __future__ import annotations

import re

from irls.dialects.ods.classes import Classes
from irls.dialects.ods.cpp import Translator
from irls.dialects.ods.logic import UNKNOWN, assume, both, either, holds_of, negated, number
from irls.dialects.ods.records import Definition, Record
from irls.ir.models.conditions import ANY, ConditionError, Node, parse, spell

_APPLIED = re.compile(r"\[&?\]\([\w:]+ (\w+)\) \{ return ?; \}\((.*)\)")
_EACH = re.compile(
    r"(?:::)?llvm::all_of\((?:::)?llvm::cast<[\w:]*ArrayAttr>\(\$_self\), "
    r"\[&?\]\([\w:]+ (\w+)\) \{ return (?:\1 && )?\(\); \}\)"
)
_BLOCKS = re.compile(r"\(?(?:::)?llvm::hasNItems(OrMore|OrLess|)\(\$_self, (\d+)\)\)?")
_COMPARISONS = {"": "==", "OrMore": ">=", "OrLess": "<="}
# A relation of a value that is absent is unknown, so it needs no such guard.
_GUARDS = re.compile(r"!get\w+\(\) \|\| !get\w+\(\) \|\| (?=std::equal_to)")


class Predicates:
    """Those of one dump. Its operations share most of them."""

    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._translator = Translator(classes)
        self._known: dict[str, Node] = {}

    def of_constraint(self, constraint: Record) -> Node:
        if not constraint.fields.get("predicate"):
            return ANY
        predicate = constraint.child("predicate")
        if (name := predicate.text("!name")) not in self._known:
            self._known[name] = _readable(assume(self._tree(predicate, self._translator)))
        return self._known[name]

    def of_trait(self, trait: Record, op: Definition) -> list[Node]:
        whole = assume(self._tree(trait.child("predicate"), Translator(self._classes, op)))
        return [one for one in map(_readable, whole.joined("and")) if one.names]

    def _tree(self, predicate: Record, translator: Translator) -> Node:
        if predicate.is_a("CPred"):
            code = predicate.text("predExpr")
            if blocks := _BLOCKS.fullmatch(code):
                return Node(_COMPARISONS[blocks[1]], (Node("blocks"), number(int(blocks[2]))))
            return translator.translate(_GUARDS.sub("", code))
        children = predicate.children("children")
        if predicate.is_a("Concat"):
            return self._concatenation(predicate, children[0], translator)
        parts = [self._tree(child, translator) for child in children]
        if predicate.is_a("And", "Or"):
            return (both if predicate.is_a("And") else either)(parts)
        if predicate.is_a("Neg"):
            return negated(parts[0])
        if predicate.is_a("SubstLeaves") and predicate.text("pattern") == "$_self":
            return holds_of(translator.translate(predicate.text("replacement")), parts[0])
        return UNKNOWN

    def _concatenation(self, predicate: Record, child: Record, translator: Translator) -> Node:
        """ODS wraps a predicate in a lambda to apply it to an element, or to each member."""
        code = predicate.text("prefix") + predicate.text("suffix")
        found = _APPLIED.fullmatch(code) or _EACH.fullmatch(code)
        if found is None or child.text("replacement") != found[1]:
            return UNKNOWN
        subject = translator.translate(found[2]) if found.re is _APPLIED else Node("members")
        return holds_of(subject, self._tree(child.children("children")[0], translator))


def _readable(node: Node) -> Node:
    """Odd C++ may translate to what is no condition, such as a number alone."""
    try:
        parse(spell(node))
    except ConditionError:
        return ANY
    return node
