"""uninitialized-read for tensors, with a fix that fills an accumulator first."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.bufferization.definitions import Definitions
from irls.analysis.bufferization.undefined import UndefinedRead, undefined_reads
from irls.dialects.calls import callee
from irls.dialects.tensors.computing import neutral_literal
from irls.dialects.tensors.tables import is_among
from irls.rules.fixing import rewriter_of
from irls.rules.rule import Finding, Fix, Related
from irls.text.span import Edit

_ALIASES_SHOWN = 4


def findings(body: Body) -> Iterator[Finding]:
    reported = set()
    for read in undefined_reads(body):
        use = read.use
        accumulates = is_among(use, use.op.model.destinations)
        if (use.op, use.value) in reported and not accumulates:
            continue
        reported.add((use.op, use.value))
        # What a first iteration accumulates into stays in the sum.
        always = read.on_every_path and (read.in_every_iteration or accumulates)
        yield Finding(
            "uninitialized-read",
            "warning" if always else "information",
            _message(read),
            use.op.span,
            tuple(_story(read, body)),
            _fill(read, body),
        )


def _message(read: UndefinedRead) -> str:
    use, op = read.use, read.use.op
    verb = "accumulates into" if is_among(use, op.model.destinations) else "computes with"
    when = "" if read.on_every_path else " on some paths"
    when += "" if read.in_every_iteration else " in the first iteration"
    actor = callee(op) or op.name
    return f"`{actor}` {verb} `{use.value.name}`, whose contents are undefined{when}"


def _story(read: UndefinedRead, body: Body) -> Iterator[Related]:
    empty, uses = read.empty, (read.use, *read.entries)
    maker = empty.op.name if empty.op else ""
    yield Related(empty.span, f"`{maker}` leaves `{empty.name}` undefined")
    if uses[-1].value is not empty:
        for alias in body.analysis(Definitions).steps(uses[-1].value, empty, _ALIASES_SHOWN)[::-1]:
            yield Related(
                alias.value.span, f"`{alias.value.name}` aliases `{alias.use.value.name}`"
            )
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
