"""call-mismatch: a call and its callee disagree about how the arguments or the result travel."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.memory.summaries import memory_of
from irls.dialects import abi, calls
from irls.dialects.promises import function_attributes, is_replaceable, keywords
from irls.ir.attributes import EMPTY, Dictionary
from irls.ir.graph import Operation, Signature
from irls.ir.terms import Term
from irls.ir.types import Alias, Array, Float, Function, Integer, Opaque, Pointer, Struct
from irls.rules.behavior.callees import Call, Callee, calls_of
from irls.rules.memory.dead_paths import DeadPaths
from irls.rules.memory.reporting import quoted, report
from irls.rules.rule import Example, Finding, Related, Rule
from irls.syntax.language import Language

_NESTING_COMPARED = 4
_UNTYPED = ("naked", "thunk")


class _Mismatch(NamedTuple):
    message: str
    binds_declaration: bool = False
    """It is wrong even if the callee is only declared."""
    is_certain: bool = True


def _check(body: Body) -> Iterator[Finding]:
    for call in body.analysis(calls_of):
        op, callee = call.op, call.callee
        if callee is None or callee.name.startswith("@llvm."):
            continue
        header = callee.symbol.op
        if not (abi.has_llvm_abi(op) and abi.has_llvm_abi(header)):
            continue
        found = _convention(body, op, callee) or _types(body, op, callee)
        found = found or _attributes(body, call, callee)
        if found is None or _is_excused(body, op, header):
            continue
        is_defined = callee.symbol.has_body and not is_replaceable(header, body.context)
        certain = found.is_certain and (is_defined or found.binds_declaration)
        how = "defined" if callee.symbol.has_body else "declared"
        related = [Related(callee.name, f"{quoted(callee.name)} is {how} here")]
        yield from report(memory_of(body), "call-mismatch", certain, op, found.message, related)


def _is_excused(body: Body, call: Operation, header: Operation) -> bool:
    """A thunk hands on what its own type does not show, and assembly may take anything."""
    if "musttail" in keywords(call, "TailCallKind") and call.form.signature:
        caller = body.graph.function
        if caller and caller.form.signature and caller.form.signature.variadic:
            return True
    if any(
        name.strip('"') in _UNTYPED for name in function_attributes(header, body.context).by_name
    ):
        return True
    dead = body.analysis(DeadPaths)
    return dead.is_marked(call) if calls.callee(call) else dead.may_be_ruled_out(call)


def _convention(body: Body, call: Operation, callee: Callee) -> _Mismatch | None:
    ours, theirs = abi.convention(call), abi.convention(callee.symbol.op)
    if not abi.conventions_differ(ours, theirs):
        return None
    # These differ only in who pops the arguments. Clang calls `_CxxThrowException` so.
    is_about_popping = {ours, theirs} == {"ccc", "x86_stdcallcc"} and not callee.symbol.has_body
    if is_about_popping and function_attributes(call, body.context).get("noreturn") is not None:
        return None
    stated = "has the C convention" if ours == "ccc" else f"is `{ours}`"
    wanted = "has the C convention" if theirs == "ccc" else f"is `{theirs}`"
    return _Mismatch(f"this call {stated}, but {quoted(callee.name)} {wanted}", True)


class _Prototype(NamedTuple):
    parameters: list[Term]
    result: Term | None
    variadic: bool


def _types(body: Body, call: Operation, callee: Callee) -> _Mismatch | None:
    header, name = callee.symbol.op, quoted(callee.name)
    # MLIR's verifier compares those of a direct call.
    if not call.is_llvm and calls.callee(call):
        return None
    written, own = call.signature, header.signature
    if written is not None and own is not None and written[:2] == own[:2]:
        return None
    ours, theirs = _of_call(body, call, written), _of_function(body, header, own)
    if ours is None or theirs is None:
        return None
    # C declares `f()` so, and a dispatcher such as `objc_msgSend` is called with any type.
    if not callee.symbol.has_body and (theirs.variadic or not theirs.parameters):
        return None
    given, taken = len(ours.parameters), len(theirs.parameters)
    is_spare = theirs.variadic or abi.may_be_ignored(call, range(taken, given))
    if given < taken or (given > taken and not is_spare):
        count = f"{'at least ' * theirs.variadic}{taken} argument{'s' * (taken != 1)}"
        return _Mismatch(f"{name} takes {count}, but this call passes {given}")
    for number, (one, other) in enumerate(zip(ours.parameters, theirs.parameters, strict=False)):
        if _differ(body, call, one, other):
            if written is None or own is None:
                return _Mismatch(f"{name} takes another type as argument {number + 1}")
            return _Mismatch(
                f"argument {number + 1} is {quoted(written.parameters[number] or '')}, "
                f"but {name} takes {quoted(own.parameters[number] or '')}"
            )
    if not _results_differ(body, call, ours.result, theirs.result):
        return None
    if written is None or own is None:
        return _Mismatch(f"{name} does not return the type that this call expects")
    expected, returned = (quoted((*one.results, None)[0] or "void") for one in (written, own))
    # On most targets, a result that nothing uses is only a register that nothing reads.
    is_used = ours.result is None or any(result.uses for result in call.results)
    return _Mismatch(f"this call expects {expected}, but {name} returns {returned}", False, is_used)


def _of_call(body: Body, call: Operation, written: Signature | None) -> _Prototype | None:
    if written is not None:
        return _read(body, call, written)
    result = call.results[0].type if call.results else None
    return _Prototype([use.value.type for use in calls.arguments(call)], result, False)


def _of_function(body: Body, header: Operation, own: Signature | None) -> _Prototype | None:
    if own is not None:
        return _read(body, header, own)
    stated = header.attribute("function_type", body.context.alias)
    if not isinstance(stated, Function):
        return None
    inputs = [one for one in stated.inputs if one.word != "..."]
    results = [one for one in stated.results if one.word != "void"]
    return _Prototype(inputs, results[0] if results else None, len(inputs) < len(stated.inputs))


def _read(body: Body, op: Operation, signature: Signature) -> _Prototype:
    parameters, results = (
        [op.form.read(text or "", body.context.alias) for text in spelled]
        for spelled in (signature.parameters, signature.results)
    )
    return _Prototype(parameters, results[0] if results else None, signature.variadic)


def _results_differ(body: Body, call: Operation, ours: Term | None, theirs: Term | None) -> bool:
    """A number or a pointer may be dropped, as when a destructor returns `this`."""
    if ours is None:
        return theirs is not None and not isinstance(theirs, Integer | Pointer | Float | Opaque)
    return theirs is None or _differ(body, call, ours, theirs)


def _differ(body: Body, op: Operation, one: Term, other: Term, depth: int = 0) -> bool:
    """Merging functions takes structs by their members, and an address for its integer."""
    if one is other or depth > _NESTING_COMPARED:
        return False
    one, other = (abi.unnamed(type_, op, body.context.alias) for type_ in (one, other))
    if one is other or any(isinstance(type_, Opaque | Alias) for type_ in (one, other)):
        return False
    if isinstance(one, Struct) and isinstance(other, Struct):
        if one.members is None or other.members is None:
            return False
        pairs = dict.fromkeys(zip(one.members, other.members, strict=False))
        return len(one.members) != len(other.members) or any(
            _differ(body, op, *pair, depth + 1) for pair in pairs
        )
    if isinstance(one, Array) and isinstance(other, Array) and one.length == other.length:
        return _differ(body, op, one.element, other.element, depth + 1)
    if {type(one), type(other)} == {Pointer, Integer}:
        return _sizes_differ(body, one, other)
    return True


def _sizes_differ(body: Body, *types: Term) -> bool:
    one, other = map(memory_of(body).values.layout.of, types)
    return one is not None and other is not None and one.bits != other.bits


def _attributes(body: Body, call: Call, callee: Callee) -> _Mismatch | None:
    if call.attributes == callee.parameters:
        return None
    for number, taken in enumerate(callee.parameters or _bare_parameters(body, callee)):
        given = call.attributes[number] if number < len(call.attributes) else EMPTY
        if found := _passed_otherwise(body, call, callee, number, given, taken):
            return found
    return None


def _bare_parameters(body: Body, callee: Callee) -> tuple[Dictionary, ...]:
    """The generic form has no list of attributes if all are empty."""
    prototype = _of_function(body, callee.symbol.op, callee.symbol.op.signature)
    return (EMPTY,) * len(prototype.parameters) if prototype else ()


def _passed_otherwise(
    body: Body, call: Call, callee: Callee, number: int, given: Dictionary, taken: Dictionary
) -> _Mismatch | None:
    ours, theirs = abi.passing(given), abi.passing(taken)
    if ours == theirs:
        return None
    name, argument = quoted(callee.name), f"argument {number + 1}"
    if missing := sorted(theirs.keys() - ours.keys()):
        word = missing[0]
        instead = [one for one in ours if one not in theirs]
        # Back ends take an extension from the callee that is named, and flang relies on it.
        is_inherited = set(missing) <= set(abi.EXTENSIONS) and calls.callee(call.op) and not instead
        if is_inherited and not callee.symbol.has_body:
            return None
        passed = f"as `{instead[0]}`" if instead else "without that"
        # Older releases of MLIR have no attributes on calls.
        can_state = call.op.is_llvm or any(one.entries for one in call.attributes)
        message = f"{name} takes {argument} as `{word}`, but this call passes it {passed}"
        return _Mismatch(message, word in abi.IN_MEMORY or bool(instead), can_state)
    if extra := sorted(ours.keys() - theirs.keys()):
        message = f"this call passes {argument} as `{extra[0]}`, but {name} does not take it so"
        return _Mismatch(message, extra[0] in abi.IN_MEMORY)
    for word in ours.keys() & abi.IN_MEMORY:
        if (types := (*ours[word].listed, *theirs[word].listed))[1:] and _sizes_differ(
            body, *types[:2]
        ):
            return _Mismatch(f"the `{word}` type of {argument} has another size in {name}", True)
    return None


RULE = Rule(
    name="call-mismatch",
    severity="warning",
    summary="A call's convention, arguments or ABI attributes disagree with its callee's",
    explanation="""\
LLVM's verifier does not compare a call with its callee, and the optimizer may replace a call that
disagrees by `unreachable`. This compares the calling convention, the number and the types of the
arguments, the result, and `sret`, `byval`, `byref`, `inalloca`, `preallocated`, `inreg`, `signext`,
`zeroext`, `nest` and Swift's attributes. The call may be through an alias or a known pointer.

If the callee is only declared, or the linker may replace it, its types and the attributes of its
registers may be what is wrong, and give information. So does a result of the wrong type that
nothing uses. Dropping a scalar result, and passing an address as an integer of its size, are fine.
So are a `swiftself` or `swifterror` that the callee does not take, any call of a `"thunk"`, and
a call that leaves `zeroext` or `signext` to the declaration.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
define fastcc i32 @twice(i32 %n) {
  %r = add i32 %n, %n
  ret i32 %r
}

define i32 @four() {
  %r = call i32 @twice(i32 2)
  ret i32 %r
}
""",
            good="""\
define fastcc i32 @twice(i32 %n) {
  %r = add i32 %n, %n
  ret i32 %r
}

define i32 @four() {
  %r = call fastcc i32 @twice(i32 2)
  ret i32 %r
}
""",
        ),
    ),
    check=_check,
)
