"""uninitialized-read for tensors, with a fix that fills an accumulator first."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from irls.analysis.body import Body
from irls.analysis.bufferization import has_tensors
from irls.dialects.calls import callee
from irls.dialects.tensors.computing import neutral_literal
from irls.dialects.tensors.tables import is_among
from irls.rules.fixing import rewriter_of
from irls.rules.rule import Example, Finding, Fix, Related, Severity
from irls.syntax.language import Language
from irls.text.span import Edit

if TYPE_CHECKING:
    from irls.analysis.bufferization.definitions import Definitions
    from irls.analysis.bufferization.undefined import UndefinedRead

_ALIASES_SHOWN = 4


def uninitialized_tensors(body: Body) -> Iterator[Finding]:
    if not body.analysis(has_tensors):
        return
    from irls.analysis.bufferization.one_shot import OneShot
    from irls.analysis.bufferization.undefined import undefined_reads

    definitions, reported = body.analysis(OneShot).definitions, set()
    for read in undefined_reads(definitions):
        use = read.use
        accumulates = is_among(use, use.op.model.destinations)
        if (use.op, use.value) in reported and not accumulates:
            continue
        reported.add((use.op, use.value))
        # What a first iteration accumulates into stays in the sum.
        always = read.on_every_path and (read.in_every_iteration or accumulates)
        severity: Severity = "warning" if always else "information"
        notes, fix = tuple(_notes(read, definitions)), _fill(read, body)
        yield Finding("uninitialized-read", severity, _message(read), use.op.span, notes, fix)


def _message(read: UndefinedRead) -> str:
    use, op = read.use, read.use.op
    verb = "accumulates into" if is_among(use, op.model.destinations) else "computes with"
    when = "" if read.on_every_path else " on some paths"
    when += "" if read.in_every_iteration else " in the first iteration"
    actor = callee(op) or op.name
    return f"`{actor}` {verb} `{use.value.name}`, whose contents are undefined{when}"


def _notes(read: UndefinedRead, definitions: Definitions) -> Iterator[Related]:
    empty, uses = read.empty, (read.use, *read.entries)
    maker = empty.op.name if empty.op else ""
    yield Related(empty.span, f"`{maker}` leaves `{empty.name}` undefined")
    for alias in reversed(definitions.steps(uses[-1].value, empty, _ALIASES_SHOWN)):
        yield Related(alias.value.span, f"`{alias.value.name}` aliases `{alias.use.value.name}`")
    for entry in reversed(read.entries):
        yield Related(entry.span, f"`{entry.value.name}` enters the loop here")


def _fill(read: UndefinedRead, body: Body) -> Fix | None:
    literal = neutral_literal(read.use, body.context.models)
    use = read.entries[-1] if read.entries else read.use
    rewriter = body.analysis(rewriter_of)
    if literal is None or not read.on_every_path or not rewriter.can_insert_before(use.op):
        return None
    type_ = use.value.spelling
    number, _, element = literal.partition(" : ")
    neutral, filled = rewriter.fresh_name("%neutral"), rewriter.fresh_name("%init")
    statements = (
        f"{neutral} = arith.constant {literal}",
        f"{filled} = linalg.fill ins({neutral} : {element}) "
        f"outs({use.value.name} : {type_}) -> {type_}",
    )
    edits = (rewriter.insert_before(use.op, *statements), Edit(use.span, filled))
    if number.startswith("0x"):
        number = "-inf" if number.startswith("0xF") else "inf"
    return Fix(f"Fill `{use.value.name}` with {number} first", edits)


UNINITIALIZED_EXAMPLE = Example(
    Language.MLIR,
    bad="""\
func.func @dot(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<f32> {
  %empty = tensor.empty() : tensor<f32>
  %sum = linalg.dot ins(%a, %b : tensor<8xf32>, tensor<8xf32>)
                    outs(%empty : tensor<f32>) -> tensor<f32>
  return %sum : tensor<f32>
}
""",
    good="""\
func.func @dot(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<f32> {
  %empty = tensor.empty() : tensor<f32>
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  %sum = linalg.dot ins(%a, %b : tensor<8xf32>, tensor<8xf32>)
                    outs(%init : tensor<f32>) -> tensor<f32>
  return %sum : tensor<f32>
}
""",
)
