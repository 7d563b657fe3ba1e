"""What is known of a unit's values before any access to memory is looked at."""

from __future__ import annotations

from functools import cached_property, partial

from irls.analysis.body import Body
from irls.analysis.cfg.graph import Order
from irls.analysis.pointers.views import Views
from irls.analysis.scalar.conditions import Guards
from irls.analysis.scalar.evaluator import Integers
from irls.analysis.scalar.induction import Counters
from irls.analysis.scalar.linear import Linear
from irls.analysis.scalar.mem2reg import Slots
from irls.dialects.callees import Callees
from irls.ir.data_layout import Layout
from irls.ir.graph import Operation


class Values:
    def __init__(self, body: Body) -> None:
        self.graph = body.graph
        self.context = body.context
        self.order = Order(body.graph)
        self.callees = Callees(body.context)
        self.slots = Slots(self.order, self.callees, body.graph.operations, body.context.alias)
        self.layout = Layout(body.context.data_layout(), body.context.alias)
        # A bound method here would be a cycle, and would leave all of this to the collector.
        self.integers = Integers(self.slots, body.context, partial(_stepped, self.layout))
        self.views = Views(self.layout, self.integers)

    @cached_property
    def guards(self) -> Guards:
        return Guards(self.order, self.slots, self.integers)

    @cached_property
    def counters(self) -> Counters:
        return Counters(self.order, self.slots, self.integers, self.guards)


def _stepped(layout: Layout, integers: Integers, op: Operation) -> Linear | None:
    # Indices that are pointers are malformed, and would make this recursive.
    if not all(use.value.type.is_plain for use in op.operands[1:]):
        return None
    return Views(layout, integers).shift(op, op.model.memory, op.operands[0].value)
