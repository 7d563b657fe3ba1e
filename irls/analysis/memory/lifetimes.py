"""Which pointers dangle where: a forward analysis of frees and of lifetime markers.

Its facts are about roots, not objects. A phi dangles if what was passed to it did, and a value that
is defined anew does not, so that buffers which a loop renews or swaps are told apart.
"""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.pointers.inner import Inner
from irls.analysis.scalar.induction import passed_to
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.analysis.solver import settle
from irls.analysis.walk import walk
from irls.dialects import calls
from irls.ir.graph import Operation, Value

_USES = frozenset({"read", "write", "free", "unknown", "return"})
_RELEASES = frozenset({"free", "end"})


class State(NamedTuple):
    """Sets of roots, as bits."""

    must: int = 0
    """Released, or null, on every path."""
    may: int = 0
    """Released on some path."""
    among: int = 0
    """One of several that a released pointer may have been."""


class Lifetimes:
    def __init__(self, aliasing: Aliasing) -> None:
        self._aliasing = aliasing
        self._origins = aliasing.origins
        self._values = aliasing.values
        self.releases = [
            one for one in aliasing.accesses.all if one.kind in _RELEASES and self._releases(one)
        ]
        self.dangling: dict[Access, bool] = {}
        """In reverse postorder, each with whether it dangles on every path."""
        self.freed_on_return: dict[Term, bool] = {}
        """With whether that is so on every path. A path that unwinds or aborts does not count."""
        self._releasing = set(self.releases)
        self._users: dict[Term, list[Term]] = {}
        self._derivations: dict[Term, tuple[list[Term], bool]] = {}
        self._bits: dict[Term, int] = {}
        self._sources: dict[Term, tuple[list[Term], bool]] = {}
        self._events: dict[Node, list[tuple[int, Access | Term]]] = {}
        self._merged: dict[Node, list[Term]] = {}
        self._unwound: dict[Node, State] = {}
        """At the end of a node whose call has unwound, and so may not have got to its frees."""
        self._null_edges: dict[tuple[Node, Node], tuple[int, int]] = {}
        self._replaced: dict[Term, Term] = {}
        """The result of each reallocation, with the root that it was given."""
        self._confirming: dict[tuple[Node, Node], list[Term]] = {}
        """The roots that are known on an edge to have been reallocated."""
        if self.releases:
            for access in filter(self.reallocates, self.releases):
                self._replaced[access.op.results[0]] = self.root(access)
            self._track()
            self._find_null_edges()
            self._solve()

    def root(self, access: Access) -> Term:
        return self._origins.root(access.address.base)

    def reallocates(self, access: Access) -> bool:
        """Whether it is a free that has happened only where its call's result is not null."""
        op = access.op
        if access.kind != "free" or op.model.calls is None or not op.results:
            return False
        if (summary := self._aliasing.accesses.calls.get(op)) is None:
            return self._values.callees.model_of(op).allocates is not None
        passed = calls.arguments(op)
        return access.use in passed and passed.index(access.use) in summary.reallocates

    def is_doubtful(self, release: Access) -> bool:
        """Whether a callee may well not free here, by a constant argument or by its own state,
        or says in its result if it did.
        """
        summary = self._aliasing.accesses.calls.get(release.op)
        if summary is None or release.certain or self.reallocates(release):
            return False
        given = (self._values.evaluator.of(use.value) for use in calls.arguments(release.op))
        is_heard = any(result.uses for result in release.op.results)
        return summary.frees_by_state or is_heard or not all(one.terms for one in given)

    def _releases(self, access: Access) -> bool:
        if access.kind != "free":
            return access.kind == "end"
        if not access.certain and access.op.model.calls is None:
            return False  # Its condition tracks ownership, so it frees what it should.
        storage = self._aliasing.allocations.storage
        return any(
            storage(one) not in ("stack", "global") for one in self._aliasing.objects(access)
        )

    def _track(self) -> None:
        aliasing, cfg = self._aliasing, self._values.cfg
        released = {one for access in self.releases for one in aliasing.objects(access)}
        released.update(one for one in self._replaced if isinstance(one, Value))
        accesses = {access: None for one in released for access in aliasing.by_object.get(one, ())}
        for access in aliasing.accesses.all:
            if access in accesses and (node := cfg.node_of[access.op.index]):
                self._events.setdefault(node, []).append((access.op.index, access))
        walk(map(self.root, accesses), self._track_root)
        for events in self._events.values():
            # What a callee loads is defined before its accesses through that.
            events.sort(key=lambda event: (event[0], not isinstance(event[1], Inner)))

    def _track_root(self, root: Term) -> list[Term]:
        """Returns the roots that it may equal, which are tracked too."""
        origins = self._origins
        self._bits[root] = 1 << len(self._bits)
        sources, only_those = origins.sources(root)
        roots = [one for one in dict.fromkeys(map(origins.root, sources)) if one is not root]
        self._sources[root] = roots, only_those
        for source in roots:
            self._users.setdefault(source, []).append(root)
        place = self._values.mem2reg.definition(root)
        if place and place[1] >= 0:
            self._events.setdefault(place[0], []).append((place[1], root))
        elif place:
            self._merged.setdefault(place[0], []).append(root)
            return [*roots, *map(self._root_of, origins.choices(root) or ())]
        return roots

    def _root_of(self, pointer: Term) -> Term:
        return self._origins.root(self._origins.address(pointer).base)

    def _find_null_edges(self) -> None:
        """A null pointer needs no freeing, and a reallocation that returns null freed nothing."""
        if all(access.kind == "end" for access in self.releases):
            return
        for node in self._values.cfg.nodes:
            for target in node.successors:
                for holds in self._values.conditions.facts_on(node, target):
                    if isinstance(tested := holds.null_tested, Value | Merge):
                        self._note_test((node, target), self._root_of(tested), holds.relation)

    def _note_test(self, edge: tuple[Node, Node], root: Term, relation: str) -> None:
        old = self._replaced.get(root)
        if relation == "eq":
            null, kept = self._null_edges.get(edge, (0, 0))
            kept |= self._bits[old] if old else 0
            for derived in self._derived(old)[0] if old else ():
                kept |= self._bits[derived]
            self._null_edges[edge] = null | self._bits.get(root, 0), kept
        elif old is not None:
            self._confirming.setdefault(edge, []).append(old)

    def _solve(self) -> None:
        nodes = self._values.cfg.nodes
        entries: dict[Node, State] = {}
        exits: dict[Node, State] = {}

        def update(node: Node) -> list[Node]:
            if node.number and not any(source in exits for source in node.predecessors):
                return []
            entries[node] = self._enter(node, exits)
            state = self._run(node, entries[node], None)
            unwound = self._unwound.get(node)
            if node.targets and node.unwinds_to(node.targets[-1]):
                self._unwound[node] = self._run(node, entries[node], None, node.operations[-1])
            if (exits.get(node) == state and self._unwound.get(node) == unwound) or node.guessed:
                return []
            exits[node] = state
            return node.successors

        if not settle(nodes, update, self._values.budget):
            # One pass, in which nothing is known to dangle along the edges that lead back.
            self._unwound.clear()
            exits.update((node, State()) for node in nodes if not node.guessed)
            for node in nodes:
                update(node)
        for node in nodes:
            if node in entries:
                self._run(node, entries[node], self.dangling)
        returns = [exits[node] for node in self._values.cfg.returns if node in exits]
        must, may, among = -1, 0, 0
        for state in returns:
            must, may, among = must & state.must, may | state.may, among | state.among
        self.freed_on_return = {
            root: bool(bit & must) for root, bit in self._bits.items() if bit & (may | among)
        }

    def _enter(self, node: Node, exits: dict[Node, State]) -> State:
        must, may, among = -1, 0, 0
        merged = self._merged.get(node, ())
        for edge, source in enumerate(node.predecessors):
            if (state := exits.get(source)) is None:
                continue
            if source in self._unwound and source.unwinds_to(node):
                state = self._unwound[source]
            if (nulls := self._null_edges.get((source, node))) is not None:
                kept = ~(nulls[0] | nulls[1])
                state = State(state.must & kept | nulls[0], state.may & kept, state.among & kept)
            for root in self._confirming.get((source, node), ()):
                state = self._released(root, True, state)
            edge_must, edge_may, edge_among = state
            for root in merged:
                bit = self._bits[root]
                passed = (
                    passed_to(root, node, source)
                    if isinstance(root, Merge)
                    else node.passed_to(root, edge)
                )
                always, ever = (
                    self._status(self._root_of(passed), state) if passed else (False, False)
                )
                edge_must = edge_must | bit if always else edge_must & ~bit
                edge_may = edge_may | bit if ever else edge_may & ~bit
                edge_among &= ~bit
            must, may, among = must & edge_must, may | edge_may, among | edge_among
        return State(must, may, among) if node.number else State()

    def _run(
        self,
        node: Node,
        state: State,
        found: dict[Access, bool] | None,
        unwinding: Operation | None = None,
    ) -> State:
        before, place = state, -1
        for index, event in self._events.get(node, ()):
            if index != place:
                before, place = state, index
            if not isinstance(event, Access):
                state = self._defined(event, state)
                before = state if isinstance(event, Inner) else before
                continue
            if event.op is unwinding:
                continue
            root = self.root(event)
            bit = self._bits[root]
            is_told = (event.certain or not event.indirect) and not event.is_guarded
            if found is not None and event.kind in _USES and is_told:
                # One call may free its arguments twice, but the order of its other effects is lost.
                seen = state if event.kind == "free" and event.certain else before
                if bit & (seen.may | seen.among):
                    found[event] = bool(bit & seen.must & seen.may)
            if event.kind == "start":
                derived, are_all = self._derived(root)
                kept = ~sum(self._bits[one] for one in (root, *derived)) if are_all else 0
                state = State(state.must & kept, state.may & kept, state.among & kept)
            elif event in self._releasing:
                state = self._released(root, event.certain and not self.reallocates(event), state)
            elif root in self._replaced and event.certain and event.kind in ("read", "write"):
                state = self._released(self._replaced[root], True, state)
        return state

    def _defined(self, root: Term, state: State) -> State:
        """A select is as its arms are, and anything else starts out alive."""
        bit = self._bits[root]
        always, ever = self._of_sources(root, state)
        must, may = state.must & ~bit | bit * always, state.may & ~bit | bit * ever
        return State(must, may, state.among & ~bit)

    def _released(self, root: Term, certain: bool, state: State) -> State:
        bit = self._bits[root]
        if bit & state.must & ~state.may:
            return state  # It is null, so nothing is freed.
        among = sum({self._bits[source] for source in self._sources[root][0]})
        state = State(state.must | bit * certain, state.may | bit, state.among | among)
        for derived in self._derived(root)[0]:
            bit, always = self._bits[derived], self._of_sources(derived, state)[0]
            state = State(state.must | bit * always, state.may | bit, state.among)
        return state

    def _derived(self, root: Term) -> tuple[list[Term], bool]:
        """The phis and selects that may equal a root, nearest first, and whether those are all."""
        if root not in self._derivations:
            found: dict[Term, Term | None] = {}
            users, budget = self._users, self._values.budget
            ended = walk(
                [root], lambda one: users.get(one, ()), budget, nearest_first=True, seen=found
            )
            self._derivations[root] = list(found)[1:], ended is Answer.NO
        return self._derivations[root]

    def _of_sources(self, root: Term, state: State) -> tuple[bool, bool]:
        sources, only_those = self._sources[root]
        answers = [self._status(source, state) for source in sources]
        always = only_those and bool(answers) and all(one[0] for one in answers)
        return always, any(one[1] for one in answers)

    def _status(self, root: Term, state: State) -> tuple[bool, bool]:
        """Whether a root is released or null on every path, and whether it is released on any."""
        if isinstance(root, Value) and self._aliasing.allocations.storage(root) == "null":
            return True, False
        bit = self._bits.get(root, 0)
        return bool(bit & state.must), bool(bit & state.may)
