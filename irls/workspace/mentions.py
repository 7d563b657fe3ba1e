"""The symbols that a section may name in a way that is neither a call nor taking an address."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

from irls.syntax.language import Language
from irls.syntax.llvm import lexer as llvm
from irls.syntax.mlir import lexer as mlir
from irls.syntax.names import canonical, split_reference
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint
from irls.text.memos import memo

# Each pattern captures the text in which a name may hide. What it matches without capturing only
# describes the program: comments, locations, debug information, and a symbol's own name.
_HIDING_PLACES = {
    Language.LLVM: re.compile(
        rf"{llvm.COMMENT}|(?:asm(?:\s++[a-z]++){{0,4}}+|{llvm.QUOTED}\s*+=)\s*+({llvm.QUOTED})"
        rf"|{llvm.QUOTED}|\$(?<!{llvm.NAME_CHARACTER}\$)({llvm.NAME})\s*+=\s*+comdat"
    ),
    Language.MLIR: re.compile(
        rf'{mlir.COMMENT}|(?:\bloc\(|#llvm\.di_)(?:{mlir.QUOTED}|[^"{{\n])*+'
        rf"|(?:@|sym_name\s*+=\s*+|struct<){mlir.QUOTED}|({mlir.QUOTED})()"
    ),
}
# The escapes of a control character, a quote and a backslash.
_BREAK = re.compile(r'\\(?:[01][0-9A-F]|22|5C|[nt"\\])', re.I)
_ASSEMBLY_WORD = re.compile(r"[\w.\\]++(?:\$[\w.$\\]*+)?")
# What a target puts before a private name, and Darwin and 32-bit Windows before every name.
_PREFIX = re.compile(r"^(?:\.L|[Ll]?_)")
_VERBATIM = '@"\\01'

_hidden: WeakKeyDictionary[Unit, frozenset[str]] = WeakKeyDictionary()


def unexplained_symbols(
    skeleton: Unit, functions: Sequence[Unit], names_function: Callable[[int, str], bool]
) -> set[str]:
    """`names_function` says whether a reference in the function of that index leads to one."""
    found: set[str] = set().union(*{hidden_in(unit) for unit in (skeleton, *functions)})
    references = {name for name in skeleton.global_names if name[0] == "@"}
    for index, unit in enumerate(functions):
        symbols = (name for name in unit.global_names if name[0] == "@")
        references.update(name for name in symbols if not names_function(index, name))
        if _joins_comdat(unit):
            found.add(unit.name or "")
    # Assembly spells `@"\01f"` as `f`.
    verbatim = (unit.name for unit in functions if unit.name and unit.name.startswith(_VERBATIM))
    found |= {name for name in verbatim if canonical(name.replace(_VERBATIM, '@"')) in found}
    return found.union(canonical(part) for name in references for part in split_reference(name))


def _joins_comdat(function: Unit) -> bool:
    """The linker keeps or drops the members of a comdat together."""
    header = " ".join(function.lines[: (function.body_line or 0) + 1])
    return "comdat" in header and any(function.language.lexer.find(header, "comdat ("))


def hidden_in(unit: Unit) -> frozenset[str]:
    """The words of assembly and of string attributes, and the keys of comdats."""
    if (names := _hidden.get(unit)) is None:
        checkpoint()
        lines = unit.lines
        if unit.language is Language.MLIR:
            lines = tuple(line for line in lines if '"' in line)
        places = _HIDING_PLACES[unit.language].findall("\n".join(lines))
        names = _hidden[unit] = _names_in(frozenset(text or key for text, key in places))
    return names


@memo(256)
def _names_in(strings: frozenset[str]) -> frozenset[str]:
    """Most functions of a file have the same strings: those of their target's attributes."""
    texts = [text.strip('"') for text in strings]
    pieces = [piece for text in texts for piece in _BREAK.split(text.replace("$$", "$"))]
    words = {*texts, *pieces, *(word for piece in pieces for word in _ASSEMBLY_WORD.findall(piece))}
    words |= {_PREFIX.sub("", word) for word in words}
    quoted = (canonical(f'@"{word}"') for word in words if word)
    return frozenset([*quoted, *("@" + word for word in words)])
