"""The nodes of alias scopes, access groups and memory profiles. Each check says what is wrong."""

from __future__ import annotations

from collections.abc import Callable

from irls.ir.attributes import String
from irls.ir.metadata import Reference
from irls.ir.terms import Aliases, Term
from irls.ir.verify.llvm.metadata.tuples import (
    UnreadError,
    integer_in,
    is_node,
    name_of,
    operands_of,
)

Judge = Callable[[str, Aliases], str | None]


def judge(check: Callable[[Term, Aliases], str | None]) -> Judge:
    def by_name(name: str, aliases: Aliases) -> str | None:
        try:
            return check(Reference(name), aliases)
        except UnreadError:
            return None

    return by_name


def _identity_fault(node: Term, operands: tuple[Term, ...], what: str, size: int) -> str | None:
    """A scope or a domain: an identity, then what it must have, then perhaps a description."""
    if len(operands) not in (size, size + 1):
        return f"{what} has {size} or {size + 1} operands, and {name_of(node)} has {len(operands)}"
    if operands[0] is not node and not isinstance(operands[0], String):
        return f"{what} starts with itself or a string, and {name_of(node)} does not"
    if operands[size:] and not isinstance(operands[size], String):
        return f"{what} is described by a string, and {name_of(node)} is not"
    return None


def _scopes(listed: Term, aliases: Aliases) -> str | None:
    for scope in operands_of(listed, aliases):
        if not is_node(scope):
            return f"{name_of(listed)} must list only scopes"
        operands = operands_of(scope, aliases)
        if message := _identity_fault(scope, operands, "a scope", 2):
            return message
        if not is_node(domain := operands[1]):
            return f"the second operand of the scope {name_of(scope)} must be its domain"
        if message := _identity_fault(domain, operands_of(domain, aliases), "a domain", 1):
            return message
    return None


def _single_scope(listed: Term, aliases: Aliases) -> str | None:
    if (count := len(operands_of(listed, aliases))) != 1:
        return f"expected a list of one scope, and {name_of(listed)} has {count}"
    return _scopes(listed, aliases)


def _access_groups(listed: Term, aliases: Aliases) -> str | None:
    for group in operands_of(listed, aliases):
        text = aliases(group.name) if isinstance(group, Reference) else ""
        if (
            not is_node(group)
            or operands_of(group, aliases)
            or not (text or "").startswith("distinct")
        ):
            return (
                f"an access group is `distinct !{{}}`, and {name_of(listed)} lists something else"
            )
    return None


def _call_stack(stack: Term, aliases: Aliases) -> str | None:
    frames = operands_of(stack, aliases)
    if not frames or any(integer_in(frame) is None for frame in frames):
        return f"a call stack is one or more integers, and {name_of(stack)} is not"
    return None


def _memory_profile(profile: Term, aliases: Aliases) -> str | None:
    contexts = operands_of(profile, aliases)
    if not contexts or not all(map(is_node, contexts)):
        return f"{name_of(profile)} must list one or more nodes"
    for context in contexts:
        operands = operands_of(context, aliases)
        if len(operands) < 2 or not is_node(operands[0]) or not isinstance(operands[1], String):
            return f"{name_of(context)} must start with a call stack and a string"
        if message := _call_stack(operands[0], aliases):
            return message
    return None


def _is_tag(operands: tuple[Term, ...]) -> bool:
    return len(operands) == 2 and all(isinstance(one, String) for one in operands)


def _relaxations(tags: Term, aliases: Aliases) -> str | None:
    operands = operands_of(tags, aliases)
    if _is_tag(operands) or all(
        is_node(one) and _is_tag(operands_of(one, aliases)) for one in operands
    ):
        return None
    return f"{name_of(tags)} must be a pair of strings, or a list of such pairs"


scopes_fault, single_scope_fault = judge(_scopes), judge(_single_scope)
access_groups_fault, relaxations_fault = judge(_access_groups), judge(_relaxations)
call_stack_fault, memory_profile_fault = judge(_call_stack), judge(_memory_profile)
