"""The accesses of a level to memory that its members share and write, and when each one runs."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from irls.analysis.memory.access import Access
from irls.analysis.memory.effects import Kind
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.transfers import transfer
from irls.analysis.parallel.footprints import Footprint, Footprints, identity
from irls.analysis.parallel.formulas import Formulas
from irls.analysis.parallel.grids import role_of
from irls.analysis.parallel.levels import Level
from irls.analysis.parallel.nests import Dimension, Guard, Layer, Nests, Obstacle
from irls.analysis.parallel.ordering import may_hide_atomics
from irls.analysis.parallel.sharing import Sharing
from irls.analysis.scalar.linear import Linear
from irls.dialects import flow
from irls.dialects.callees import pick
from irls.dialects.effects import is_atomic
from irls.ir.graph import Operation, Use, Value


@dataclass(eq=False)
class Site:
    use: Use
    writes: bool
    footprint: Footprint
    dimensions: list[Dimension] = field(default_factory=list)
    """Those around the level, the level's own, and then those in it."""
    guards: list[Linear] = field(default_factory=list)
    depends_on_data: bool = False
    """What its iteration loads decides whether it runs."""
    is_exclusive: bool = False
    single: Operation | None = None
    """The region around it that only one thread of the team runs."""

    @property
    def op(self) -> Operation:
        return self.use.op

    @property
    def deciding(self) -> list[Linear]:
        """All that says whether it runs."""
        return [*self.guards, *(bound for one in self.dimensions for bound in one.bounds)]

    @property
    def counters(self) -> set[Hashable]:
        return {counter.term for one in self.dimensions for counter in one.counters}


