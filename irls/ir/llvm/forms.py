"""Reads the shape of any LLVM IR statement: which kind it is, and what each `%name` in it is."""

from __future__ import annotations

from itertools import pairwise

from irls.ir import spelled_types
from irls.ir.form import ParameterForm, SignatureForm
from irls.ir.llvm.cursor import Cursor, MalformedError, starts_type
from irls.ir.llvm.form import Kind, LlvmForm, OperandForm, Source
from irls.ir.llvm.instructions import InstructionReader
from irls.ir.llvm.misspellings import explained
from irls.ir.models.operation import Models, OpModel
from irls.ir.opaque import opaque
from irls.syntax.language import Language
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.llvm import keywords
from irls.syntax.masking import NUMBER, REGION_START, SYMBOL, VALUE
from irls.syntax.statement import Fragment
from irls.syntax.templates import Node, ShapeError, Template, parse, split_list, walk
from irls.text.memos import memo

_GLOBAL_KINDS = {"global": "global", "constant": "global", "alias": "alias", "ifunc": "ifunc"}
_STATEMENT_WORDS = keywords.OPCODES | keywords.CALL_MARKERS | keywords.TOP_LEVEL
_NO_MODEL = OpModel()


@memo(SHAPES_KEPT)
def form_of(shape: str, models: Models) -> LlvmForm:
    template = parse(shape, Language.LLVM)
    form = LlvmForm(_NO_MODEL, shape, template.nodes, template.error)
    form.named = bool(template.results) and template.results[0].text == VALUE
    if template.kind != "operation":
        form.kind = Kind.LABEL if template.kind == "label" else Kind.OTHER
    else:
        form.words = frozenset(node.text for node in template.nodes if node.text[0].isalpha())
        try:
            _read(form, template, models)
        except MalformedError as malformed:
            if form.error is None:
                form.error, form.respelling = explained(malformed, form.nodes)
        if form.error is not None:
            _salvage(form)
    _sort_other_names(form)
    return form


def _read(form: LlvmForm, template: Template, models: Models) -> None:
    nodes = template.nodes
    cursor = Cursor(nodes, form.shape, (template.results or nodes)[-1])
    if template.results and not form.named:
        form.kind, form.symbol = Kind.GLOBAL, 0
        _read_global(form, cursor, models)
        return
    head = cursor.take("an instruction")
    if head.text in keywords.CALL_MARKERS:
        head = cursor.expect("call")
    if head.text in ("define", "declare"):
        form.kind, form.model = Kind.FUNCTION, models.op(f"ll.{head.text}")
        _read_function(form, cursor)
    elif head.text in keywords.OPCODES:
        form.model = models.op(f"ll.{head.text}")
        if form.error is None:
            InstructionReader(form, cursor, models).read(head.text)
            if form.named and form.result_type is None:
                message = f"this `{head.text}` has no result to name"
                raise MalformedError(ShapeError(message, 0, 1))
    elif head.text in (*keywords.TOP_LEVEL, "type") or head.text.startswith("#dbg_"):
        form.kind = Kind.OTHER
    else:
        cursor.index = 0
        # Any other word on its own is more likely a label without its colon.
        is_alone = len(nodes) == 1 and not template.results
        raise cursor.expected("an instruction", ("unreachable",) if is_alone else _STATEMENT_WORDS)


def _read_global(form: LlvmForm, cursor: Cursor, models: Models) -> None:
    form.model = models.op("ll.global")
    while cursor.peek() not in _GLOBAL_KINDS:
        node = cursor.take("`global`, `constant`, `alias` or `ifunc`")
        if node.text == "addrspace" and cursor.peek() == "(":
            form.attributes["addr_space"] = Fragment(form.shape, node.start, cursor.take().end)
    kind = _GLOBAL_KINDS[cursor.take().text]
    form.model = models.op(f"ll.{kind}")
    if form.error is not None:
        return
    type_ = form.attributes["global_type"] = cursor.type()
    reader = InstructionReader(form, cursor, models)
    if kind != "global":
        cursor.expect(",")
        untyped = cursor.peek() in keywords.CONSTANT_OPCODES
        reader.operand("aliasee", None if untyped else cursor.type())
    elif form.words.isdisjoint(("external", "extern_weak")):
        reader.operand("initializer", type_)
    for word, number in pairwise(cursor.nodes[cursor.index :]):
        if word.text == "align" and number.text == NUMBER:
            form.attributes["alignment"] = Fragment(form.shape, number.start, number.end)


