"""Holds calls, returns and entry blocks to their functions' signatures."""

from __future__ import annotations

from collections.abc import Iterator

from irls.ir.graph import Operation, Signature
from irls.ir.mlir.terms import spelled_members
from irls.ir.types import Function
from irls.ir.verify.checking import Declared
from irls.ir.verify.mlir import functions
from irls.ir.verify.mlir.annotations import annotations_of
from irls.ir.verify.mlir.comparing import differ
from irls.ir.verify.mlir.expectations import result_types
from irls.ir.verify.mlir.passing import (
    Receiver,
    Strictness,
    awaited,
    check_passed,
    clash,
    counts_clash,
    of_texts,
    related,
)
from irls.ir.verify.mlir.site import Blame, Site, has_certain_roles, invariants_of
from irls.ir.verify.mlir.wording import counted, one_of, quoted
from irls.syntax.masking import SYMBOL
from irls.syntax.problem import Problem, Repair
from irls.text.span import Edit, Span


def signature_of(function: Operation) -> Signature | None:
    """Also of an `llvm.func` in generic form, which has the type `!llvm.func<i32 (i8, ...)>`."""
    text = function.spelled("function_type") or ""
    if not (function.form.generic and text.startswith("!llvm.func<")):
        return function.signature
    inside = text[len("!llvm.func<") : -1].strip()
    depth, start = 0, len(inside)
    while start and (depth or start == len(inside)):
        start -= 1
        depth += (inside[start] == ")") - (inside[start] == "(")
    parameters: list[str | None] = [*filter(None, spelled_members(inside[start + 1 : -1]))]
    variadic = parameters[-1:] == ["..."]
    return Signature(parameters[: len(parameters) - variadic], [inside[:start].strip()], variadic)


def _sound_signature(function: Operation, site: Site) -> Signature | None:
    """A malformed header has its own error."""
    is_broken = function.form.error or functions.check_header(function, site.around)
    return None if is_broken else signature_of(function)


def referred(op: Operation, attribute: str, site: Site) -> tuple[str, Declared] | None:
    name = op.spelled(attribute) or ""
    found = site.around.symbol(name, op) if name[:1] == "@" else None
    # An unknown operation that names a symbol may only be using it.
    is_sure = found is not None and (found.op.model.symbol or found.op.model.function)
    return (name, found) if found and is_sure else None


def attribute_span(op: Operation, attribute: str) -> Span:
    return op.statement.span_of(op.form.attributes[attribute])


def check_references(op: Operation, site: Site) -> Iterator[Blame]:
    for attribute, listed in invariants_of(op.model).refers_to.items():
        if (found := referred(op, attribute, site)) is None:
            continue
        name, model, kinds = found[0], found[1].op.model, listed.split()
        if model.known and model.name not in kinds and model.same_as not in kinds:
            message = f"`{op.name}` needs a {one_of(kinds)}, but `{name}` is a `{model.name}`"
            span = attribute_span(op, attribute)
            yield op, Problem("invalid-operation", message, span, related(name))


def check_call(op: Operation, site: Site) -> Iterator[Blame]:
    invariants, key = invariants_of(op.model), op.model.calls or ""
    if invariants.passing == "any" or (found := referred(op, key, site)) is None:
        return
    name, callee = found[0], found[1].op
    if _repeats_signature(op, callee):
        return
    if not callee.model.function:
        if callee.model.known and not callee.regions and not invariants.refers_to:
            message = f"expected a function, but `{name}` is a `{callee.name}`"
            yield op, Problem("invalid-operation", message, attribute_span(op, key), related(name))
    elif has_certain_roles(op) or not invariants.passing:
        # Without a format, only custom says which operands are the arguments.
        strictness = invariants.passing if op.form.generic or op.model.formats else "customary"
        if problem := _check_against(op, name, callee, strictness, site):
            yield op, problem


def _repeats_signature(op: Operation, callee: Operation) -> bool:
    """Nearly every call does, letter for letter, and then no type needs to be read."""
    written = None if op.form.generic else op.signature
    is_complete = written is not None and len(written.parameters) == len(op.operands)
    return is_complete and written == callee.signature


def check_unknown_call(op: Operation, site: Site) -> Iterator[Blame]:
    symbols = [node.slot for node in op.form.nodes if node.text == SYMBOL]
    name = op.statement.slots[symbols[0]] if len(symbols) == 1 else op.spelled("callee") or ""
    found = site.around.symbol(name, op) if name[:1] == "@" else None
    if found is None or not (found.op.model.function or found.op.name.endswith(".func")):
        return
    if problem := _check_against(op, name, found.op, "customary", site):
        yield op, problem


