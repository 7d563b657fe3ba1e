"""Holds affine maps to their operands and memrefs, and operands to the polyhedral rules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from irls.ir.attributes import AffineMap, AffineSet
from irls.ir.graph import Operation, Use, Value
from irls.ir.mlir.terms import read
from irls.ir.terms import Aliases, Term
from irls.ir.types import Opaque, Shaped
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.mlir.builtin_terms import affine_flaw, expression_flaw, unreadable_flaw
from irls.ir.verify.mlir.comparing import differ
from irls.ir.verify.mlir.passing import related
from irls.ir.verify.mlir.site import Blame, Site, has_certain_roles, invariants_of
from irls.ir.verify.mlir.wording import counted, quoted
from irls.syntax.masking import ALIAS, COMMENT, NUMBER, PARAMETERS, VALUE
from irls.syntax.problem import Problem
from irls.syntax.templates import Node, split_list

_DEEPEST_NEST = 100
_SYMBOL, _DIMENSION, _NEITHER = range(3)
_APPLICATION = re.compile(
    rf"(?:(max|min) )?(?:{ALIAS}|affine_(?:map|set) [{PARAMETERS}<]) \(( \[)?"
)
_ONE_BOUND = re.compile(rf"(?:- )?{NUMBER}|{VALUE}")


class _Application(NamedTuple):
    map: Term | None
    dimensions: int
    symbols: int
    prefix: str | None = None


def _application(op: Operation, attribute: str, aliases: Aliases) -> _Application | None:
    """`#map(%i)[%n]` in custom form. None if the text is no such thing."""
    fragment = op.form.attributes[attribute]
    before = [node for node in op.form.nodes if node.start < fragment.start][-1:]
    nodes = [node for node in before if node.text in ("min", "max")]
    nodes += (node for node in op.form.nodes if fragment.start <= node.start < fragment.end)
    outline = " ".join(node.text for node in nodes)
    if _ONE_BOUND.fullmatch(outline) and op.model.loop:
        return _Application(None, 0, int(outline == VALUE))
    if (found := _APPLICATION.fullmatch(outline)) is None:
        return None
    groups = nodes[-2:] if found[2] else [nodes[-1], Node("[", 0, 0)]
    text = op.statement.text_of(nodes[bool(found[1])], nodes[-3 if found[2] else -2])
    dimensions, symbols = (len(split_list(group.children)) for group in groups)
    return _Application(read(text, aliases), dimensions, symbols, found[1])


def check_maps(op: Operation, around: Surroundings) -> Problem | None:
    invariants = invariants_of(op.model)
    for attribute, role in invariants.maps.items():
        memref = op.operand(invariants.subscripts.get(attribute, ""))
        if attribute not in op.form.attributes:
            is_empty = memref is not None and not op.form.generic
            problem = _check_rank(op, memref, 0) if memref and is_empty else None
        elif op.form.generic:
            problem = _check_generic(op, attribute, role, memref, around)
        elif memref is not None:
            problem = _check_subscripts(op, attribute, memref)
        else:
            problem = _check_application(op, attribute, around)
        if problem := problem or (_check_element(op, memref) if memref else None):
            return problem
    return None


def _at(op: Operation, attribute: str, message: str) -> Problem:
    return Problem(
        "invalid-operation", message, op.statement.span_of(op.form.attributes[attribute])
    )


def _check_application(op: Operation, attribute: str, around: Surroundings) -> Problem | None:
    if (written := _application(op, attribute, around.alias)) is None:
        expected = "a number, a value or a map" if op.model.loop else "a map or a set"
        found = quoted(op.spelled(attribute))
        message = f"expected {expected} with its operands, as in `#map(%i)[%n]`, but found {found}"
        return _at(op, attribute, message)
    # A malformed map has its own error.
    if not isinstance(map_ := written.map, AffineMap | AffineSet) or affine_flaw(map_):
        return None
    noun = "map" if isinstance(map_, AffineMap) else "set"
    if isinstance(map_, AffineSet) != bool(op.regions and not op.model.loop):
        return _at(op, attribute, f"`{op.name}` cannot take an affine {noun} here")
    for what, wanted, given in (
        ("dimension", map_.dimensions, written.dimensions),
        ("symbol", map_.symbols, written.symbols),
    ):
        if wanted != given:
            message = f"the {noun} has {counted(wanted, what)}, but is given {given or 'none'}"
            return _at(op, attribute, message)
    if op.model.loop and isinstance(map_, AffineMap):
        needed = "max" if attribute.startswith("lower") else "min"
        if written.prefix != needed and (written.prefix or len(map_.results) > 1):
            return _at(op, attribute, f"expected `{needed}` before the map of this bound")
    return _check_results(op, attribute, map_)


def _check_results(op: Operation, attribute: str, map_: Term) -> Problem | None:
    like = invariants_of(op.model).like
    count = len(map_.results) if isinstance(map_, AffineMap) else 1
    if like == "affine.apply" and count != 1:
        return _at(op, attribute, f"`{op.name}` needs a map with one result, but this has {count}")
    return None


def _check_generic(
    op: Operation, attribute: str, role: str, memref: Use | None, around: Surroundings
) -> Problem | None:
    map_ = op.attribute(attribute, around.alias)
    if not isinstance(map_, AffineMap | AffineSet):
        return None
    wanted, given = map_.dimensions + map_.symbols, len(op.group(role))
    if wanted != given:
        message = (
            f"`{attribute}` takes {counted(wanted, 'operand')}, but is given {given or 'none'}"
        )
        return _at(op, attribute, message)
    if memref is not None and isinstance(map_, AffineMap):
        return _check_rank(op, memref, len(map_.results))
    return _check_results(op, attribute, map_)


def _check_subscripts(op: Operation, attribute: str, memref: Use) -> Problem | None:
    fragment, text = op.form.attributes[attribute], op.spelled(attribute) or ""
    if COMMENT in op.form.shape[fragment.start : fragment.end]:
        return None
    term = read(f"[{text}]")
    if isinstance(term, Opaque):
        flaw = unreadable_flaw(term)
        return flaw and _at(op, attribute, flaw.message)
    # The reader drops `symbol(...)`, and with it what tells symbols from dimensions.
    dimensions = 0 if "symbol" in text else len(op.operands)
    flaw = next(filter(None, (expression_flaw(one, dimensions) for one in term.listed)), None)
    return _at(op, attribute, flaw.message) if flaw else _check_rank(op, memref, len(term.listed))


def _check_rank(op: Operation, memref: Use, count: int) -> Problem | None:
    value = memref.value
    if (sizes := value.type.dimensions) is None or len(sizes) == count:
        return None
    given = counted(count, "subscript")
    message = f"{quoted(value.spelling)} has rank {len(sizes)}, but is given {given}"
    return Problem("invalid-operation", message, memref.span, related(value.span))


def _check_element(op: Operation, memref: Use) -> Problem | None:
    """What is loaded or stored is an element, or else a vector of elements."""
    buffer, stored = memref.value, op.operand("value")
    accessed = stored.value if stored else op.results[0] if op.results else None
    if accessed is None or not isinstance(buffer.type, Shaped):
        return None
    is_element = any(rule.startswith("element") for rule in op.model.types.values())
    if differ(accessed.type if is_element else accessed.type.scalar, buffer.type.element):
        message = (
            f"{quoted(accessed.spelling)} does not fit the elements of {quoted(buffer.spelling)}"
        )
        return fault(op, message, "type-mismatch")
    return None


def check_operands(op: Operation, site: Site) -> Iterator[Blame]:
    """Outside the operations that control or access something, any index may be an operand."""
    invariants = invariants_of(op.model)
    if not (op.regions or invariants.subscripts) or not has_certain_roles(op):
        return
    for attribute, role in invariants.maps.items():
        uses = op.group(role)
        dimensions = len(uses)
        if attribute in op.form.attributes and attribute not in invariants.subscripts:
            if op.form.generic:
                dimensions = getattr(
                    op.attribute(attribute, site.around.alias), "dimensions", dimensions
                )
            elif written := _application(op, attribute, site.around.alias):
                dimensions = written.dimensions
        for number, use in enumerate(uses):
            limit = _DIMENSION if number < dimensions else _SYMBOL
            if _level(use.value, site) > limit and _shares_scope(op, use.value):
                yield op, _misplaced(use, limit)


def _misplaced(use: Use, limit: int) -> Problem:
    allowed = "be a constant or be defined outside all loops"
    if limit == _DIMENSION:
        allowed = "be a symbol, the counter of an affine loop, or an `affine.apply` of those"
    kind = "dimension" if limit == _DIMENSION else "symbol"
    message = f"`{use.value.name}` is not a valid affine {kind}, which must {allowed}"
    return Problem("invalid-operation", message, use.span, related(use.value.span))


def _is_plain_region(owner: Operation | None) -> bool:
    """Any other operation may start a scope, in which what it defines or inherits is a symbol."""
    invariants = owner.model.invariants if owner and not owner.model.same_as else None
    if owner is None or invariants is None or owner.model.isolated:
        return False
    return bool(invariants.maps or (invariants.like and owner.model.loop))


def _shares_scope(op: Operation, value: Value) -> bool:
    for ancestor in islice(op.ancestors(), _DEEPEST_NEST):
        if not _is_plain_region(ancestor):
            return False
        if value.block is not None and ancestor is value.block.region.op:
            return True
    return False


def _level(value: Value, site: Site) -> int:
    """The most that any release lets it be. What irls cannot tell is a symbol."""
    levels, pending = site.affine_levels, [value]
    started: set[Value] = set()
    while pending:
        one = pending.pop()
        if one in levels:
            continue
        if (level := _own_level(one)) is not None:
            levels[one] = level
            continue
        assert one.op is not None
        inputs = [use.value for use in one.op.operands]
        if one not in started:
            started.add(one)
            pending += [one, *(other for other in inputs if other not in started)]
            continue
        shared = (other for other in inputs if _shares_scope(one.op, other))
        level = max((levels.get(other, _SYMBOL) for other in shared), default=_SYMBOL)
        like = one.op.model.invariants.like if one.op.model.invariants else None
        keeps = like in ("affine.apply", "affine.delinearize_index")
        levels[one] = level if keeps or level == _SYMBOL else _NEITHER
    return levels[value]


def _own_level(value: Value) -> int | None:
    """None if it depends on the operands of its operation."""
    owner, op = value.block.region.op if value.block else None, value.op
    if owner is None or not _is_plain_region(owner):
        return _SYMBOL
    if op is None:
        like = owner.model.invariants.like if owner.model.invariants else None
        is_affine = like in ("affine.for", "affine.parallel")
        return _DIMENSION if is_affine else _NEITHER
    if op.model.reads and not op.regions:
        return _NEITHER
    asks_size = any(
        use.value.type is not value.type and not use.value.type.is_integer for use in op.operands
    )
    return _SYMBOL if not op.model.known or op.regions or asks_size else None
