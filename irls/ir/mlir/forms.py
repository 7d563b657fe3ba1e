"""Reads the shape of an MLIR operation with its model: by its format, or by general rules."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field

from irls.ir import spelled_types
from irls.ir.attributes import EMPTY, Dictionary
from irls.ir.form import Form
from irls.ir.mlir import result_types, terms
from irls.ir.mlir.fitting import fit, layout_for
from irls.ir.mlir.formats import Strictness, group_name
from irls.ir.mlir.matching import Match, Range, Tokens
from irls.ir.mlir.names import Binding, Name, read_names
from irls.ir.mlir.roles import roles_in_order
from irls.ir.mlir.signatures import read_signature
from irls.ir.mlir.steps import Typing
from irls.ir.models.operation import Models, OpModel
from irls.ir.opaque import opaque
from irls.ir.spelled_types import TypeRule
from irls.ir.terms import Aliases, Term
from irls.ir.verify.mlir import keywords
from irls.ir.verify.mlir.misnamed import names_meant
from irls.ir.verify.mlir.shapes import find_mistake
from irls.syntax import masking
from irls.syntax.language import Language
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import NUMBER, REGION_START, SYMBOL, VALUE
from irls.syntax.statement import Fragment
from irls.syntax.templates import Node, ShapeError, Template, parse, split_list, walk
from irls.text.memos import memo

_VISIBILITIES = frozenset(("public", "private", "nested"))
_SEGMENTS = ("operandSegmentSizes", "operand_segment_sizes")


@dataclass(slots=True, eq=False)
class MlirForm(Form):
    kind: str = "operation"
    results: list[tuple[int, int | None]] = field(default_factory=list)
    """The slot of each result's name, and that of its count."""
    result_types: list[TypeRule] = field(default_factory=list)
    every_result: TypeRule | None = None
    """The type of each of its results, however many it has."""
    names: list[Name] = field(default_factory=list)
    mentions: list[Name] = field(default_factory=list)
    """Names that refer to a value and are no operands, as that of a tied result does."""
    successors: list[int] = field(default_factory=list)
    segments: Fragment | None = None
    """Where the sizes of the operands' groups are, if their roles depend on that."""
    plain: bool = False
    """It has one result or none, no region, no successor, and only names that are uses."""
    explained: bool = False
    """Its model accounts for all of its text."""
    exact: bool = False
    """It is written as some release, or its own ODS, says."""
    unfamiliar: bool = False
    """It has attributes where no known form has them."""
    unprefixed: bool = False
    """Its name has no dialect, and is no slip of one that needs none."""
    dialect: str | None = None
    """The default one where it stands."""
    meant: tuple[str, ...] = ()
    """The operations that its unknown name is a slip of."""

    @property
    def tells_types(self) -> bool:
        """Whether the types that it gives its values may support an error."""
        return self.explained and (self.generic or not self.model.is_sketch)

    @staticmethod
    def read(text: str, aliases: Aliases) -> Term:
        return terms.read(text, aliases)

    @staticmethod
    def read_attributes(text: str, aliases: Aliases) -> Dictionary:
        found = terms.read(text, aliases)
        return found if isinstance(found, Dictionary) else EMPTY


@memo(SHAPES_KEPT)
def form_of(shape: str, dialect: str | None, in_table: bool, models: Models) -> MlirForm:
    """`dialect` is the default one here, and `in_table` whether symbols are likely defined here."""
    template = parse(shape, Language.MLIR)
    if template.kind != "operation":
        return _other_form(template, shape)
    head = template.nodes[0].text if template.nodes else ""
    model = models.op(head.strip('"')) if head.startswith('"') else _model(head, dialect, models)
    form = _operation_form(model, template, shape, dialect, in_table, models)
    if model.former and not (model.has_exact_formats or _is_understood(form)):
        return _operation_form(model.former, template, shape, dialect, in_table, models)
    return form


def _is_understood(form: MlirForm) -> bool:
    uses = (name for name in form.names if name.binding is Binding.USE)
    has_roles = form.segments is not None or all(name.role for name in uses)
    return form.model.known and (has_roles or not form.model.operands)


