"""Finds the integer divisions that are undefined."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.analysis.memory.divisors import SIGNED
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.memory.undefined import undefined_uses
from irls.analysis.memory.zeros import Zeros
from irls.analysis.scalar.linear import integer_bits
from irls.dialects import calls
from irls.dialects.constants import constant_lanes
from irls.dialects.special_values import undefined_member
from irls.ir.graph import Operation, Use, Value
from irls.rules.behavior.causes import cause_story
from irls.rules.behavior.passed_values import Breach
from irls.rules.memory.dead_paths import DeadPaths
from irls.rules.memory.reporting import quoted
from irls.rules.memory.zero_story import zero_story


def wrong_division(body: Body, divisor: Use) -> Breach | None:
    op, dead = divisor.op, body.analysis(DeadPaths)
    value, memory = divisor.value, memory_of(body)
    name = calls.callee(op)
    what = f"{quoted(name) if name else 'this'} divides by"
    what += "" if value.slot < 0 else f" {quoted(value)}, which is"
    zero = body.analysis(Zeros).integer(value, op) if value.type.is_integer else None
    if zero is not None:
        found = Breach(op, f"{what} zero", zero_story(memory, value, zero, "zero"))
    elif (cause := body.analysis(undefined_uses).get(divisor)) is not None:
        found = Breach(op, f"{what} {cause.kind}", cause_story(cause, op))
    elif (state := _lane_state(value) or _counter_state(memory, divisor)) is not None:
        found = Breach(op, f"{what} {state}", [])
    elif op.model.memory and op.model.memory.arithmetic in SIGNED and _overflows(memory, op):
        found = Breach(op, "the smallest integer is divided by -1, which overflows", [])
    else:
        return None
    is_doubtful = dead.is_marked(op) if zero and zero.test else dead.may_be_ruled_out(op)
    return None if is_doubtful or dead.runs_into_unreachable(op) else found


def _lane_state(value: Value) -> str | None:
    if value.type.is_integer or 0 in (value.type.dimensions or ()):
        return None
    details = value.op.model.memory if value.op else None
    if 0 in (constant_lanes(value) or ()) or (details and details.arithmetic == "zero"):
        return "zero in a lane"
    kind = undefined_member(value)
    return kind and f"{kind} in a lane"


def _counter_state(memory: Memory, divisor: Use) -> str | None:
    values = memory.values
    number, node = values.evaluator.of(divisor.value), values.cfg.node_of[divisor.op.index]
    if len(number.terms) != 1 or node is None:
        return None
    ((counter, factor),) = number.terms
    induction = values.inductions.of(counter)
    if induction is None or induction.start.terms or not induction.step:
        return None
    first = number.constant + factor * induction.start.constant
    iteration, rest = divmod(-first, factor * induction.step)
    trips = values.inductions.trips(induction, node)
    if rest or iteration < 0 or trips is None:
        return None
    if iteration >= (1 if trips.terms else trips.constant):
        return None
    return f"zero in iteration {iteration} of the loop"


def _overflows(memory: Memory, op: Operation) -> bool:
    dividend, divisor = (use.value for use in op.operands)
    number, bits = memory.values.evaluator.of, integer_bits(dividend.type)
    if number(divisor).known != -1 or not 1 < bits <= 128:
        return False
    return number(dividend).known == -(1 << (bits - 1))
