"""What a type holds by value, through the definitions of named types."""

from __future__ import annotations

from irls.ir.llvm.terms import definition
from irls.ir.terms import Aliases, Term
from irls.ir.types import Array, Named, Struct


def parts_within(type_: Term, aliases: Aliases) -> set[Term]:
    """Also the type itself, if it is not a name or if it contains itself."""
    found: set[Term] = set()
    pending = [definition(type_, aliases)]
    while pending:
        if (part := pending.pop()) in found:
            continue
        found.add(part)
        match part:
            case Named():
                pending.append(definition(part, aliases))
            case Array(_, element):
                pending.append(element)
            case Struct(_, members):
                pending += members or ()
    return found