def _operation_form(
    model: OpModel,
    template: Template,
    shape: str,
    dialect: str | None,
    in_table: bool,
    models: Models,
) -> MlirForm:
    head = template.nodes[0].text if template.nodes else ""
    generic = head.startswith('"')
    form = MlirForm(model, shape, template.nodes, template.error, generic)
    form.dialect = dialect
    form.results = _results(template.results)
    tokens = Tokens(template.nodes[1:], shape)
    form.words = frozenset(node.text for node in template.nodes[1:] if node.text[0].isalpha())
    _read_dictionaries(template.nodes[1:], form)
    form.symbol = _symbol_slot(form, in_table)
    declares = form.symbol is not None and not generic
    form.names, form.successors = read_names(tokens, declares)
    if form.error is None:
        if generic:
            _read_generic(form, tokens, models)
        else:
            _read_custom(form, tokens, models)
            is_sure = form.exact or form.unfamiliar or not model.has_exact_formats
            form.error = find_mistake(template, model, form.explained and is_sure)
    if form.error is None and not model.known:
        operands = len(form.names) if generic else None
        form.meant = names_meant(model.name, dialect, tokens, operands, models)
    form.unprefixed = "." not in head and not form.meant
    if form.error is not None:
        _give_up(form)
    if declares and (model.function or not model.known):
        _read_parameters(form)
    form.plain = (
        not (form.successors or form.mentions)
        and REGION_START not in shape
        and form.segments is None
        and not (form.results and (model.destinations or model.selects) and not form.result_types)
        and form.error is None
        and len(form.results) <= 1
        and all(count is None for _, count in form.results)
        and all(name.binding is Binding.USE for name in form.names)
    )
    return form


def _model(name: str, dialect: str | None, models: Models) -> OpModel:
    model = models.op(name)
    if "." in name and (model.known or dialect is None):
        return model
    # Old files write the operations of the former standard dialect bare, and have models so named.
    candidates = [f"{dialect}.{name}", name, f"builtin.{name}", f"func.{name}"]
    candidates += [f"std.{name}"] if dialect in (None, "func", "builtin") else []
    return next((found for found in map(models.op, candidates) if found.known), model)


def _other_form(template: Template, shape: str) -> MlirForm:
    form = MlirForm(OpModel(), shape, template.nodes, template.error, kind=template.kind)
    if template.kind == "label":
        form.names, _ = read_names(Tokens(template.nodes[1:], shape), has_parameters=False)
        for name in form.names:
            name.binding = Binding.DEFINITION
            name.type = Fragment(shape, *name.annotation) if name.annotation else None
    elif template.kind == "alias" and (wrong := keywords.in_value(template.nodes[2:])):
        form.error = form.error or ShapeError(wrong.message, wrong.word.start, wrong.word.end)
    return form


def _results(nodes: list[Node]) -> list[tuple[int, int | None]]:
    members = split_list([node for node in nodes if node.text != "="])
    return [
        (member[0].slot, member[-1].slot if member[-1].text == NUMBER else None)
        for member in members
        if member and member[0].text == VALUE
    ]


def _read_dictionaries(nodes: list[Node], form: Form) -> None:
    for node in nodes:
        group = node.children[0] if node.text == "<" and node.children else node
        if group.text == "{":
            _read_entries(group.children, form)


def _read_entries(nodes: list[Node], form: Form) -> None:
    for entry in split_list(nodes):
        if entry and entry[0].text[0].isalpha():
            value = entry[2:] if len(entry) != 2 or entry[1].text == "=" else entry[1:]
            value = value[0].children if len(entry) == 2 and entry[1].text == "(" else value
            start, end = (value[0].start, value[-1].end) if value else (0, 0)
            form.attributes[entry[0].text] = Fragment(form.shape, start, end)


def _symbol_slot(form: MlirForm, in_table: bool) -> int | None:
    if (name := form.attributes.get("sym_name")) and form.shape[name.start] == masking.STRING:
        return masking.count_slots(form.shape, 0, name.start)
    model, nodes = form.model, form.nodes[1:]
    if model.symbol or model.function:
        at = next((index for index, node in enumerate(nodes) if node.text == SYMBOL), None)
        return None if at is None else _renamed(nodes[at : at + 3]).slot
    if model.operands or model.formats or form.generic:
        return None
    # An unknown operation: `acme.kernel private @name ...`.
    lead = next((node for node in nodes if not node.text[0].isalpha()), None)
    if lead is None or lead.text != SYMBOL or form.results or "call" in model.name:
        return None
    owns_region = REGION_START in form.shape
    return lead.slot if in_table or owns_region or form.words & _VISIBILITIES else None


