"""Intrinsics that care where they are called, or where their arguments come from."""

from __future__ import annotations

from irls.ir.graph import Operation, Value, ValueKind
from irls.ir.llvm.terms import read
from irls.ir.metadata import Reference
from irls.ir.types import UNKNOWN, VOID, Integer, Pointer
from irls.ir.verify.llvm.instructions.kinds import understood
from irls.ir.verify.llvm.instructions.written import FaultError, counted, named, quoted
from irls.ir.verify.llvm.intrinsics.call import Call, Rule, bundles_of
from irls.ir.verify.llvm.metadata.scopes import single_scope_fault
from irls.ir.verify.llvm.reading import differ, slips
from irls.ir.verify.llvm.releases import since, word_set

_CASTS = ("bitcast", "addrspacecast", "getelementptr")
_LONGEST_CHAIN = 100
_OTHER_ASSUMPTIONS = ("ignore", "separate_storage")
_ASSUMED_OPERANDS = {
    "align": (2, 3),
    "nonnull": (1, 1),
    **dict.fromkeys(("dereferenceable", "dereferenceable_or_null", "separate_storage"), (2, 2)),
}
_ASSUMED_TYPES = {"align": (Pointer, Integer, Integer), "separate_storage": (Pointer, Pointer)}


def opcode_of(value: Value) -> str | None:
    """None where it cannot be told, and empty for what no instruction gives."""
    if value.kind is ValueKind.UNDEFINED or (value.op and value.op.form.error):
        return None
    return value.op.name.removeprefix("ll.") if value.op else ""


def stripped(value: Value) -> Value:
    for _ in range(_LONGEST_CHAIN):
        if value.op is None or opcode_of(value) not in _CASTS:
            break
        value = value.op.operands[0].value
    return value


def demand_alloca(call: Call, index: int) -> None:
    if opcode_of(stripped(call.arguments[index].value)) not in ("alloca", None):
        raise call.wrong(index, "an `alloca`")


def _lifetime(call: Call) -> None:
    """The form without a size came with the rule that it marks a whole `alloca`."""
    index, value = len(call.types) - 1, call.arguments[-1].value
    if index or value.name == "poison":
        return
    if opcode_of(value) not in ("alloca", "call", None):
        raise call.wrong(index, "an `alloca`")


def _function_at(call: Call, index: int, needs_body: bool) -> None:
    value = stripped(call.arguments[index].value)
    if value.kind is ValueKind.GLOBAL:
        target = call.around.symbol(value.name)
        if target is None or target.op.form.error or "alias" in target.op.form.words:
            return
        if target.op.signature is not None and (target.has_body or not needs_body):
            return
    if opcode_of(value) is not None:
        raise call.wrong(index, "a function that is defined here" if needs_body else "a function")


def _escape(call: Call) -> None:
    assert call.op.block is not None
    if call.op.block.index:
        raise call.fault("must be called in the entry block")
    for op in call.op.block.operations:
        if op is call.op:
            break
        if op.results == () and _is_call_of(op, "@llvm.localescape"):
            raise call.fault("may be called only once in a function")
    for index, use in enumerate(call.arguments):
        if use.value.name != "null":
            demand_alloca(call, index)


def _is_call_of(op: Operation, symbol: str) -> bool:
    callee = op.operand("callee")
    return callee is not None and callee.value.name == symbol


def _variadic_start(call: Call) -> None:
    signature = call.caller.signature
    if signature is not None and not signature.variadic and call.release.must_be(since(19)):
        raise call.fault("can only be called in a function that takes `...`")


def _thread_local(call: Call) -> None:
    value = call.arguments[0].value
    if not call.release.must_be(since(19)) or opcode_of(value) is None:
        return
    target = call.around.symbol(value.name) if value.kind is ValueKind.GLOBAL else None
    if value.kind is not ValueKind.GLOBAL or (target and not target.op.has("thread_local")):
        raise call.wrong(0, "a global that is `thread_local`")


def _exception(call: Call) -> None:
    if opcode_of(call.arguments[0].value) not in ("catchpad", None):
        raise call.wrong(0, "a `catchpad`")


