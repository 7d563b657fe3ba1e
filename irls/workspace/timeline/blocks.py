"""The blocks of an LLVM function or loop as text, apart from the numbers that printing gave."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from irls.syntax.language import Language
from irls.syntax.layout import outliner_of
from irls.syntax.masking import ALIAS, VALUE
from irls.syntax.tokens import LOCAL
from irls.text.memos import memo
from irls.workspace.timeline.likeness import PREDECESSORS

Name = int | str
"""A value or block: by its name with the `%`, or if it has none, by a number."""

_LEXER = Language.LLVM.lexer


class Line(NamedTuple):
    pieces: tuple[str, ...]
    """The text around the names."""
    names: tuple[Name, ...]
    shape: str
    """The code, without its numbered names and the numbers of its metadata."""
    in_code: int
    """How many of the names are not in the comment that lists a block's predecessors."""
    defines: bool
    """Whether its first name is that of its block or its result."""

    def text(self, numbers: Mapping[int, int]) -> str:
        spelled = [f"%{numbers[name]}" if isinstance(name, int) else name for name in self.names]
        if self.names and self.pieces[1].startswith(":"):
            spelled[0] = spelled[0][1:]
        return "".join(map(str.__add__, self.pieces, [*spelled, ""]))

    @property
    def targets(self) -> Iterator[Name]:
        pairs = zip(self.pieces, self.names, strict=False)
        return (name for before, name in pairs if before.endswith("label "))


@dataclass(frozen=True, eq=False)
class Block:
    label: Name
    lines: tuple[Line, ...]
    start: int
    """The line of the file that has its first."""
    is_in_loop: bool = False
    """In a loop's dump, whether it is neither the preheader nor an exit."""

    @cached_property
    def shapes(self) -> tuple[str, ...]:
        return tuple(line.shape for line in self.lines)

    @cached_property
    def distinct_shapes(self) -> frozenset[str]:
        return frozenset(self.shapes[1:])

    @cached_property
    def defined(self) -> tuple[Name, ...]:
        names = (line.names[0] for line in self.lines if line.defines)
        return tuple(dict.fromkeys((self.label, *names)))

    @cached_property
    def numbered(self) -> tuple[int, ...]:
        return tuple(name for name in self.defined if isinstance(name, int))

    @cached_property
    def mentioned(self) -> frozenset[Name]:
        return frozenset(name for line in self.lines for name in line.names[: line.in_code])

    @cached_property
    def successors(self) -> tuple[Name, ...]:
        return tuple(name for line in self.lines if "label" in line.shape for name in line.targets)

    def renamed(self, new: Mapping[Any, Name]) -> Block:
        lines = tuple(
            Line(pieces, tuple(map(new.get, names, names)), shape, in_code, defines)
            for pieces, names, shape, in_code, defines in self.lines
        )
        return replace(self, label=new.get(self.label, self.label), lines=lines)


def count_numbered_arguments(header: Sequence[str]) -> int:
    return sum(name[1:].isdecimal() for name in _LEXER.texts(" ".join(header), VALUE))


def read_blocks(lines: Sequence[str], start: int, arguments: int) -> list[Block]:
    """`lines` begin at line `start` of the file. The first `arguments` numbers never change, so
    they count as names. A loop's dump repeats an exit for each edge to it, and this does not."""
    is_label = outliner_of(Language.LLVM).label.match
    blocks: dict[Name, Block] = {}
    run: list[Line] = []
    label: Name = arguments
    first, is_in_loop = start, False
    for number, text in enumerate((*lines, ";"), start):
        code = text.strip()
        if not code and not run:
            continue
        if code[:1] == ";" or is_label(text):
            while run and not run[-1].shape:
                run.pop()
            if run:
                blocks.setdefault(label, Block(label, tuple(run), first, is_in_loop))
            run = []
            if code[0] == ";":
                is_in_loop = code == "; Loop:"
                continue
            label = _read_line(text, arguments).names[0]
        if not run:
            first = number
        run.append(_read_line(text, arguments))
    return list(blocks.values())


@memo(16384)
def _read_line(text: str, arguments: int) -> Line:
    names: list[Name] = []

    def cut(token: str) -> str:
        bare = token.removeprefix("%")
        is_numbered = bare.isdecimal() and len(bare) < 10 and int(bare) >= arguments
        names.append(int(bare) if is_numbered else f"%{bare}")
        return VALUE

    end = _LEXER.code_end(text) if ";" in text else len(text)
    code, comment = _LEXER.replace(text[:end].replace(VALUE, " "), cut, LOCAL), text[end:]
    in_code, comment = len(names), comment.replace(VALUE, " ")
    kept = ["%" if isinstance(name, int) else name for name in names]
    shape = "".join(map(str.__add__, code.split(VALUE), [*kept, ""]))
    shape = " ".join(_LEXER.replace(shape, lambda token: token[0], ALIAS).split())
    if comment.startswith(PREDECESSORS):
        comment = ";" + _LEXER.replace(comment[1:], cut, LOCAL)
    defines = code.lstrip().startswith((f"{VALUE} =", f"{VALUE}:"))
    return Line(tuple((code + comment).split(VALUE)), tuple(names), shape, in_code, defines)
