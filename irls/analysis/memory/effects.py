"""What a function does to its arguments' memory, and how much of that its attributes say."""

from __future__ import annotations

from typing import Literal, NamedTuple

from irls.analysis.body import Context
from irls.analysis.scalar.comparison import Comparison
from irls.analysis.scalar.extents import Extent
from irls.analysis.scalar.linear import ZERO, Linear
from irls.dialects.promises import FunctionEffects, Words, allowed_accesses, joint_promises
from irls.ir.graph import Operation

Kind = Literal["read", "write", "free", "capture", "unknown", "start", "end", "return"]
"""`unknown` may read, write and capture. `start` and `end` bound a lifetime."""


Pairs = Literal["copy", "alike", "differently"]
"""A copy, or a structured operation and how it indexes the two. Only `differently` is wrong even
where they coincide."""


BEFORE, AMID, AFTER = range(3)
"""When an access happens, compared with all writes `elsewhere` by the same function or call."""

Pointer = tuple[int, Linear | None]
"""A root and an offset. A root is a parameter's number, or `~n` for the nth of `Summary.inner`."""

Constants = tuple[tuple[int, int | str], ...]
"""Parameters, each with the integer or the symbol that is passed to it."""

Alignment = tuple[int, int, int]
"""A parameter's number, an offset from it, and what that address must be a multiple of."""


class Root(NamedTuple):
    """A pointer that is not a parameter. A read defines one that is `loaded`."""

    kind: Literal["global", "null", "loaded", "fresh", "result"]
    size: Linear | None = None


class Effect(NamedTuple):
    """In its offset and its size, an integer unknown is the parameter of that number."""

    parameter: int
    """Or any other root."""
    kind: Kind
    offset: Linear = ZERO
    extent: Extent | None = None
    """None for anywhere in the object."""
    exact: bool = False
    """It covers all of the extent, and not just some part."""
    certain: bool = False
    """It happens in every call that returns."""
    computes: bool = False
    """It is a read of what the caller left there, which the callee then computes with."""
    value: Pointer | None = None
    """What a write stores, or the root that a read defines."""
    phase: int = AMID
    """Only of one that has a value."""
    is_checked: bool = False
    """A caller knows no better than the callee whether it is within bounds."""
    is_guarded: bool = False
    """The function may throw before it gets there, as a method of a closed file does."""


class Pairing(NamedTuple):
    """A read and a write by one operation, which must not overlap unless they coincide."""

    read: Effect
    write: Effect
    kind: Pairs


class Fresh(NamedTuple):
    size: Linear | None
    undefined: bool


class Check(NamedTuple):
    """A place where a function ends the program or unwinds, as its parameters alone decide."""

    parameters: frozenset[int]
    fails_if: frozenset[Comparison] = frozenset()
    """All of these hold when it does so. There are none if they are not known."""


class Heap(NamedTuple):
    """Who must free what a function allocates, and the families of its allocations and frees."""

    family: str | None = None
    """Of its result."""
    is_private: bool = False
    """Nothing else keeps its result."""
    is_owed: bool = False
    """Its callers must free its result."""
    may_skip: bool = False
    """It may return without trying to allocate."""
    made: tuple[tuple[int, str], ...] = ()
    """The family of each root that it allocates."""
    freed: tuple[tuple[int, str], ...] = ()
    may_free: frozenset[int] = frozenset()
    """Also the parameters of which no effect says so, since a flag or an unknown callee decides."""


class Summary(NamedTuple):
    parameters: int = 0
    """Anything may be done to the arguments after these."""
    effects: tuple[Effect, ...] = ()
    """The writes, and the reads that have a value, are in the order in which they run."""
    writes_elsewhere: bool = True
    """It may write memory that no root points into."""
    reads_elsewhere: bool = True
    returns: Pointer | None = None
    fresh: Fresh | None = None
    """Its result is a new heap object."""
    noalias: frozenset[int] = frozenset()
    pairings: tuple[Pairing, ...] = ()
    from_body: bool = False
    recursive: bool = False
    may_exit: bool = False
    """Its body may end the program, or unwind."""
    throws: bool = False
    """It is seen to throw on some path, and does not merely call what may."""
    checks: tuple[Check, ...] = ()
    never_returns: bool = False
    returns_twice: bool = False
    reallocates: frozenset[int] = frozenset()
    """The parameters that it has freed where its result is not null."""
    frees_by_state: bool = False
    """Not its arguments alone decide a free that is not certain, as with a reference count."""
    number: int | None = None
    """The integer that it always returns."""
    inner: tuple[Root, ...] = ()
    symbols: tuple[str, ...] = ()
    """The names of the roots that are globals, in their order."""
    choices: tuple[Pointer, ...] = ()
    """Its result is one of these."""
    members: tuple[tuple[int, Pointer], ...] = ()
    """The pointers in the aggregate that it returns, by their offsets."""
    moves_pointers: bool = False
    """Some effect has a value."""
    returns_unclobbered: bool = False
    """It writes elsewhere only on its way to unwind or to end the program."""
    deciding: tuple[int, ...] = ()
    """The parameters for which, if they are constants, a summary of its own is worth making."""
    alignments: tuple[Alignment, ...] = ()
    """What its accesses claim in every call that returns."""
    divisors: frozenset[int] = frozenset()
    """The parameters that every call divides by."""
    heap: Heap = Heap()
    takes_bindings: bool = False
    """Its parameters are those that a launch binds, and none of a call's arguments."""

    def without_symbols(self) -> Summary:
        """Its globals become pointers of which nothing is known."""
        inner = tuple(Root("loaded") if one.kind == "global" else one for one in self.inner)
        return self._replace(inner=inner, symbols=())


UNKNOWN = Summary()


def stated_summary(header: Operation, context: Context, *calls: Operation) -> Summary:
    """From the attributes of a declaration or of a call, and those of any `calls` to it."""
    stated, function = joint_promises((header, *calls), context)
    kinds = function.allocation_kinds
    effects: list[Effect] = []
    for number, words in enumerate(stated.parameters):
        if "allocptr" in words and kinds & {"free", "realloc"}:
            effects.append(Effect(number, "free", certain=True))
        else:
            effects += (Effect(number, kind) for kind in _kinds(words, function))
    fresh = None
    if "noalias" in stated.result or kinds & {"alloc", "realloc"}:
        # `allocsize` gives no size: there may be more bytes than it promises.
        fresh = Fresh(None, {"alloc", "uninitialized"} <= kinds)
    return Summary(
        len(stated.parameters),
        tuple(effects),
        "write" in function.on_other_memory,
        "read" in function.on_other_memory,
        next(((number, ZERO) for number in stated.having("returned")), None),
        fresh,
        stated.noalias,
        throws="noreturn" in function.returning and "nounwind" not in function.returning,
        never_returns="noreturn" in function.returning,
        returns_twice="returns_twice" in function.returning,
        reallocates=frozenset(stated.having("allocptr") if "realloc" in kinds else ()),
    )


def _kinds(words: Words, function: FunctionEffects) -> list[Kind]:
    kinds: list[Kind] = [*allowed_accesses(words, function)]
    if "nocapture" in words or "byval" in words:
        return kinds
    return ["unknown"] if len(kinds) == 2 else [*kinds, "capture"]
