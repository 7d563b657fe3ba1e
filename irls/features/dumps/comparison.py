"""Compares a function in two dumps, whatever numbers the printer gave its names in each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff
from itertools import pairwise, zip_longest
from textwrap import dedent

from irls.syntax.language import Language
from irls.syntax.masking import QUOTED
from irls.syntax.names import ALIAS_SUFFIX
from irls.text.cancellation import checkpoint
from irls.workspace.snapshot import View

_LOCAL = re.compile(rf"({QUOTED})|([%^][-\w$.]++|^[-\w$.]++(?=:))")
# What depends on how much was printed with a function, rather than on the function.
_INCIDENTAL = {
    Language.LLVM: re.compile(rf"{QUOTED}|;.*|!\d++|#\d++"),
    Language.MLIR: re.compile(rf"{QUOTED}|//.*|#{ALIAS_SUFFIX}|!{ALIAS_SUFFIX}"),
}
# Aligning lines is quadratic at worst, so a longer stretch of changes is shown as replaced.
_LINES_TO_ALIGN = 4000


@dataclass(frozen=True)
class Comparison:
    before: list[str]
    """With the names that `after` gives the same values and blocks."""
    after: list[str]

    def unified(self, before_title: str, after_title: str) -> str:
        lines = unified_diff(self.before, self.after, before_title, after_title, lineterm="")
        return "".join(line + "\n" for line in lines)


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
    """Without comments or metadata numbers, and with aliases written out."""

    def replacement(match: re.Match[str]) -> str:
        alias = match[0]
        if alias[0] not in "#!":
            return alias if alias[0] == '"' else ""
        if alias[1].isdecimal():
            return alias[0] + "_"
        return "#loc" if alias.startswith("#loc") else view.module.alias(alias) or alias

    return _INCIDENTAL[view.snapshot.language].sub(replacement, line).rstrip()


def compare(earlier: View, later: View) -> Comparison:
    before, after = (
        [_plain(view, line) for line in dedent("\n".join(view.unit.lines)).split("\n")]
        for view in (earlier, later)
    )
    partners = _partners(before, after)
    taken = {_key(name) for line in after for name in _names(line)}
    renamed: dict[str, str] = {}
    # Labels and LLVM's phis name what comes later, so every definition is learned first. MLIR's
    # sibling regions use names again, so the second pass learns them again as it goes.
    for _ in range(2):
        respelled = []
        for index, line in enumerate(before):
            checkpoint()
            defined = _defined(line)
            twins = _defined(after[partners[index]]) if index in partners else []
            for name, twin in zip_longest(defined, twins[: len(defined)]):
                renamed[name] = twin or (f"{name}.old" if name in taken else name)
            respelled.append(_LOCAL.sub(lambda match: _respell(match[0], renamed), line))
    return Comparison(respelled, after)


def _partners(before: list[str], after: list[str]) -> dict[int, int]:
    """Lines pair up if they differ only in names, or else if they are the same operation."""
    partners = dict(_aligned(list(map(_nameless, before)), list(map(_nameless, after))))
    bounds = [(-1, -1), *sorted(partners.items()), (len(before), len(after))]
    for (old_start, new_start), (old_stop, new_stop) in pairwise(bounds):
        old = list(map(_operation, before[old_start + 1 : old_stop]))
        new = list(map(_operation, after[new_start + 1 : new_stop]))
        if old and new:
            partners |= {old_start + 1 + i: new_start + 1 + j for i, j in _aligned(old, new)}
    return partners


def _operation(line: str) -> str:
    return re.split(r"(?<=[A-Za-z])[ (]", _nameless(line), maxsplit=1)[0]


def _names(line: str) -> list[str]:
    return [name for _, name in _LOCAL.findall(line) if name]


def _key(name: str) -> str:
    """An LLVM label is written without the `%` that its uses have."""
    return name if name[0] in "%^" else "%" + name


def _respell(name: str, renamed: dict[str, str]) -> str:
    if name[0] == '"':
        return name
    new = renamed.get(_key(name), _key(name))
    return new if name[0] in "%^" else new[1:]


def _nameless(line: str) -> str:
    return _LOCAL.sub(lambda match: match[1] or "%", line.strip())


def _defined(line: str) -> list[str]:
    """The names that a printed line defines."""
    shape = _nameless(line)
    places = [match.start() for match in re.finditer("%", re.sub(QUOTED, _blank, shape))]
    results = re.match(r"[%\d:, ]+=", shape)
    is_header = shape.startswith("define") or line.lstrip()[:1] == "^" or shape == "%:"
    return [
        _key(name)
        for name, place in zip(_names(line), places, strict=False)
        if is_header
        or (results and place < results.end())
        or (shape.endswith("{") and shape.startswith(("%:", "% ="), place))
    ]


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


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
