"""Checks that an operation has the attributes that it needs, and that each is of its kind."""

from __future__ import annotations

from irls.ir.attributes import Dictionary
from irls.ir.graph import Operation
from irls.ir.mlir.forms import MlirForm
from irls.ir.mlir.result_types import read_type
from irls.ir.mlir.terms import read
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.mlir.ods import phrases
from irls.ir.verify.mlir.ods.evaluation import Evaluator
from irls.ir.verify.mlir.ods.layout import Entry, entries_of
from irls.ir.verify.mlir.ods.requirements import Leeway, Requirements, condition
from irls.ir.verify.mlir.ods.subjects import Attribute
from irls.ir.verify.mlir.ods.words import find_slip
from irls.ir.verify.mlir.wording import quoted
from irls.ir.verify.spelling import near_misses
from irls.syntax.masking import ATTRIBUTES
from irls.syntax.mlir.lexer import MLIR
from irls.syntax.problem import Problem, Repair
from irls.syntax.statement import Fragment, Statement
from irls.syntax.tokens import Token
from irls.text.span import Edit, Span

_OLDER_NAMES = {
    "operandSegmentSizes": "operand_segment_sizes",
    "resultSegmentSizes": "result_segment_sizes",
}


def attribute_named(op: Operation, name: str, around: Surroundings) -> Attribute | None:
    entry = entries_of(op).get(name)
    return _read(op, entry, around) if entry and not entry.is_custom else None


def _read(op: Operation, entry: Entry, around: Surroundings) -> Attribute:
    text = read_type(entry.value.fill(op.statement.slots), around.alias)[1] or ""
    return Attribute(read(text, around.alias), text.strip(), stripped=entry.key is None)


def check_attributes(
    op: Operation, form: MlirForm, needs: Requirements, around: Surroundings
) -> Problem | None:
    entries, pinned = entries_of(op), needs.leeway(around) is Leeway.NONE
    for name, entry in entries.items():
        if problem := _check_words(op, name, entry, needs, pinned):
            return problem
        # A bare name may be that of an operation from before the dialects, as `constant` is.
        is_plain = not (entry.is_custom or (entry.key is None and form.unprefixed))
        is_keyword = name in needs.cases and not form.generic
        has_kind = name in needs.attributes and is_plain and not is_keyword
        if has_kind and (problem := _check_kind(op, name, entry, needs, around)):
            return problem
    return _check_required(op, form, needs, entries, around)


def _check_kind(
    op: Operation, name: str, entry: Entry, needs: Requirements, around: Surroundings
) -> Problem | None:
    node, evaluator = condition(needs.attributes[name]), Evaluator(needs.leeway(around))
    attribute = _read(op, entry, around)
    if evaluator.holds(node, attribute) is not False:
        return None
    wanted = phrases.expected(node, lambda kind: evaluator.holds(kind, attribute) is True)
    found = f"it is {quoted(attribute.text)}" if attribute.text else "it has no value"
    message = f"`{op.name}` takes {wanted} as `{name}`, but {found}"
    where = entry.key if entry.key and not attribute.text else entry.value
    return Problem("invalid-operation", message, op.statement.span_of(where))


def _check_words(
    op: Operation, name: str, entry: Entry, needs: Requirements, pinned: bool
) -> Problem | None:
    if (words := needs.words(name)) is None:
        return None
    tokens = list(MLIR.tokens(entry.value.fill(op.statement.slots)))
    if entry.is_custom and tokens[1:]:
        return None
    slip = find_slip(tokens, words, name, pinned and not entry.is_custom)
    return slip and slip.at(_span(op.statement, entry.value, slip.token))


def _span(statement: Statement, fragment: Fragment, token: Token) -> Span:
    """Text and shape differ in length, and the text of an attribute may take several lines."""
    offset = 0
    for place in range(fragment.start, fragment.end):
        line, column, end_line, end_column = statement.span_between(place, place + 1)
        width = end_column - column if line == end_line else 1
        if token.start < offset + width:
            column += token.start - offset
            return Span(line, column, line, column + len(token.text))
        offset += width
    return statement.span_of(fragment)


def _check_required(
    op: Operation,
    form: MlirForm,
    needs: Requirements,
    entries: dict[str, Entry],
    around: Surroundings,
) -> Problem | None:
    required = needs.stated.required + needs.stated.required_if_generic * form.generic
    given = {*entries, *form.attributes}
    missing = [name for name in required if given.isdisjoint((name, _OLDER_NAMES.get(name)))]
    if not missing or not _shows_all(form):
        return None
    # Later releases also write properties as `<name = value>`.
    missing = [name for name in missing if not any(MLIR.find(op.statement.text, f"{name} ="))]
    if "trait" in form.attributes and not form.generic:
        trait = op.attribute("trait", around.alias)
        if not isinstance(trait, Dictionary):
            return None
        missing = [name for name in missing if trait.get(name) is None]
    for name in missing:
        message = f"`{op.name}` needs the attribute `{name}`"
        for slip in near_misses(name, entries.keys() - needs.attributes.keys()):
            if key := entries[slip].key:
                span = op.statement.span_of(key)
                repair = Repair(f"Change to `{name}`", (Edit(span, name),))
                message += f", but has {quoted(slip)}"
                return Problem("invalid-operation", message, span, repair=repair)
        return fault(op, message)
    return None


def _shows_all(form: MlirForm) -> bool:
    is_masked = any(one.text == ATTRIBUTES for one in form.nodes)
    return (form.explained or not form.model.formats) and not (is_masked or form.unfamiliar)
