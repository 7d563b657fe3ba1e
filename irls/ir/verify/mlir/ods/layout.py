"""Where an operation's shape has its attributes, and what its formats tell of its results."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from irls.ir.form import Form
from irls.ir.graph import Operation, Region
from irls.ir.mlir.formats import FormatError, compile_format, group_name
from irls.ir.mlir.steps import Step
from irls.ir.models.operation import OpModel
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import REGION_START, STRING
from irls.syntax.statement import Fragment
from irls.syntax.templates import Node, split_list
from irls.text.memos import memo


class Entry(NamedTuple):
    value: Fragment
    key: Node | None = None
    """None if a format writes it."""
    is_custom: bool = False
    """A directive in C++ writes it, so its text may mean anything."""


class Formats(NamedTuple):
    variables: frozenset[str]
    custom: frozenset[str]
    """The variables that directives in C++ write."""
    typed: frozenset[str]
    """The variables whose types they write."""
    ends_freely: bool
    """One ends in an attribute or in C++, which also fits types that a later release adds."""
    spell_results: bool
    """Each has a place for the type of every result."""


@memo(4096)
def formats_of(model: OpModel) -> Formats:
    variables: set[str] = set()
    custom: set[str] = set()
    results = {group_name(name) for name in model.results}
    every_typed: set[str] = set()
    ends_freely = False
    spell_results = bool(model.formats)
    for text in model.formats:
        try:
            code = compile_format(text, model)
        except FormatError:
            continue
        captures = [argument for step, argument in code if step is Step.CAPTURE]
        variables.update(what for kind, what in captures if kind == "attribute")
        custom.update(name for kind, what in captures if kind == "custom" for name in what)
        last = next((one for one in code[::-1] if one[0] in (Step.CAPTURE, Step.TYPE)), None)
        ends_freely |= last is not None and last[0] is Step.CAPTURE
        typed = {argument for step, argument in code if step is Step.TYPE}
        every_typed |= typed
        spell_results &= "results" in typed or results <= typed
    return Formats(
        frozenset(variables), frozenset(custom), frozenset(every_typed), ends_freely, spell_results
    )


@memo(SHAPES_KEPT)
def _entries(form: Form) -> list[tuple[str, Entry]]:
    formats = formats_of(form.model)
    groups = (one.children[0] if one.text == "<" and one.children else one for one in form.nodes)
    dictionaries = [one for one in groups if one.text == "{"]
    found = [
        (name, Entry(value, is_custom=name in formats.custom))
        for name, value in ({} if form.generic else form.attributes).items()
        if (name in formats.variables or name in formats.custom)
        and value.end > value.start
        and not any(one.start < value.start < one.end for one in dictionaries)
    ]
    written = [entry.value for name, entry in found if not entry.is_custom and name != "trait"]
    for dictionary in dictionaries:
        if not any(value.start <= dictionary.start < value.end for value in written):
            for key, *rest in filter(None, split_list(dictionary.children)):
                start, end = (rest[1].start, rest[-1].end) if rest[1:] else (0, 0)
                found.append((key.text, Entry(Fragment(form.shape, start, end), key)))
    return found


def regions_of(op: Operation) -> Sequence[Region]:
    """Without a dictionary that is empty, and so looks like one."""
    nodes = op.form.nodes
    if op.form.generic:
        inside = (one for node in nodes if node.text == "(" for one in node.children)
        return op.regions[: sum(one.text == REGION_START for one in inside)]
    if all(region.blocks for region in op.regions):
        return op.regions
    may_be_dictionary = op.regions[1:] or any(
        (before.text, node.text) == ("attributes", REGION_START) for before, node in pairwise(nodes)
    )
    return [region for region in op.regions if region.blocks or not may_be_dictionary]


def entries_of(op: Operation) -> dict[str, Entry]:
    slots = op.statement.slots
    return {
        slots[entry.key.slot][1:-1] if entry.key and name == STRING else name: entry
        for name, entry in _entries(op.form)
    }