def _check_against(
    op: Operation, name: str, callee: Operation, strictness: Strictness, site: Site
) -> Problem | None:
    if (signature := _sound_signature(callee, site)) is None:
        return None
    aliases, model = site.around.alias, op.model
    passed = op.operands if model.arguments is None else op.group(model.arguments)
    takes = Receiver(
        f"`{name}` takes", of_texts(signature.parameters, aliases), lambda: name, signature.variadic
    )
    if problem := check_passed(op, passed, takes, strictness, site):
        return problem
    written = annotations_of(op.form).signature
    if written is None or (model.known and result_types(op, aliases) is None and strictness):
        strictness = "customary"
    fragments = [one.type for one in written.results if one.type] if written else []
    found = of_texts((one.fill(op.statement.slots) for one in fragments), aliases)
    gives = Receiver(f"`{name}` returns", of_texts(signature.results, aliases), lambda: name)
    if counts_clash([one.type for one in found], gives, strictness):
        count = counted(len(gives.wanted), "value")
        message = f"{gives.claim} {count}, but the call has {counted(len(found), 'result')}"
        return Problem("invalid-operation", message, op.name_span, related(name))
    if not len(fragments) == len(found) == len(gives.wanted):
        return None
    for fragment, one, wanted in zip(fragments, found, gives.wanted, strict=True):
        if clash(one.type, wanted.type, strictness):
            text, span = quoted(wanted.spelling), op.statement.span_of(fragment)
            message = f"{gives.claim} {text}, but the call gives {quoted(one.spelling)}"
            repair = Repair(f"Change the type to {text}", (Edit(span, wanted.spelling or ""),))
            is_spelled_so = not callee.form.generic
            return Problem(
                "type-mismatch", message, span, related(name), repair if is_spelled_so else None
            )
    return None


def check_function_value(op: Operation, site: Site) -> Iterator[Blame]:
    """The type of a function as a value is its signature."""
    found, types = referred(op, "value", site), result_types(op, site.around.alias)
    signature = _sound_signature(found[1].op, site) if found else None
    if found is None or signature is None or not types or (written := types[0]) is None:
        return
    sides = (of_texts(side, site.around.alias) for side in signature[:2])
    if differ(written.type, Function(*(tuple(one.type for one in side) for side in sides))):
        inputs, results = (", ".join(filter(None, side)) for side in signature[:2])
        actual = quoted(f"({inputs}) -> ({results})")
        message = f"`{found[0]}` has type {actual}, but is used here as {quoted(written.spelling)}"
        yield op, Problem("type-mismatch", message, attribute_span(op, "value"), related(found[0]))


def check_function(op: Operation, site: Site) -> Iterator[Blame]:
    """Its entry block, and each of its returns."""
    blocks = op.regions[0].blocks if op.regions else []
    if not blocks or (signature := signature_of(op)) is None:
        return
    if problem := _check_entry(op, signature, site):
        yield op, problem
    aliases, dialect = site.around.alias, op.name.partition(".")[0]
    wanted = of_texts(signature.results, aliases)
    for last in (block.operations[-1] for block in blocks if block.operations):
        strictness: Strictness = invariants_of(last.model).passing
        if last.name.partition(".")[0] != dialect or last.form.error:
            continue
        if not (last.model.known and op.model.known):
            if not last.name.endswith(".return"):
                continue
            strictness = "customary"
        elif not (last.model.returns or (last.model.terminator and strictness)):
            continue
        elif strictness is None and not _is_held_to_signature(op, last, site):
            strictness = "any" if op.model.is_sketch else "customary"
        results = awaited(wanted, aliases) if strictness == "awaited" else wanted
        receiver = Receiver(f"`{op.symbol}` returns", results, lambda: op.symbol_span)
        if problem := check_passed(last, last.operands, receiver, strictness, site):
            yield last, problem


def _is_held_to_signature(function: Operation, last: Operation, site: Site) -> bool:
    """ODS does not say so, and some dialects never count what a function returns."""
    return not function.model.is_sketch and site.around.models.is_upstream(last.name)


def _check_entry(op: Operation, signature: Signature, site: Site) -> Problem | None:
    entry, aliases = op.regions[0].blocks[0], site.around.alias
    if not op.model.function or site.certainty.is_misread(entry):
        return None
    is_exact = invariants_of(op.model).like is not None
    is_in_header = bool(entry.arguments) and entry.arguments[0].statement is op.statement
    if entry.label is None and (is_in_header or not signature.parameters):
        return None
    span, place = (entry.label and entry.span) or op.name_span, related(op.symbol_span)
    if is_in_header:
        if not is_exact:
            return None
        message = "the header names the function's arguments, so its entry block takes no label"
        return Problem("invalid-operation", message, span)
    wanted = of_texts(signature.parameters, aliases)
    if len(entry.arguments) != len(wanted):
        takes, has = counted(len(wanted), "argument"), len(entry.arguments) or "none"
        message = f"`{op.symbol}` takes {takes}, but its entry block has {has}"
        return Problem("invalid-operation", message, span, place) if is_exact else None
    for value, one in zip(entry.arguments, wanted, strict=True):
        known = value.type is not one.type and site.certainty.known(value, one.type)
        if known and clash(known.type, one.type, "exact" if is_exact else None):
            message = (
                f"`{op.symbol}` takes {quoted(one.spelling)}, "
                f"but `{value.name}` has type {quoted(known.spelling)}"
            )
            return Problem("type-mismatch", message, value.span, place)
    return None
