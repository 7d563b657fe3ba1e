"""Stack slots that are only loaded and stored, put in SSA form as `mem2reg` would.

Unoptimized code keeps every variable in one, so nothing about its pointers is known without this.
"""

from __future__ import annotations

from collections.abc import Callable

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.cfg.detours import Detours
from irls.analysis.cfg.graph import Cfg, Node
from irls.analysis.cfg.pruning import UNPRUNED
from irls.analysis.walk import Stop, closure, walk
from irls.dialects import flow
from irls.dialects.callees import Callees
from irls.dialects.constants import constant_integer
from irls.dialects.promises import is_volatile
from irls.ir import terms
from irls.ir.graph import Operation, Use, Value, in_text_order
from irls.ir.terms import Aliases


class Merge:
    """What a slot holds where paths join: the phi that the text does not have."""

    __slots__ = ("inputs", "node", "slot")

    def __init__(self, slot: Value, node: Node) -> None:
        self.slot = slot
        self.node = node
        self.inputs: dict[Node, Content] = {}
        """By predecessor."""


Content = Use | Merge | None
"""The operand that a store put there, a merge, or nothing yet."""

Term = Value | Merge


class Mem2Reg:
    def __init__(self, body: Body, cfg: Cfg, callees: Callees) -> None:
        self.cfg = cfg
        self.detours = Detours(cfg, body.budget)
        self.callees = callees
        self._aliases = body.context.alias
        self._budget = body.budget
        self.contents: dict[Operation, Content] = {}
        """What each load of a slot reads."""
        self.promoted: set[Value] = set()
        self.merges: dict[Node, list[Merge]] = {}
        self.unwritten: set[Merge] = set()
        """The merges that some path reaches without a store."""
        self.explained: set[Operation] = set()
        """The loads and stores of slots without lifetime markers, about which no more is to say."""
        for op in body.graph.operations:
            if op.model.allocates == "stack" and op.results:
                self._promote(op, op.results[0])

    def loaded(self, value: Value) -> Term | None:
        """What a value certainly equals, if it is loaded from a slot."""
        content = self.contents.get(value.op)  # type: ignore[arg-type]
        return content.value if isinstance(content, Use) else content

    def choices(self, term: Term) -> list[Term] | None:
        """What a merge, a phi or a select chooses from. Paths that store nothing are left out."""
        if isinstance(term, Merge):
            inputs = filter(None, term.inputs.values())
            return [one.value if isinstance(one, Use) else one for one in inputs]
        uses, pruning = flow.incoming(term), self.cfg.pruning
        if uses is not None and pruning is not UNPRUNED:
            if term.op is not None and term.op in pruning.selected:
                return [pruning.selected[term.op].value]
            if (place := self.cfg.definition(term)) is not None and place[1] < 0:
                node = place[0]
                passed = [node.passed_to(term, edge) for edge in range(len(node.passed))]
                if passed and None not in passed:
                    return list(dict.fromkeys(filter(None, passed)))
        return None if uses is None else [use.value for use in uses]

    def definition(self, term: Term) -> tuple[Node, int] | None:
        return (term.node, -1) if isinstance(term, Merge) else self.cfg.definition(term)

    def stores(self, load: Operation) -> tuple[list[Use], bool]:
        """The stored operands that reach a load of a slot, and whether some path has none."""
        content = self.contents[load]
        reached = closure([content], inputs_of) if content else []
        uses = sorted(
            (one for one in reached if isinstance(one, Use)), key=lambda use: use.op.index
        )
        return uses, content is None or content in self.unwritten

    def has_store(self, merge: Merge, test: Callable[[Use], bool]) -> Answer:
        """Whether any of the stored operands that reach a merge passes a test."""

        def visit(one: Use | Merge) -> list[Use | Merge] | Stop:
            return Stop.INTERRUPT if isinstance(one, Use) and test(one) else inputs_of(one)

        return walk(inputs_of(merge), visit, self._budget)

    def _promote(self, op: Operation, slot: Value) -> None:
        node_of, held = self.cfg.node_of, _held_type(op, slot, self._aliases)
        home = node_of[op.index]
        if home is None or held is None:
            return
        loads: list[Operation] = []
        writes: dict[Operation, Use | None] = {op: None}
        marked, launch = False, self.detours.launch_around(op)
        for use in slot.uses:
            user = use.op
            model, node = user.model, node_of[user.index]
            details = model.memory
            if node is None:
                continue
            if node.within is not home.within or is_volatile(user):
                return
            if self.detours.launch_around(user) is not launch:
                return
            if details is not None and details.loads and not model.writes:
                if not user.results or user.results[0].type != held:
                    return
                loads.append(user)
            elif details is not None and details.stores is not None and not model.reads:
                stored = user.operand(details.stores)
                if stored is None or stored is use or stored.value.type != held:
                    return
                writes[user] = stored
            elif (marker := self.callees.model_of(user).memory) and marker.lifetime:
                marked = True
                if marker.lifetime == "start":
                    writes[user] = None
            else:
                return
        if self.cfg.pruning.resumed and self._changes_unseen(writes):
            return
        if self._resolve(slot, loads, writes):
            self.promoted.add(slot)
            if not marked:
                self.explained.update(loads, writes)

    def _changes_unseen(self, writes: dict[Operation, Use | None]) -> bool:
        """Whether a call that returns again may find what was stored after it first returned."""
        return any(stored and self.detours.is_resumed(op) for op, stored in writes.items())

    def _resolve(
        self, slot: Value, loads: list[Operation], writes: dict[Operation, Use | None]
    ) -> bool:
        node_of = self.cfg.node_of
        final: dict[Node, Content] = {}
        found: dict[Operation, Content] = {}
        exposed: list[tuple[Node, Operation | Merge]] = []
        for op in in_text_order([*writes, *loads]):
            node = node_of[op.index]
            assert node is not None
            if op in writes:
                final[node] = writes[op]
            elif node in final:
                found[op] = final[node]
            else:
                exposed.append((node, op))
        if exposed and len(final) == 1:
            (content,) = final.values()
            found.update((op, content) for _, op in exposed if isinstance(op, Operation))
        elif exposed:
            merges = self._place_merges(slot, final)
            if merges is None:
                return False
            self._look_up(exposed, final, merges, found)
            self._find_unwritten(list(merges.values()))
            for node, merge in merges.items():
                self.merges.setdefault(node, []).append(merge)
        self.contents.update(found)
        return True

    def _place_merges(self, slot: Value, final: dict[Node, Content]) -> dict[Node, Merge] | None:
        """At the iterated dominance frontier of its stores. None if the budget ran out."""
        cfg, merges = self.cfg, dict[Node, Merge]()
        frontiers, home = cfg.frontiers, cfg.definition(slot)
        if frontiers is None or home is None:
            return None

        def place(stored: Node) -> list[Node]:
            joins = (one for one in frontiers.get(stored, ()) if one not in merges)
            new = [one for one in joins if one is not home[0] and cfg.dominates(home[0], one)]
            merges.update((node, Merge(slot, node)) for node in new)
            return new

        if walk(final, place, self._budget) is Answer.UNKNOWN:
            return None
        return (
            merges if self._budget.affords(sum(len(one.predecessors) for one in merges)) else None
        )

    def _look_up(
        self,
        exposed: list[tuple[Node, Operation | Merge]],
        final: dict[Node, Content],
        merges: dict[Node, Merge],
        found: dict[Operation, Content],
    ) -> None:
        """One sweep down the dominator tree. In a node come its merge, loads, stores and exit."""
        subtree = self.cfg.subtree
        events: list[tuple[int, Node, Content | Operation]] = []
        events += [(0, node, merge) for node, merge in merges.items()]
        events += [(1, node, load) for node, load in exposed]
        events += [(2, node, content) for node, content in final.items()]
        for node, merge in merges.items():
            events += [(3, source, merge) for source in node.predecessors if source.number >= 0]
        events.sort(key=lambda event: (subtree(event[1])[0], event[0]))
        visible: list[tuple[int, Content]] = [(len(self.cfg.nodes), None)]
        for step, node, subject in events:
            start, stop = subtree(node)
            while visible[-1][0] <= start:
                visible.pop()
            if isinstance(subject, Operation):
                found[subject] = visible[-1][1]
            elif step == 3 and isinstance(subject, Merge):
                subject.inputs[node] = visible[-1][1]
            else:
                visible.append((stop, subject))

    def _find_unwritten(self, merges: list[Merge]) -> None:
        users: dict[Content, list[Merge]] = {}
        for merge in merges:
            for content in merge.inputs.values():
                users.setdefault(content, []).append(merge)
        self.unwritten.update(closure(users.get(None, ()), lambda merge: users.get(merge, ())))


def inputs_of(content: Use | Merge) -> list[Use | Merge]:
    return list(filter(None, content.inputs.values())) if isinstance(content, Merge) else []


def _held_type(op: Operation, slot: Value, aliases: Aliases) -> terms.Term | None:
    """The type of the one value that an allocation has room for."""
    if op.operands and constant_integer(op.operands[0].value) != 1:
        return None
    return op.attribute("elem_type", aliases) or (
        slot.type.scalar if slot.type.dimensions == () else None
    )
