"""Operations whose model has `maps`: their operands' shapes, their results and their payloads."""

from __future__ import annotations

import ast
from contextlib import suppress
from keyword import iskeyword

from irls.ir.attributes import AffineMap, Binary, Number, Variable
from irls.ir.models.equations import parse_map
from irls.ir.models.operation import OpModel
from irls.ir.terms import Term
from irls.ir.types import Opaque
from irls.ir.verify.mlir.comparing import differ
from irls.ir.verify.shapes import indexing
from irls.ir.verify.shapes.indexing import MAPS, Indexed
from irls.ir.verify.shapes.reading import Reading
from irls.ir.verify.shapes.sizes import Sizes, UndecidedError, spell_sizes, static
from irls.ir.verify.shapes.subjects import Subject

_ELEMENTS = "{0} is element({1}) if kind({1}) != 'vector'"


def body_requirements(model: OpModel) -> list[str]:
    """Its region takes an element of each operand, and yields one for each output."""
    of_operands = ["count(arguments) == count(operands)", _ELEMENTS.format("arguments", "operands")]
    match model.destinations:
        case (str(outputs),) if outputs.isidentifier() and not iskeyword(outputs):
            counts = f"count(yielded) == count({outputs})"
            return [*of_operands, counts, _ELEMENTS.format("yielded", outputs)]
    return of_operands


def applies(reading: Reading, output: Subject) -> None:
    """A body may be written as the name of its one operation, as in `{ arith.addf }`."""
    payload = reading.stated("payload")
    name = payload.parameters[0] if isinstance(payload, Opaque) and payload.parameters else payload
    model = reading.around.models.op(name.word or "")
    if not model.operands or any(group[-1] in "*?" for group in model.operands):
        return
    operands = reading.group("operands")
    # A map's operation may take only the inputs, and a reduction's takes the output first.
    if len(model.operands) not in (len(operands), len(operands) - 1):
        message = f"expected {len(model.operands)} operands for `{model.name}`"
        raise reading.fault(f"{message}, found {len(operands) - 1} and an output", "payload")
    if any({*model.operands, *model.results} <= set(same) for same in model.same_types):
        for operand in operands:
            reading.expect_element(operand, output)


def check(reading: Reading, texts: tuple[str, ...]) -> None:
    with suppress(UndecidedError):
        _check_operands(reading, texts)
    with suppress(UndecidedError):
        _check_results(reading)


def _check_operands(reading: Reading, texts: tuple[str, ...]) -> None:
    subjects = reading.group("operands")
    if reading.attribute(MAPS) is not None or not texts:
        maps = indexing.stated_maps(reading, len(subjects))
        if {type(one) for one in _subscripts(texts)} == {ast.Name}:
            indexing.check_projections(reading, subjects, maps)
    elif texts == ("...",):
        maps = _elementwise(subjects)
    else:
        what = "the number of operands"
        reading.expect_count(what, len(subjects), len(texts), "inputs and outputs", None)
        maps = _named_maps(reading, texts)
    kinds = None if texts else indexing.iterators(reading)
    if not maps:
        return
    loops = maps[0].dimensions if kinds is None else len(kinds)
    operands = list(map(Indexed, subjects, map(_shape, subjects), maps))
    indexing.check_sizes(reading, operands, indexing.extents_of(reading, operands, loops))


def _subscripts(texts: tuple[str, ...]) -> list[ast.expr]:
    return [subscript for text in texts for subscript in parse_map(text) or ()]


def _shape(subject: Subject) -> Sizes:
    """The loops take a whole vector at a time."""
    return () if subject.kind == "vector" else subject.shape


def _elementwise(subjects: list[Subject]) -> list[AffineMap]:
    """An operand without dimensions is the same in every iteration."""
    loops = len(_shape(subjects[-1])) if subjects else 0
    every = tuple(map(Variable, range(loops)))
    return [AffineMap(loops, 0, every if _shape(subject) else ()) for subject in subjects]


def _named_maps(reading: Reading, texts: tuple[str, ...]) -> list[AffineMap]:
    parsed = [parse_map(text) for text in texts]
    loops: dict[str, int] = {}
    lengths: dict[str, int] = {}
    for part in (part for one in _subscripts(texts) for part in ast.walk(one)):
        match part:
            case ast.Subscript(ast.Name(name), ast.Constant(int(place))):
                lengths[name] = max(lengths.get(name, 0), place + 1)
    values = {name: _factors(reading, name, length) for name, length in lengths.items()}

    def term(node: ast.expr) -> Term:
        match node:
            case ast.Name(name):
                return Variable(loops.setdefault(name, len(loops)))
            case ast.BinOp(left, sign, right):
                return Binary("+" if isinstance(sign, ast.Add) else "*", term(left), term(right))
            case ast.Subscript(ast.Name(name), ast.Constant(int(place))):
                return Number(values[name][place] if place < len(values[name]) else 1)
        return Number(ast.literal_eval(node))

    results = [tuple(map(term, nodes or ())) for nodes in parsed]
    return [AffineMap(len(loops), 0, subscripts) for subscripts in results]


def _factors(reading: Reading, name: str, length: int) -> tuple[int, ...]:
    """Strides or dilations, which are 1 if they are left out."""
    if reading.attribute(name) is None:
        return ()
    found = static(reading.sizes(name))
    if len(found) != length:
        message = f"expected the length of `{name}` to be {length}, found `{spell_sizes(found)}`"
        raise reading.fault(message, name)
    if 0 in found:
        raise reading.fault(f"expected no 0 in `{name}`, found `{spell_sizes(found)}`", name)
    return found


def _check_results(reading: Reading) -> None:
    roles = reading.op.model.destinations
    outputs = [one for role in roles if isinstance(role, str) for one in reading.group(role)]
    tensors = [one for one in outputs if one.kind == "tensor"]
    results = reading.group("results")
    if outputs and results:
        reason = "the outputs that are tensors"
        reading.expect_count("the number of results", len(results), len(tensors), reason, None)
    for result, output in zip(results, tensors, strict=False):
        if differ(result.type, output.type):
            message = (
                f"expected the type of {result.label} to be {output.quoted} "
                f"(that of {output.label}), found {result.quoted}"
            )
            raise reading.fault(message, result, [output], True, output.spelling)