def _renamed(nodes: list[Node]) -> Node:
    """In `@target as("name")`, the symbol that is defined is the string."""
    texts = [node.text for node in walk(nodes[1:])]
    return nodes[2].children[0] if texts == ["as", "(", masking.STRING] else nodes[0]


def _read_generic(form: MlirForm, tokens: Tokens, models: Models) -> None:
    nodes = form.nodes
    colon = next((index for index, node in enumerate(nodes) if node.text == ":"), None)
    if len(nodes) < 2 or nodes[1].text != "(" or colon is None or nodes[-1].text in (":", "->"):
        message = "expected the operation's type, such as `: (i32) -> i32`"
        form.error = ShapeError(message, nodes[-1].start, nodes[-1].end)
        return
    for name in form.names:
        name.binding = Binding.USE
    if signature := read_signature(nodes[colon + 1 :], form.shape):
        for name, parameter in zip(form.names, signature.parameters, strict=False):
            name.type = parameter.type
        form.result_types = [
            spelled_types.written(result.type) for result in signature.results if result.type
        ]
    function_type = form.attributes.get("function_type")
    if function_type is not None:
        inside = [node for node in tokens.nodes if node.start >= function_type.start]
        outermost = [node for node in _outermost(inside) if node.end <= function_type.end]
        form.signature = read_signature(outermost, form.shape)
    form.explained = True
    form.segments = next(
        (form.attributes[key] for key in _SEGMENTS if key in form.attributes), None
    )
    if form.segments is None and form.model.operands:
        form.model = layout_for(form.model, len(form.names), models)
        if not _assign_in_order(form.names, form):
            form.model = opaque(form.model)


def _outermost(nodes: list[Node]) -> list[Node]:
    kept: list[Node] = []
    for node in nodes:
        if not kept or node.start >= kept[-1].end:
            kept.append(node)
    return kept


def _assign_in_order(names: list[Name], form: MlirForm) -> bool:
    roles = roles_in_order(form.model.operands, len(names), None, form.generic)
    for name, role in zip(names, roles or (), strict=False):
        name.role = role
    return roles is not None


def _read_custom(form: MlirForm, tokens: Tokens, models: Models) -> None:
    model, match = form.model, None
    if found := fit(model, tokens, models):
        form.model = model = found.model
        match = found.match
        form.explained, form.exact = True, found.is_exact
        form.unfamiliar = found.strictness is Strictness.OPEN
        for first, stop in match.clauses:
            clause = _outermost(tokens.nodes[first:stop])
            _read_entries(clause[0].children or clause, form)
        _apply(match, form)
    elif model.formats:
        form.model = opaque(model)
    elif model.operands and not model.function:
        uses = [name for name in form.names if name.binding is Binding.USE]
        undecided = any(name.binding is Binding.EITHER for name in form.names)
        if (undecided or not _assign_in_order(uses, form)) and (model.flow or not model.pure):
            form.model = opaque(model)
    roles = [name.role for name in form.names if name.binding is Binding.USE]
    spelled = match.types if match else {}
    solver = result_types.TypeSolver(model, form.shape, spelled, form.attributes, roles)
    is_counted = all(count is None for _, count in form.results)
    count = len(form.results) if is_counted else None
    solved = solver.results(count) if form.model is model else None
    form.every_result = solver.every_result() if solved and match else None
    trust_colon = not form.names or bool(model.allocates)
    guessed = result_types.guess_results(tokens, form.shape, trust_colon)
    form.result_types = guessed if guessed and (solved is None or match is None) else solved or []
    typing = match.arguments if match else {}
    for name in form.names:
        is_annotated = typing.get(name.slot, Typing.ANNOTATION) is Typing.ANNOTATION
        if name.binding is not Binding.USE and name.annotation and is_annotated:
            name.type = Fragment(form.shape, *name.annotation)
    if model.calls and (colon := [i for i, node in enumerate(form.nodes) if node.text == ":"]):
        form.signature = read_signature(form.nodes[colon[-1] :], form.shape)
    if found and (found.miscount or found.has_strange_word):
        form.model = opaque(model)


