"""The model of an operation or of a declared function: an `[ops]` or `[functions]` table."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from irls.ir.models.constraints import ConstraintModel
from irls.ir.models.invariants import InvariantModel
from irls.ir.models.keys import Operand, key, table_key
from irls.ir.models.launch import LaunchModel
from irls.ir.models.liveness import LivenessModel
from irls.ir.models.memory import MemoryModel
from irls.ir.models.parallel import ParallelModel
from irls.ir.models.shapes import ShapeModel
from irls.ir.models.tensors import TensorModel
from irls.ir.models.timeline import TimelineModel

FlowPoint = int | Literal["parent"]


@dataclass(frozen=True)
class FlowEdge:
    """One way for control to pass between an operation and its regions.

    An edge into a region that has no blocks, such as a missing `else`, goes to the parent.
    An argument or result that no edge feeds is made by the operation itself.
    """

    source: FlowPoint = key("parent", "The region that control leaves, or `parent` on entry.")
    target: FlowPoint = key("parent", "The region that control enters, or `parent` on exit.")
    operands: tuple[Operand, ...] = key((), "On entry, the operands that are passed along.")
    skip: int = key(0, "How many leading arguments or results of the target receive nothing.")
    from_last: bool = key(
        False, "If it carries more or fewer values than the target takes, the last ones pair up."
    )
    each: bool = key(False, "The edge also holds for every region after the one that it names.")


@dataclass(frozen=True, eq=False)
class OpModel:
    """Fields without a description are not keys."""

    name: str = ""
    known: bool = False
    has_exact_formats: bool = False
    """They are ODS's, or stand for upstream's parser. Other formats may be only a sketch."""
    is_sketch: bool = False
    """A user has written it for the analyses, and has stated no rule to hold the IR to."""
    former: OpModel | None = None
    """What a user's table meant to an earlier irls. It reads the text that this one cannot."""

    same_as: str | None = key(None, "Another operation, whose model this one starts from.")

    prototype: tuple[Literal["ptr", "int", "float", "void"], ...] = key(
        (),
        "A library function's result and then its parameters. The model applies only to calls "
        "that fit, and that are not `nobuiltin`. No other table inherits this key.",
    )

    # How it is written.
    operands: tuple[str, ...] = key(
        (), "Operand names in generic order; `name*` is variadic and `name?` optional."
    )
    results: tuple[str, ...] = key((), "Result names, marked like the operands.")
    regions: tuple[str, ...] = key((), "Region names, marked like the operands.")
    successors: tuple[str, ...] = key((), "Successor names, marked like the operands.")
    formats: tuple[str, ...] = key((), "ODS assembly formats; the first that fits is taken.")
    same_types: tuple[tuple[str, ...], ...] = key(
        (), "Sets of operands, results and attributes that have one type."
    )
    types: Mapping[str, str] = table_key(
        "Result types that the text leaves out: a type such as `index`, or "
        "`element(x)`, `bool(x)`, `tensor(x)` or `pointee(x)` of "
        "the operand or result x; `member(x)`, the "
        "member of x at the attribute `position`; `outer(x)`, the outer product of x and `rhs`; or "
        "`shuffled(x)`, which is x with a row for each index in the attribute `mask`. "
        "`!acme.ref<$x>` wraps the type in the attribute x, and `!acme.ref<>` names a type of "
        "which the text has only the parameters."
    )
    default_dialect: str | None = key(None, "The dialect of unprefixed operations in its regions.")

    # Structure.
    terminator: bool = key(False, "It ends a block.")
    isolated: bool = key(False, "Its regions cannot use values from outside.")
    graph: bool = key(False, "In its regions a use may come before its definition.")
    symbol: bool = key(False, "It defines a symbol.")
    symbol_table: bool = key(False, "Its region is a scope for symbols.")
    function: bool = key(False, "It defines or declares a function.")
    calls: str | None = key(None, "It is a call; the attribute or operand that holds the callee.")
    arguments: Operand | None = key(None, "The operands that a call passes. The default is all.")
    addresses: str | None = key(None, "The attribute that names the global that its result is.")

    # Control flow.
    branch: bool = key(False, "It passes operands to the arguments of its successors.")
    successor_operands: tuple[str, ...] = key(
        (), "For the generic form, the operands passed to each successor; empty for none."
    )
    flow: tuple[FlowEdge, ...] = key((), "How control and values pass through its regions.")
    forwards: tuple[Operand, ...] | None = key(
        None, "The operands that a terminator hands on. The default is all."
    )
    returns: bool = key(False, "It is a terminator that only hands its operands to its parent.")
    loop: bool = key(False, "Its regions may run more than once.")
    selects: tuple[Operand, ...] = key((), "Its result is one of these operands.")

    # Effects.
    pure: bool = key(False, "It has no effect on memory, and no other side effect.")
    constant: bool = key(False, "Its result is the constant in its `value` attribute.")
    recursive_effects: bool = key(False, "It has the effects of the operations in its regions.")
    views: Operand | None = key(None, "Its first result points into this operand's memory.")
    allocates: Literal["heap", "stack"] | None = key(None, "Its first result is fresh memory.")
    reads: tuple[Operand, ...] = key((), "The operands whose memory it reads.")
    writes: tuple[Operand, ...] = key((), "The operands whose memory it writes.")
    frees: tuple[Operand, ...] = key((), "The operands whose memory it frees.")
    family: str | None = key(
        None,
        "Its family of allocators, as in LLVM's `alloc-family`: what one member allocates, another "
        "must free. `same_as` does not inherit this key.",
    )
    captures: tuple[Operand, ...] = key((), "The operands whose address it keeps or stores.")
    other_effects: tuple[Literal["read", "write", "allocate", "free", "unknown"], ...] = key(
        (), "Effects that it has on something other than its operands."
    )
    destinations: tuple[Operand, ...] = key((), "The operands that its results are built in.")

    memory: MemoryModel | None = key(None, "Details of its addresses and accesses.")
    timeline: TimelineModel | None = key(None, "When its work is done, and what it waits for.")
    launch: LaunchModel | None = key(None, "Which kernel it runs, and what it gives it.")
    parallel: ParallelModel | None = key(None, "What it runs at the same time, or puts in order.")
    tensors: TensorModel | None = key(None, "How it bufferizes.")
    liveness: LivenessModel | None = key(None, "How it folds, and what can be removed from it.")
    constraints: ConstraintModel | None = key(None, "What ODS requires of it.")
    shapes: ShapeModel | None = key(None, "How the shapes of its operands and results must agree.")
    invariants: InvariantModel | None = key(None, "What else makes it valid.")

    @property
    def states_effects(self) -> bool:
        """False if the operation may read, write, free and capture whatever it is given."""
        if "unknown" in self.other_effects:
            return False
        return bool(
            self.pure
            or self.recursive_effects
            or self.views is not None
            or self.selects
            or self.allocates
            or self.reads
            or self.writes
            or self.frees
            or self.captures
            or self.other_effects
        )