class Sites:
    def __init__(
        self, memory: Memory, formulas: Formulas, nests: Nests, footprints: Footprints, level: Level
    ) -> None:
        self._memory = memory
        self._formulas = formulas
        self._nests = nests
        self._footprints = footprints
        self._level = level
        self.accesses: dict[Hashable, list[Access]] = {}
        """All in the level, by their base."""
        for op in memory.values.graph.operations[level.op.index + 1 : level.op.last + 1]:
            for access in self._accesses_of(op):
                self.accesses.setdefault(footprints.base_of(access.use.value), []).append(access)
        self._written = {
            base: None
            for base, accesses in self.accesses.items()
            if any(one.kind != "read" for one in accesses)
        }
        agreed = formulas.leaves(bound for one in level.dimensions for bound in one.bounds)
        self.sharing = Sharing(memory, level, agreed, partial(_is_among, footprints, self._written))

    def by_base(self) -> Iterator[list[Site]]:
        for base in self._written:
            sites = list(filter(None, map(self._site, self.accesses[base])))
            if any(one.writes for one in sites) and self._add_outer_layers(sites):
                yield sites

    def _accesses_of(self, op: Operation) -> list[Access]:
        memory, model = self._memory, op.model
        if memory.values.cfg.node_of[op.index] is None:
            return []
        if op in memory.values.mem2reg.explained and model.memory is not None:
            uses = pick(op, *model.reads, *model.writes)
            kind: Kind = "write" if model.writes else "read"
            found = (transfer(memory.values, kind, use, model.memory) for use in uses)
            return list(filter(None, found))
        if model.tensors is not None and model.tensors.like == "slice" and not op.results:
            targets = pick(op, *(model.tensors.writes or ()))
            return [Access("write", use) for use in targets if use.value.type.is_tensor]
        found_here = memory.aliasing.by_op.get(op, ())
        return [one for one in found_here if one.kind in ("read", "write", "unknown")]

    def _site(self, access: Access) -> Site | None:
        op, pointer, level = access.op, access.use.value, self._level
        if access.kind == "unknown":
            return None
        if pointer.type.is_tensor:
            is_output = pointer.op is None and pointer.block and pointer.block.region.op is level.op
            footprint = self._footprints.inserted(access.use) if is_output else None
        else:
            footprint = self._footprints.of(access)
            if footprint is not None and not self.sharing.is_shared(footprint.base):
                return None
        layers = self._nests.around(op, level.op) if footprint else None
        if footprint is None or layers is None or may_hide_atomics(self._memory, op):
            return None
        site = Site(access.use, access.kind == "write", footprint, is_exclusive=is_atomic(op))
        if not (self._add_regions(site) and self._add_layers(site, layers)):
            return None
        unknowns = self._formulas.leaves(footprint.numbers) - site.counters
        return site if all(map(self.sharing.is_uniform, unknowns)) else None

    def _add_regions(self, site: Site) -> bool:
        """False if it is not known which members run it."""
        level, teams = self._level, 0  # Those within the level.
        inside = [one for one in site.op.ancestors() if one.index > level.op.index]
        for op in reversed(inside):
            role = role_of(op)
            teams += role == "team"
            site.is_exclusive |= role == "exclusive"
            if role in ("single", "worksharing") and not teams:
                if role == "worksharing" or role_of(level.op) != "team":
                    return False
                site.single = op
        return True

    def _add_layers(self, site: Site, layers: Sequence[Layer]) -> bool:
        for layer in layers:
            if isinstance(layer, Obstacle):
                return False
            numbers = [layer.holds] if isinstance(layer, Guard) else layer.bounds
            unknowns = self._formulas.leaves(numbers) - site.counters
            varying = [one for one in unknowns if not self.sharing.is_uniform(one)]
            if varying and isinstance(layer, Guard) and layer.is_asserted:
                continue
            if varying:
                if not all(self._is_data(one, site) for one in varying):
                    return False
                site.depends_on_data = True
            elif isinstance(layer, Guard):
                site.guards.append(layer.holds)
            elif all(self._is_free(one) for one in unknowns):
                site.dimensions.append(layer)
            else:
                return False
        return set(self._level.dimensions) <= set(site.dimensions)

    def _is_data(self, term: Hashable, site: Site) -> bool:
        """Whether it is computed from what is loaded, and from no number of a thread."""
        if not isinstance(term, Value):
            return False
        inputs = set(self._memory.branches.inputs_of(term)) - site.counters
        makers = [
            one.op if isinstance(one, Value) else None
            for one in inputs
            if not self.sharing.is_uniform(one)
        ]
        return bool(makers) and all(op and self._loads_data(op, site) for op in makers)

    def _loads_data(self, op: Operation, site: Site) -> bool:
        """What the members write may be a flag that picks one of them. That is not so of the site's
        own memory, which the search for a maximum reads before it stores.
        """
        if op.model.memory is None or not op.model.memory.loads or is_atomic(op):
            return False
        bases = {self._footprints.base_of(use.value) for use in pick(op, *op.model.reads)}
        return self._written.keys().isdisjoint(bases - {identity(site.footprint.base)})

    def _is_free(self, symbol: Hashable) -> bool:
        """Whether it may be any number, as far as the function says."""
        if not isinstance(symbol, Value):
            return (
                isinstance(symbol, tuple) or self._memory.values.inductions.of(symbol) is not None
            )
        if (op := symbol.op) is None:
            owner = symbol.block.region.op if symbol.block else None
            return flow.is_function_argument(symbol) or (
                owner is not None
                and (owner.model.isolated or self._nests.dimensions(owner) is not None)
            )
        return not op.regions and bool(self._memory.branches.inputs_of(symbol))

    def _add_outer_layers(self, sites: list[Site]) -> bool:
        """Those that have a say in what the sites do."""
        leaves, layers = self._formulas.leaves, self._nests.around(self._level.op)
        needed = leaves(one for site in sites for one in (*site.footprint.numbers, *site.deciding))
        dimensions, guards = list[Dimension](), list[Linear]()
        for layer in reversed(layers or ()):
            if isinstance(layer, Guard) and needed & leaves([layer.holds]):
                guards.append(layer.holds)
                needed |= leaves([layer.holds])
            elif isinstance(layer, Dimension) and any(one.term in needed for one in layer.counters):
                dimensions.insert(0, layer)
                needed |= leaves(layer.bounds)
        for site in sites:
            site.dimensions[:0] = dimensions
            site.guards += guards
        return layers is not None


def _is_among(footprints: Footprints, bases: Container[Hashable], use: Use) -> bool:
    return footprints.base_of(use.value) in bases
