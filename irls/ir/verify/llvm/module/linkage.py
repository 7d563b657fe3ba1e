"""The rules of linkage, visibility, DLL storage and comdats, which all kinds of symbols share."""

from __future__ import annotations

from irls.ir.graph import Operation
from irls.ir.terms import Aliases
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.instructions.written import FaultError, quoted
from irls.ir.verify.llvm.module.clauses import LINKAGE, PREEMPTION, STORAGE, VISIBILITY, Clauses
from irls.ir.verify.llvm.reading import Subject
from irls.ir.verify.llvm.releases import ALWAYS, since
from irls.syntax.names import canonical
from irls.syntax.problem import Problem

DECLARING = ("external", "extern_weak")
_LOCAL = ("private", "internal")
# Pairs of keywords that exclude each other, and the releases in which they do.
_RIVALS = (
    *((local, shown, ALWAYS) for local in _LOCAL for shown in ("hidden", "protected")),
    *((local, "dllexport", since(16)) for local in _LOCAL),
    ("dso_local", "dllimport", ALWAYS),
    ("hidden", "dllimport", ALWAYS),
    ("protected", "dllimport", ALWAYS),
    ("hidden", "dllexport", since(16)),
)


def check_linkage(subject: Subject, clauses: Clauses, what: str, is_declaration: bool) -> None:
    """`what` is a `function`, a `variable`, an `alias` or an `ifunc`."""
    given, linkage = clauses.given, clauses.word(LINKAGE)
    if reason := _why_not(linkage, what, is_declaration, subject):
        raise FaultError(reason, given[LINKAGE])
    words = {
        given[kind].text: given[kind]
        for kind in (LINKAGE, PREEMPTION, VISIBILITY, STORAGE)
        if kind in given
    }
    for first, second, releases in _RIVALS:
        if first in words and second in words and subject.release.must_be(releases):
            raise FaultError(f"`{first}` and `{second}` exclude each other", words[second])
    is_elsewhere = is_declaration or linkage == "available_externally"
    if "dllimport" in words and not is_elsewhere and what != "ifunc":
        message = "what is `dllimport` must be defined elsewhere, and this is a definition"
        raise FaultError(message, words["dllimport"])
    if "comdat" in given and (is_elsewhere or linkage == "common"):
        which = "a declaration" if is_declaration else f"what is `{linkage}`"
        raise FaultError(f"{which} cannot be in a comdat", given["comdat"])


def _why_not(linkage: str, what: str, is_declaration: bool, subject: Subject) -> str | None:
    if linkage in ("common", "appending") and what != "variable":
        is_certain = what != "ifunc" or subject.release.must_be(since(15))
        return f"only a variable can be `{linkage}`" if is_certain else None
    if is_declaration and linkage not in ("", *DECLARING):
        return f"a declaration is `external` or `extern_weak`, not `{linkage}`"
    if linkage == "extern_weak" and not is_declaration and what != "ifunc":
        return "only a declaration can be `extern_weak`"
    return None


def missing_comdat(op: Operation, around: Surroundings) -> Problem | None:
    """A `comdat` without a name means the one that is named like the symbol."""
    symbol = canonical(op.symbol or "@")
    is_unnamed = symbol[1:].isdecimal()
    if "comdat" not in op.form.words or (around.derived(symbol, _has_comdat) and not is_unnamed):
        return None
    nodes = op.form.nodes
    at = max(at for at, node in enumerate(nodes) if node.text == "comdat")
    if [node.text for node in nodes[at + 1 : at + 2]] == ["("]:
        return None
    span, comdat = op.statement.span_of(nodes[at]), "$" + symbol[1:]
    if is_unnamed:
        return Problem("invalid-operation", "a symbol without a name must name its comdat", span)
    if around.is_undefined(comdat):
        return Problem("undefined-name", f"no comdat named {quoted(comdat)} is defined", span)
    return None


def _has_comdat(symbol: str, aliases: Aliases) -> bool:
    return aliases("$" + symbol[1:]) is not None