LLVM_RELEASES = range(14, 23)
MLIR_RELEASES = range(17, 23)


class Variant(NamedTuple):
    """An operation as some releases have it. The one after the last known stands for all later."""

    releases: frozenset[int]
    model: OpModel


class History(NamedTuple):
    """An operation of one of upstream's dialects, across MLIR's releases."""

    releases: range
    """Those that have it, which may be none."""
    forms: tuple[Variant, ...] = ()
    """Its custom forms, as far as they are known. One without formats has only the generic form."""
    layouts: tuple[Variant, ...] = ()
    """Its lists of operands and results, for the generic form."""


class Pins(NamedTuple):
    """The releases that the configuration says the IR is for. None is any release."""

    llvm: int | None = None
    mlir: int | None = None


class Models(Hashable, Protocol):
    """Where the builders find models. LLVM's instructions are the dialect `ll`."""

    @property
    def pins(self) -> Pins: ...

    def op(self, name: str) -> OpModel:
        """An operation that has no model gets an empty one, with `known` false."""

    def is_upstream(self, name: str) -> bool:
        """Whether an operation's dialect is one of MLIR's own."""

    def history(self, name: str) -> History | None:
        """None if releases have no say in it, as in a user's operation."""

    def dialects(self) -> Mapping[str, bool]:
        """Each dialect that has models, and whether all of its operations have."""

    def names_in(self, dialect: str) -> frozenset[str]:
        """The operations of any release, if the dialect is known in full."""

    def function(self, name: str) -> OpModel | None:
        """The model of a declared function, by its name without the `@`."""
