"""What attributes and targets demand of a parameter, a result or an address."""

from __future__ import annotations

from typing import NamedTuple

from irls.dialects.declarations import Declarations
from irls.dialects.promises import function_attributes
from irls.ir.attributes import UNIT, Dictionary
from irls.ir.graph import Operation
from irls.ir.terms import Term
from irls.ir.types import Pointer, Type
from irls.text.memos import memo

_AMDGPU_CONSTANT_SPACES = (4, 6)


class Demands(NamedTuple):
    noundef: bool = False
    nonnull: bool = False
    dereferenceable: int = 0
    dereferenceable_or_null: int = 0
    alignment: int = 0
    range: tuple[int, int] | None = None
    """From the first up to the second, which may wrap around."""
    pointee: tuple[str, Term] | None = None
    """`byval` or `sret`, with its type."""

    @property
    def is_strict(self) -> bool:
        """Otherwise a value that is not as demanded only becomes poison."""
        return self.noundef or bool(self.dereferenceable or self.dereferenceable_or_null)


NO_DEMANDS = Demands()


@memo(4096)
def demands(*lists: Dictionary) -> Demands:
    """All of the lists hold, as those of a call and of its callee do."""
    stated = [(name.removeprefix("llvm."), term) for one in lists for name, term in one.entries]
    terms = dict(stated)

    def largest(word: str) -> int:
        numbers = (one.integer or 0 for name, term in stated if name == word for one in term.listed)
        return max(numbers, default=0)

    pointees = ((word, one) for word in ("byval", "sret") for one in terms.get(word, UNIT).listed)
    found = Demands(
        "noundef" in terms,
        "nonnull" in terms,
        largest("dereferenceable"),
        largest("dereferenceable_or_null"),
        largest("align"),
        _range(terms.get("range", UNIT)),
        next(pointees, None),
    )
    return NO_DEMANDS if found == NO_DEMANDS else found


def _range(stated: Term) -> tuple[int, int] | None:
    numbers = [one.integer for one in stated.parts() if one.integer is not None]
    return (numbers[0], numbers[1]) if len(numbers) == 2 else None


def stated_alignment(op: Operation) -> int:
    """Of an access, an allocation or a global. 0 if it states none."""
    stated = op.attribute("alignment")
    return max(stated.integer or 0, 0) if stated else 0


def allows_null(function: Operation, declarations: Declarations) -> bool:
    """Whether there may be memory at address zero, for the code in this function."""
    stated = function_attributes(function, declarations)
    if stated.get("null_pointer_is_valid") is not None:
        return True
    older = stated.get('"null-pointer-is-valid"') or stated.get("null-pointer-is-valid")
    return older is not None and older.word != "false"


def is_read_only_space(pointer: Type, declarations: Declarations) -> bool:
    """Whether the target of an LLVM IR module lets no program write through such a pointer."""
    if not isinstance(pointer, Pointer) or pointer.space not in _AMDGPU_CONSTANT_SPACES:
        return False
    return (declarations.alias("triple") or "").strip('"').startswith("amdgcn")