def _apply(match: Match, form: MlirForm) -> None:
    operands = {group_name(name) for name in form.model.operands}
    for attribute, span in match.attributes.items():
        form.attributes[attribute] = Fragment(form.shape, *span)
    if form.symbol is None and (span := match.attributes.get("sym_name", (0, 0)))[1]:
        symbols = (node for node in form.nodes if node.text == SYMBOL)
        form.symbol = next((node.slot for node in symbols if node.start == span[0]), None)
    for variables, span in match.customs:
        if span[1] > span[0]:
            fragment = Fragment(form.shape, *span)
            form.attributes.update({name: fragment for name in variables if name not in operands})
    _set_apart(match.mentions, form)
    for name in form.names:
        if name.slot in match.operands:
            name.binding, name.role = Binding.USE, match.operands[name.slot]
        elif name.slot in match.arguments:
            name.binding = Binding.DEFINITION
            if (typing := match.arguments[name.slot]) is not Typing.ANNOTATION:
                name.default_type = spelled_types.fixed("index" if typing is Typing.INDEX else None)
        else:
            _apply_custom(name, match, operands, form)
    if None in match.operands.values():
        _assign_in_order([name for name in form.names if name.binding is Binding.USE], form)
    _note_operand_types(match.types, form)


def _set_apart(mentions: Container[int], form: MlirForm) -> None:
    form.mentions += [name for name in form.names if name.slot in mentions]
    form.names = [name for name in form.names if name.slot not in mentions]


def _apply_custom(name: Name, match: Match, operands: set[str], form: MlirForm) -> None:
    variables = next((v for v, (start, end) in match.customs if start <= name.offset < end), ())
    roles = [variable for variable in variables if variable in operands]
    regions = {group_name(region) for region in form.model.regions}
    if roles and name.binding is Binding.EITHER and regions.isdisjoint(variables):
        name.binding = Binding.USE
    if name.binding is not Binding.DEFINITION and roles:
        name.role = roles[0]


def _note_operand_types(spelled: dict[str, list[Range]], form: MlirForm) -> None:
    uses = [name for name in form.names if name.binding is Binding.USE]
    order = {group_name(name): place for place, name in enumerate(form.model.operands)}
    for role, spans in spelled.items():
        group = [name for name in uses if name.role == role]
        if role == "operands" and len(group) != len(spans):
            # The types are in the order of the generic form, wherever the operands stand.
            group = sorted(uses, key=lambda name: order.get(name.role or "", len(order)))
        if len(group) == len(spans):
            for name, (start, end) in zip(group, spans, strict=True):
                if form.shape[start] not in ("<", masking.PARAMETERS):
                    name.type = Fragment(form.shape, start, end)


def _read_parameters(form: MlirForm) -> None:
    """A function's header can use nothing, so all of its names are definitions."""
    after = [node for node in form.nodes if node.slot == form.symbol]
    rest = [node for node in form.nodes if after and node.start > after[0].start]
    form.signature = read_signature(rest, form.shape)
    arrow = next((node.start for node in rest if node.text == "->"), len(form.shape))
    if form.model.function:
        tied = (name for name in form.names if name.offset > arrow and not name.annotation)
        _set_apart({name.slot for name in tied}, form)
    function_like = form.model.name.endswith(("func", "module"))
    for name in form.names:
        is_port = function_like and name.annotation and name.binding is Binding.EITHER
        if form.model.function or is_port:
            name.binding = Binding.DEFINITION
        if name.annotation and name.binding is not Binding.USE:
            name.type = Fragment(form.shape, *name.annotation)


def _give_up(form: MlirForm) -> None:
    """A broken operation may do anything with the names in it, and may define them."""
    form.model = opaque(form.model)
    form.explained = False
    for name in form.names:
        if name.binding is Binding.USE and REGION_START in form.shape:
            name.binding = Binding.EITHER
