"""Makes one program of the functions and globals of a section and of the files linked with it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

from irls.analysis.program.constraints import UNKNOWN, Constraints
from irls.analysis.program.gathering import constraints_of
from irls.analysis.program.initializers import initial_constraints
from irls.analysis.program.program import Program
from irls.analysis.program.solving import Part, Solution
from irls.dialects import calls
from irls.ir.data_layout import Layout
from irls.ir.graph import Operation, Signature
from irls.syntax.language import Language
from irls.workspace.linkage import is_local
from irls.workspace.module import SKELETON, Module
from irls.workspace.snapshot import Snapshot
from irls.workspace.symbols import Definition

_ENTRY = "@main"
_EMPTY_SIGNATURES = (Signature([], [], False), Signature([], ["void"], False))


@dataclass
class Linked:
    program: Program
    functions: dict[tuple[Module, int], Part]
    homes: dict[Part, tuple[Module, int]]
    """The unit of each function."""


def link(snapshot: Snapshot, asked: Module) -> Linked | str:
    """Or else why they are not a whole program that irls can follow."""
    group = snapshot.program.group if snapshot.program else None
    if group is not None and (group.problems or group.is_shared):
        return next(iter(group.problems), "the file is in several linked groups")
    modules = [asked, *(other.module(0) for other in snapshot.linked_snapshots())]
    if not all(module.is_whole for module in modules):
        return "the text is a pass dump, or is broken"
    parts: list[Part] = []
    functions: dict[tuple[Module, int], Part] = {}
    outside: dict[Hashable, None] = {}
    per_thread: set[Hashable] = set()
    for module in modules:
        for index, unit in enumerate(module.layout.functions):
            if module.has_body(index):
                with module.bodies.visiting([index]):
                    if module.bodies.graph(index).damaged:
                        return f"`{unit.name}` is broken"
                    constraints = module.run(index, constraints_of, constraints_of)
                resolve = partial(_symbol, module, index)
                functions[module, index] = Part(
                    resolve(unit.name or "@"), constraints, resolve, True
                )
            elif _takes_and_gives_nothing(module, index):
                resolve = partial(_symbol, module, index)
                parts.append(Part(resolve(unit.name or "@"), Constraints(()), resolve, True))
        parts += _globals(module, outside, per_thread)
    parts += functions.values()
    defined = {part.symbol for part in parts}
    if _ENTRY not in defined:
        # Then any function that nothing names may be where the program starts.
        unnamed = (
            part for (module, index), part in functions.items() if not is_named(module, index)
        )
        outside.update((part.symbol, None) for part in unnamed)
    named = (
        _symbol(module, index, name)
        for module in modules
        for index in (SKELETON, *range(len(module.layout.functions)))
        for name in module.unit(index).global_names
        if name[0] == "@"
    )
    outside.update((symbol, None) for symbol in named if symbol not in defined)
    # What one file only declares may be an alias in another.
    declared = [symbol for symbol in outside if isinstance(symbol, str) and symbol[0] == "@"]
    outside.update((_symbol(one, SKELETON, name), None) for one in modules for name in declared)
    solution = Solution(parts, _ENTRY, list(outside))
    solution.repeated.update(per_thread)
    if not solution.is_complete:
        return "following all of its pointers would take too long"
    homes = {part: home for home, part in functions.items()}
    return Linked(Program(solution, _ENTRY), functions, homes)


def _takes_and_gives_nothing(module: Module, declared: int) -> bool:
    """As `__cxa_pure_virtual`, to which no object escapes although a vtable leads there."""
    function = module.bodies.graph(declared).function
    return function is not None and function.signature in _EMPTY_SIGNATURES


def is_named(module: Module, function: int) -> bool:
    name = module.unit(function).name
    return any(one != function for one in module.calls.callers(function)) or (
        name in module.symbols.skeleton.symbols_used
    )


def _symbol(module: Module, index: int, name: str) -> Hashable:
    """Its name, or its definition if other files cannot name it."""
    definition = module.resolve(name, index)
    symbol = module.symbol(definition) if definition else None
    if symbol is not None and (aliasee := _aliasee(symbol.op)) is not None:
        definition = module.resolve(aliasee, index)
        symbol = module.symbol(definition) if definition else None
    if definition is None or symbol is None:
        return name
    if symbol.op.has("alias") and symbol.op.operand("aliasee") and not _aliasee(symbol.op):
        # Some part of another global, which `_globals` lets escape.
        return UNKNOWN
    is_declared = definition.function is not None and not symbol.has_body
    is_nested = definition.table.outer is not None and definition.table.outer.outer is not None
    return definition if (is_local(symbol.op) or is_nested) and not is_declared else definition.name


def _aliasee(symbol: Operation) -> str | None:
    use = symbol.operand("aliasee") if symbol.has("alias") else None
    return calls.addressed(use.value) if use else None


def name_of_symbol(symbol: Hashable) -> str:
    return symbol.name if isinstance(symbol, Definition) else str(symbol)


def _globals(
    module: Module, outside: dict[Hashable, None], per_thread: set[Hashable]
) -> list[Part]:
    """What is named by a global whose contents are not followed is known `outside`."""
    resolve, parts = partial(_symbol, module, SKELETON), []
    if module.language is not Language.LLVM:
        outside.update((resolve(name), None) for name in module.symbols.skeleton.symbols_used)
        return []
    layout = Layout(module.bodies.of(SKELETON).context.data_layout(), module.alias)
    for name in module.unit(SKELETON).global_names:
        definition = module.resolve(name, SKELETON) if name[0] == "@" else None
        symbol = module.symbol(definition) if definition and definition.function is None else None
        if symbol is None or symbol.op.model.function or _aliasee(symbol.op):
            continue
        if symbol.op.has("thread_local"):
            per_thread.add(resolve(name))
        constraints: Constraints | None = initial_constraints(name, symbol.op, layout)
        if constraints is not None:
            parts.append(Part(resolve(name), constraints, resolve, False))
        # The runtime reads `@llvm.global_ctors` and its like, and anything may be in a section.
        if constraints is None or name.startswith("@llvm.") or symbol.op.has("section"):
            named = (slot for slot in symbol.op.statement.slots if slot[0] == "@")
            is_declared = constraints is None and not symbol.op.operands
            outside.update((resolve(slot), None) for slot in named if not is_declared)
    return parts
