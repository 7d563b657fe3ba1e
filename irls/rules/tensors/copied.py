"""Words a copy and its reason, for hidden-copy, the hover and the lens."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.bufferization.conflicts import Conflict, Obstacle, ReadOnly
from irls.analysis.bufferization.copies import Copy, certain_copies
from irls.analysis.pointers.naming import spell_bytes
from irls.dialects.calls import callee
from irls.dialects.flow import is_function_argument
from irls.dialects.tensors.tables import is_bufferizable, is_like, owner_of
from irls.ir.graph import Use
from irls.rules.rule import Finding, Related


def findings(body: Body) -> Iterator[Finding]:
    for copy in certain_copies(body):
        obstacle = copy.obstacle
        related = list(story(obstacle, body))
        if copy.use is not obstacle.write:
            related.append(Related(copy.use.op.span, f"`{copy.copied.name}` is copied here"))
        message = f"this write forces {spelled_copy(copy)}: {reason(obstacle)}"
        span = obstacle.write.op.span
        yield Finding("hidden-copy", "information", message, span, tuple(related))


def spelled_copy(copy: Copy) -> str:
    size = f"a `{copy.copied.spelling}`" if copy.size is None else spell_bytes(copy.size)
    return f"a copy of `{copy.copied.name}` ({size}{', in a loop' * copy.in_loop})"


def reason(obstacle: Obstacle) -> str:
    if isinstance(obstacle, Conflict):
        read, write = obstacle.read, obstacle.write
        name = f"`{read.value.name}`"
        if read.op is write.op and read is not write:
            return f"the same operation also reads {name}"
        if read is write or read.op.last < write.op.index:
            return f"{_actor(read)} needs the old contents of {name} again in the next iteration"
        return f"{_actor(read)} still needs the old contents of {name}"
    if isinstance(obstacle, ReadOnly):
        return f"`{obstacle.value.name}` {_why_read_only(obstacle)}"
    return f"the threads of a parallel loop would share `{obstacle.definition.name}`"


def story(obstacle: Obstacle, body: Body) -> Iterator[Related]:
    write = obstacle.write
    if isinstance(obstacle, ReadOnly):
        yield Related(obstacle.value.span, f"`{obstacle.value.name}` is not writable")
    else:
        yield Related(obstacle.definition.span, f"`{obstacle.definition.name}` is defined here")
    name = callee(write.op)
    symbol = body.context.symbol(name, write.op) if name else None
    if symbol is not None and not symbol.has_body:
        yield Related(write.span, f"`{name}` is only declared, and may write `{write.value.name}`")
    else:
        yield Related(write.span, f"{_actor(write)} writes `{write.value.name}` here")
    if isinstance(obstacle, Conflict):
        yield Related(obstacle.read.span, f"`{obstacle.read.value.name}` is read here")


def _actor(use: Use) -> str:
    return f"`{callee(use.op) or use.op.name}`"


def _why_read_only(obstacle: ReadOnly) -> str:
    owner = owner_of(obstacle.value)
    if owner is None or not is_bufferizable(owner):
        return "comes from an operation that cannot be bufferized"
    if is_function_argument(obstacle.value):
        return "is marked `bufferization.writable = false`"
    if is_like(owner, "from-buffer"):
        return "is not marked `writable`"
    return "is a constant" if owner.model.constant else "is read-only"
