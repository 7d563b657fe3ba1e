"""Compares a function in two dumps, whatever numbers the printer gave its names in each."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest
from textwrap import dedent

from irls.syntax.masking import ALIAS, COMMENT, STRING, VALUE
from irls.syntax.tokens import LOCAL, WORD, Lexer
from irls.text.cancellation import checkpoint
from irls.workspace.snapshot import View

# Aligning lines is quadratic at worst, so a longer stretch of changes is shown as replaced.
_LINES_TO_ALIGN = 4000


def is_same(first: View, second: View) -> bool:
    if _attributes(first) != _attributes(second):
        return False
    if first.unit == second.unit:
        return True
    for one, other in zip_longest(_code(first), _code(second)):
        if one is None or other is None:
            return False
        if one != other and _plain(first, one) != _plain(second, other):
            return False
    return True


def _attributes(view: View) -> str:
    """The dump of one LLVM function has its attributes only in the comment above it."""
    above = view.snapshot.text.line(view.line(0) - 1) if view.unit.name else ""
    return above if above.startswith("; Function Attrs:") else ""


def _code(view: View) -> Iterator[str]:
    comment = view.snapshot.language.comment
    lines = map(str.strip, view.unit.lines)
    return (line for line in lines if line and not line.startswith(comment))


def _plain(view: View, line: str) -> str:
    """Without what depends on how much was printed with the function: comments, the numbers of
    metadata, and the names of aliases."""

    def replacement(text: str) -> str:
        if text[0] not in "#!":
            return text if text[0] == "$" else ""
        if text[1].isdecimal():
            return text[0] + "_"
        return "#loc" if text.startswith("#loc") else view.module.alias(text) or text

    return view.snapshot.language.lexer.replace(line, replacement, ALIAS, COMMENT).rstrip()


class _Line:
    def __init__(self, text: str, lexer: Lexer) -> None:
        self.text = text
        self.names = list(map(_key, lexer.texts(text, LOCAL)))
        self.shape = lexer.replace(text, lambda _: VALUE, LOCAL).strip()

    def defined(self) -> list[str]:
        """The results, and the arguments in a label or in the header of a region."""
        shape = self.shape
        if shape.startswith("define") or self.text.lstrip()[:1] == "^" or shape == f"{VALUE}:":
            return self.names
        head, sign, _ = shape.partition("=")
        results = head.count(VALUE) if sign and not head.strip(f"{VALUE}0123456789:, ") else 0
        rests = enumerate(zip(self.names, shape.split(VALUE)[1:], strict=False))
        after_argument = (":", " =") if shape.endswith("{") else ()
        return [name for n, (name, rest) in rests if n < results or rest.startswith(after_argument)]


def compare(earlier: View, later: View) -> tuple[list[str], list[str]]:
    """The lines of both, with the names in `earlier` changed to those that `later` uses."""
    lexer = later.snapshot.language.lexer
    before, after = (
        [_Line(_plain(view, one), lexer) for one in dedent("\n".join(view.unit.lines)).split("\n")]
        for view in (earlier, later)
    )
    partners = _partners([one.shape for one in before], [one.shape for one in after], lexer)
    taken = {name for line in after for name in line.names}
    renamed: dict[str, str] = {}

    def respelled(name: str) -> str:
        new = renamed.get(_key(name), _key(name))
        return new if name[0] in "%^" else new[1:]

    # Labels and LLVM's phis name what comes later, so every definition is learned first. MLIR's
    # sibling regions use names again, so the second pass learns them again as it goes.
    for _ in range(2):
        lines = []
        for index, line in enumerate(before):
            checkpoint()
            defined = line.defined()
            twins = after[partners[index]].defined() if index in partners else []
            for name, twin in zip_longest(defined, twins[: len(defined)]):
                renamed[name] = twin or (f"{name}.old" if name in taken else name)
            lines.append(lexer.replace(line.text, respelled, LOCAL))
    return lines, [line.text for line in after]


def _partners(before: list[str], after: list[str], lexer: Lexer) -> dict[int, int]:
    """Lines pair up if they differ only in names, or else if they are the same operation."""

    def operation(shape: str) -> str:
        name = next(lexer.find(shape, WORD, STRING), None)
        return shape[: name[0].end] if name else shape

    partners = dict(_aligned(before, after))
    bounds = [(-1, -1), *sorted(partners.items()), (len(before), len(after))]
    for (old_start, new_start), (old_stop, new_stop) in pairwise(bounds):
        old = list(map(operation, before[old_start + 1 : old_stop]))
        new = list(map(operation, after[new_start + 1 : new_stop]))
        if old and new:
            partners |= {old_start + 1 + i: new_start + 1 + j for i, j in _aligned(old, new)}
    return partners


def _key(name: str) -> str:
    """An LLVM label is written without the `%` that its uses have."""
    return name if name[0] in "%^" else "%" + name


def _aligned(before: list[str], after: list[str]) -> Iterator[tuple[int, int]]:
    """Pairs of indices of the lines that stayed."""
    shorter = min(len(before), len(after))
    head = next((i for i in range(shorter) if before[i] != after[i]), shorter)
    tail = next((i for i in range(shorter - head) if before[~i] != after[~i]), shorter - head)
    yield from ((index, index) for index in range(head))
    yield from ((len(before) + ~index, len(after) + ~index) for index in range(tail))
    old, new = before[head : len(before) - tail], after[head : len(after) - tail]
    if max(len(old), len(new)) <= _LINES_TO_ALIGN:
        matcher = SequenceMatcher(None, old, new, autojunk=len(new) > 500)
        for first, second, size in matcher.get_matching_blocks():
            yield from ((head + first + step, head + second + step) for step in range(size))