def _guard(call: Call) -> None:
    if call.op.form.nodes[0].text == "invoke":
        raise call.fault("cannot be invoked, only called")
    if all(tag != "deopt" for tag, _ in bundles_of(call.op)):
        raise call.fault('needs a `"deopt"` bundle')


def _deoptimize(call: Call) -> None:
    _guard(call)
    signature, block = call.caller.signature, call.op.block
    if signature is None or block is None or block.terminator is None:
        return
    spelled = next(iter(signature.results), None)
    returned = understood(read(spelled), call.around.alias) if spelled else VOID
    if differ(returned, call.result):
        raise call.wrong_type(-1, f"{named(returned)}, which its caller returns")
    last = block.terminator
    returns_it = [use.value for use in last.operands] == list(call.op.results)
    if not last.form.error and (
        last.index != call.op.index + 1 or last.successors or not returns_it
    ):
        raise call.fault("must be followed by a `ret` of its result")


def _assume(call: Call) -> None:
    if not call.parts.bundles:
        return
    known = {*word_set("function"), *word_set("parameter"), *_OTHER_ASSUMPTIONS}
    for (node, count), (tag, operands) in zip(call.parts.bundles, bundles_of(call.op), strict=True):
        if tag not in known and (call.release.is_known or slips(tag, known)):
            raise FaultError(f"expected the name of an attribute, not {quoted(tag)}", node)
        least, most = _ASSUMED_OPERANDS.get(tag, (count, count))
        if not least <= count <= most:
            takes = counted(most, "operand") if least == most else f"{least} or {most} operands"
            raise FaultError(f'`"{tag}"` takes {takes}, not {count}', node)
        for use, kind in zip(operands, _ASSUMED_TYPES.get(tag, ()), strict=False):
            type_ = understood(use.value.type, call.around.alias)
            if type_ is not UNKNOWN and not isinstance(type_, kind):
                what = "a pointer" if kind is Pointer else "an integer"
                message = f'`"{tag}"` needs {what} for {quoted(use.value.name)}, not {named(type_)}'
                raise FaultError(message, node, "type-mismatch")


def _scope_declaration(call: Call) -> None:
    stated = read(call.arguments[0].value.name.removeprefix("metadata").strip())
    name = stated.name if isinstance(stated, Reference) else None
    if name and (message := call.around.derived(name, single_scope_fault)):
        raise FaultError(message, call.parts.values[0][0], defined=name)


def _preallocation(call: Call) -> None:
    if call.name.endswith("setup"):
        if call.arguments[0].value.kind is not ValueKind.CONSTANT:
            raise call.wrong(0, "a literal number")
        return
    token = call.arguments[0].value
    if not call.comes_from(token, "call.preallocated.setup"):
        raise call.wrong(0, "a token from `@llvm.call.preallocated.setup`")
    if call.name.endswith("arg"):
        written = call.op.spelled("function_attributes") or ""
        if call.op.form.read_attributes(written, call.around.alias).get("preallocated") is None:
            raise call.fault("needs the attribute `preallocated` after its arguments")
        given = token.op.group("args") if token.op else []
        if given and (count := read(given[0].value.name).integer) is not None:
            call.demand(1, f"an index below {count}", range(count).__contains__)


RULES: dict[str, Rule] = {
    **dict.fromkeys(("lifetime.start", "lifetime.end"), _lifetime),
    **dict.fromkeys(("eh.exceptioncode", "eh.exceptionpointer"), _exception),
    "assume": _assume,
    "call.preallocated.": _preallocation,
    "experimental.deoptimize": _deoptimize,
    "experimental.guard": _guard,
    "experimental.noalias.scope.decl": _scope_declaration,
    "init.trampoline": lambda call: _function_at(call, 1, needs_body=False),
    "localescape": _escape,
    "localrecover": lambda call: _function_at(call, 0, needs_body=True),
    "stackprotector": lambda call: demand_alloca(call, 1),
    "threadlocal.address": _thread_local,
    "va_start": _variadic_start,
}