def _read_function(form: LlvmForm, cursor: Cursor) -> None:
    nodes, shape = form.nodes, form.shape
    name = next((index for index, node in enumerate(nodes) if node.text == SYMBOL), None)
    if name is None:
        cursor.index = len(nodes)
        raise cursor.expected("the function's `@name`")
    form.symbol = nodes[name].slot
    if form.error is not None:
        return
    attributes = cursor.skip_to_type()
    returned = cursor.type()
    cursor.index = name + 1
    group = cursor.expect("(")
    members = split_list(group.children)
    variadic = bool(members) and members[-1][0].text == "..."
    parameters = []
    for member in members[: len(members) - variadic]:
        inside = Cursor(member, shape, group)
        if not starts_type(member[0]):
            raise inside.expected("a type")
        type_ = inside.type()
        first = inside.index
        named = first < len(member) and member[-1].text == VALUE
        inside.index = len(member) - named
        parameters.append(ParameterForm(type_, inside.since(first)))
        form.parameters.append(member[-1].slot if named else -1)
    void = shape[returned.start : returned.end] == "void"
    results = [] if void else [ParameterForm(returned, attributes)]
    form.signature = SignatureForm(parameters, results, variadic)
    first = cursor.index
    has_body = nodes[-1].text == REGION_START
    cursor.index = len(nodes) - has_body
    if function_attributes := cursor.since(first):
        form.attributes["function_attributes"] = function_attributes
    if nodes[0].text == "define" and not has_body:
        raise cursor.expected("`{` and the function's body")


def _salvage(form: LlvmForm) -> None:
    """A broken statement keeps its result and its labels, and may do anything with its names."""
    form.model = opaque(form.model)
    form.operands, form.successors, form.signature = [], [], None
    form.result_type = spelled_types.fixed(None) if form.named else None
    flat = walk(form.nodes)
    after = [(before.text, node) for before, node in pairwise(flat)]
    names = [(before, node.slot) for before, node in after if node.text == VALUE]
    if form.kind is Kind.FUNCTION:
        form.parameters = [slot for before, slot in names if before not in ("(", ",")]
    elif form.kind in (Kind.INSTRUCTION, Kind.PHI):
        form.kind = Kind.INSTRUCTION
        form.successors = [slot for before, slot in names if before == "label"]
        form.operands = [
            OperandForm(None, Source.LOCAL, slot, None)
            for before, slot in names
            if before != "label"
        ]


def _sort_other_names(form: LlvmForm) -> None:
    """Each `%name` that is no operand is a type, unless it follows one: `metadata ptr %x`."""
    claimed = {*form.successors, *form.parameters}
    claimed.update(operand.where for operand in form.operands if isinstance(operand.where, int))
    pending: list[tuple[str, list[Node]]] = [("", form.nodes)]
    while pending:
        owner, nodes = pending.pop()
        if owner == "blockaddress" and [node.text for node in nodes] == [SYMBOL, ",", VALUE]:
            form.block_addresses.append((nodes[0].slot, nodes[2].slot))
            continue
        for index, node in enumerate(nodes):
            before = nodes[index - 1] if index else None
            if node.children:
                pending.append((before.text if before else "", node.children))
            elif node.text == VALUE and node.slot not in claimed:
                if before is not None and _ends_type(before) and not _is_prefix(nodes, index):
                    form.mentions.append(node.slot)
                elif nodes[0].text != "uselistorder_bb":
                    form.type_names.append(node.slot)


def _ends_type(node: Node) -> bool:
    return node.text in ("*", "(") or (starts_type(node) and node.text != "metadata")


def _is_prefix(nodes: list[Node], index: int) -> bool:
    """Whether a type follows an attribute's parentheses, as in `dereferenceable(8) %T* @f`."""
    following = nodes[index + 1].text if index + 1 < len(nodes) else ""
    before = nodes[index - 2].text if index > 1 else ""
    is_attribute = nodes[index - 1].text == "(" and before not in ("addrspace", "target")
    return following not in ("", ",") or is_attribute
