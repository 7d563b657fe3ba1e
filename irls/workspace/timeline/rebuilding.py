"""What one of MLIR's passes that rebuild operations did, given that it left the text the same.

`mlir-opt` compares addresses and locations, so an identical new operation is a change. Each pass
rebuilds only some kinds of operation, and its dump shows whether there were any. Where releases
or the pass's options disagree, there is no answer.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from irls.syntax.language import Language
from irls.syntax.masking import SYMBOL
from irls.syntax.mlir.lexer import WORD_CHARACTER
from irls.syntax.outline import Outline
from irls.syntax.tokens import LOCAL
from irls.syntax.unit import Unit
from irls.workspace.timeline.passes import Pass

_OPERATION = re.compile(rf'\s*(%[^="]*= )?"?({WORD_CHARACTER}+)"?(.*)')
_HIDDEN = re.compile(r'\b(?:private|nested)(?: [\w ]*@|")')
# The `llvm` dialect cannot make a constant anew if its attribute has another type than its result.
_WELL_TYPED = re.compile(r"(?:\(|.*value = )[^:]+ : (\w+)(?:\) :|}> : \(\) ->) \1(?!\w)")
_CALLS, _RETURNS = ("call", "func.call"), ("return", "func.return")
_NEVER_CONSTANT = frozenset(
    (*_CALLS, "llvm.call", "memref.alloc", "memref.alloca", "memref.get_global", "tensor.empty")
)


class _Line(NamedTuple):
    has_result: bool
    name: str
    rest: str


class _Subject(NamedTuple):
    """What a pass ran on, or more."""

    functions: Sequence[Unit]
    """Those that have a body."""
    around: Sequence[str]
    is_exact: bool
    """It is one function, or one module with no regions but its functions."""

    def lines(self) -> Iterator[_Line]:
        yield from _read(self.around)
        for function in self.functions:
            yield from _read(function.lines)

    def callees(self) -> set[str]:
        calls = (line.rest for line in self.lines() if line.name in _CALLS)
        return {name for rest in calls for name in Language.MLIR.lexer.texts(rest, SYMBOL)}


def changed_in_place(run: Pass, outline: Outline) -> bool | None:
    """Whether a pass that left the text the same changed anything."""
    judge = next((judge for part, judge in _JUDGES.items() if part in run.name), None)
    if judge is None:
        return False
    # A pass of another project may share a part of the name, and nothing else.
    is_upstream = run.name.removesuffix("Pass") in _JUDGES
    return judge(_subject(run, outline)) if is_upstream else None


def has_body(function: Unit) -> bool:
    """In generic form, a declaration has an empty region."""
    return function.body_line is not None and len(function.lines) > function.body_line + 2


def _subject(run: Pass, outline: Outline) -> _Subject:
    layout, subject = outline.layout(run.section), run.dump.subject
    functions = [one for one in layout.functions if has_body(one)]
    if layout.frame.names.count(subject) == 1 and not _names_module(layout.frame.skeleton, subject):
        return _Subject([one for one in functions if one.name == subject], (), True)
    around = layout.frame.skeleton.lines
    regions = sum(line.rstrip().endswith("{") for line in around)
    return _Subject(functions, around, regions <= 1 and not subject.startswith("@"))


def _names_module(skeleton: Unit, symbol: str) -> bool:
    return any(symbol[1:] in line and line.rstrip().endswith("{") for line in skeleton.lines)


def _read(lines: Sequence[str]) -> Iterator[_Line]:
    for match in filter(None, map(_OPERATION.match, lines)):
        yield _Line(bool(match[1]), match[2], match[3].rstrip())


def _is_public(function: Unit) -> bool:
    return not _HIDDEN.search(function.lines[0])


def _returns(function: Unit) -> list[str]:
    return [line.rest for line in _read(function.lines) if line.name in _RETURNS]


def _constants(subject: _Subject) -> bool | None:
    """It makes every constant anew that it can reach, and does nothing without making one."""
    is_alone = not any(line.rstrip().endswith("{") for line in subject.around)
    reached = (one for one in subject.functions if is_alone or _is_public(one))
    if subject.is_exact and any(map(_starts_with_constant, reached)):
        return True
    values = (one for one in subject.lines() if one.has_result and one.name not in _NEVER_CONSTANT)
    have_operands = all(Language.MLIR.lexer.texts(one.rest, LOCAL) for one in values)
    return False if have_operands else None


def _starts_with_constant(function: Unit) -> bool:
    first = takewhile(
        lambda line: line.has_result and not line.rest.endswith("{"), _read(function.lines[1:])
    )
    return any(
        line.name == "arith.constant"
        or (line.name == "llvm.mlir.constant" and _WELL_TYPED.match(line.rest))
        for line in first
    )


def _dead_values(subject: _Subject) -> bool | None:
    """It rebuilds poison, the calls of private functions and, before MLIR 22, loops and `if`s."""
    if not all(map(_is_public, subject.functions)):
        return None
    bodies = [function.lines[1:] for function in subject.functions]
    for line in (line for body in bodies for line in _read(body)):
        has_region = line.rest.endswith("{") and not line.name.startswith("linalg.")
        if has_region or line.name == "ub.poison":
            return None
    return False if subject.is_exact else None


def _normalized_memrefs(subject: _Subject) -> bool | None:
    """It rebuilds the calls of each function whose memrefs it could normalize."""
    return None if subject.callees() else False


def _equivalent_results(subject: _Subject) -> bool | None:
    """It rebuilds the calls of functions that have a body. MLIR 22 spares the public ones."""
    callees = subject.callees()
    called = [one for one in subject.functions if one.name in callees]
    if subject.is_exact and any(not _is_public(one) and _returns(one) for one in called):
        return True
    return None if called else False


def _out_parameters(subject: _Subject) -> bool | None:
    """It rebuilds returns and calls. One that still returns a memref shows that it spared the
    public functions, which depends on the release and an option."""
    returning = [one for one in subject.functions if _returns(one)]
    if not returning and not subject.callees():
        return False
    if not subject.is_exact:
        return None
    if any(not _is_public(one) for one in returning):
        return True
    spares = any("memref<" in rest for one in returning for rest in _returns(one))
    return False if spares and all(map(_is_public, subject.functions)) else None


def _locations(subject: _Subject) -> bool | None:
    """It changes only locations, which a dump has for all operations or for none."""
    ends = (one.lines[-1] for one in subject.functions)
    return False if any(" loc(" in line for line in ends) else None


_JUDGES: dict[str, Callable[[_Subject], bool | None]] = {
    "BufferResultsToOutParams": _out_parameters,
    "DropEquivalentBufferResults": _equivalent_results,
    "LocationSnapshot": _locations,
    "NormalizeMemRefs": _normalized_memrefs,
    "RemoveDeadValues": _dead_values,
    "SCCP": _constants,
    "StripDebugInfo": _locations,
    "StripDebug": lambda _: None,
}
