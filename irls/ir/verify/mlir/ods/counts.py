"""Counts an operation's operands, results, regions and successors."""

from __future__ import annotations

from collections.abc import Sequence

from irls.ir.attributes import List
from irls.ir.graph import Operation
from irls.ir.mlir.forms import MlirForm
from irls.ir.mlir.result_types import Guess
from irls.ir.mlir.terms import read
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.mlir.ods.layout import formats_of, regions_of
from irls.ir.verify.mlir.ods.requirements import Leeway, Requirements
from irls.ir.verify.mlir.wording import counted
from irls.syntax.problem import Problem

_VERBS = {"operands": "takes"}


def check_counts(
    op: Operation, form: MlirForm, needs: Requirements, around: Surroundings
) -> Problem | None:
    counts = {"results": len(op.results)} if op.results else {}
    if form.generic:
        counts = {
            "operands": sum(name.successor is None for name in form.names),
            "results": len(op.results) or len(form.result_types),
            "regions": len(regions_of(op)),
            "successors": len(form.successors),
        }
    elif form.explained and not formats_of(op.model).custom and _lists_operands(needs):
        counts["operands"] = len(op.operands)
    for part, count in counts.items():
        if any(_fits(one, count) for one in needs.signatures(part, around)):
            continue
        signatures = list(needs.signatures(part, around))
        if needs.leeway(around) is not Leeway.AKIN or count <= max(map(len, signatures)):
            wanted = _amount(signatures[0], part[:-1])
            found = f"this one has {count or 'none'}"
            return fault(op, f"`{op.name}` {_VERBS.get(part, 'has')} {wanted}, but {found}")
    if form.generic:
        return _check_segments(op, form, needs, counts["operands"], around)
    return _check_result_names(op, form)


def _lists_operands(needs: Requirements) -> bool:
    """Any other format counts them as it reads them."""
    return all("operands" in text.split() for text in needs.model.formats)


def _bounds(groups: Sequence[str]) -> tuple[int, int | None]:
    marks = [group[-1] for group in groups]
    return len(marks) - marks.count("*") - marks.count("?"), None if "*" in marks else len(marks)


def _fits(groups: Sequence[str], count: int) -> bool:
    least, most = _bounds(groups)
    return least <= count and (most is None or count <= most)


def _amount(groups: Sequence[str], noun: str) -> str:
    least, most = _bounds(groups)
    if most is None:
        return f"at least {counted(least, noun)}"
    if least == most:
        return counted(least, noun)
    return f"{least} to {most} {noun}s" if least else f"at most {counted(most, noun)}"


def _check_result_names(op: Operation, form: MlirForm) -> Problem | None:
    if not (op.results and form.explained and formats_of(op.model).spell_results):
        return None
    rules = form.result_types
    if len(rules) == len(op.results) or any(isinstance(rule, Guess) for rule in rules):
        return None
    named, typed = counted(len(op.results), "result"), counted(len(rules), "result type")
    return fault(op, f"the operation names {named}, but has {typed}")


def _check_segments(
    op: Operation, form: MlirForm, needs: Requirements, count: int, around: Surroundings
) -> Problem | None:
    if form.segments is None or sum(one[-1] in "*?" for one in needs.model.operands) < 2:
        return None
    stated = read(form.segments.fill(op.statement.slots))
    sizes = [size for one in stated.listed if (size := one.integer) is not None]
    if not isinstance(stated, List) or len(sizes) != len(stated.members):
        return None
    own = needs.model.operands
    if sum(sizes) == count and len(own) == len(sizes) and not _wrong_group(own, sizes):
        return None
    signatures = list(needs.signatures("operands", around))
    pinned = needs.leeway(around) is Leeway.NONE
    fitting = [one for one in signatures if len(one) == len(sizes)]
    if sum(sizes) != count:
        message = f"the sizes add up to {sum(sizes)}, but there are {counted(count, 'operand')}"
    elif not fitting and (pinned or len(sizes) < min(map(len, signatures))):
        groups = f"{counted(len(signatures[0]), 'group')} of operands"
        message = f"`{op.name}` has {groups}, but there are {counted(len(sizes), 'size')}"
    elif fitting and all(wrong := [_wrong_group(one, sizes) for one in fitting]):
        message = f"`{op.name}` takes {wrong[0]}"
    else:
        return None
    return Problem("invalid-operation", message, op.statement.span_of(form.segments))


def _wrong_group(groups: Sequence[str], sizes: list[int]) -> str:
    for group, size in zip(groups, sizes, strict=True):
        if not _fits([group], size):
            return f"{_amount([group], 'operand')} as `{group.rstrip('?')}`, but the size is {size}"
    return ""
