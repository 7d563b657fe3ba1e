"""The symbols that a section may name in a way that is neither a call nor taking an address."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from weakref import WeakKeyDictionary

from irls.syntax.language import Language
from irls.syntax.masking import QUOTED
from irls.syntax.names import canonical, split_reference
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint

# Each pattern captures the text in which a name may hide. What it matches without capturing only
# describes the program: comments, locations, debug information, and a symbol's own name.
_HIDING_PLACES = {
    Language.LLVM: re.compile(
        r'(?:asm [a-z ]*+|"=)"([^"]*+)"|^[ \t]*+\$("[^"]*+"|[^\s=]++)\s*+=\s*+comdat', re.M
    ),
    Language.MLIR: re.compile(
        rf"(?://|loc\(|#llvm\.di_).*|(?:@|sym_name\s*+=\s*+|struct<){QUOTED}|({QUOTED})()"
    ),
}
_WORD = re.compile(r"[\w.]++(?:\$[\w.$]*+)?")

_hidden: WeakKeyDictionary[Unit, frozenset[str]] = WeakKeyDictionary()


def unexplained_symbols(
    skeleton: Unit, functions: Iterable[Unit], names_function: Callable[[int, str], bool]
) -> set[str]:
    """`names_function` says whether a reference in the function of that index leads to one."""
    found = set(_hidden_in(skeleton))
    references = {name for name in skeleton.global_names if name[0] == "@"}
    for index, unit in enumerate(functions):
        checkpoint()
        found |= _hidden_in(unit)
        symbols = (name for name in unit.global_names if name[0] == "@")
        references.update(name for name in symbols if not names_function(index, name))
        if _joins_comdat(unit):
            found.add(unit.name or "")
    return found.union(canonical(part) for name in references for part in split_reference(name))


def _joins_comdat(function: Unit) -> bool:
    """The linker keeps or drops the members of a comdat together."""
    return any("comdat(" in line for line in function.lines[: (function.body_line or 0) + 1])


def _hidden_in(unit: Unit) -> frozenset[str]:
    """The words of assembly and of string attributes, and the keys of comdats."""
    if (names := _hidden.get(unit)) is None:
        places = set(_HIDING_PLACES[unit.language].findall("\n".join(unit.lines)))
        texts = [(text or key).strip('"') for text, key in places]
        words = {word for text in texts for word in (text, *_WORD.findall(text))}
        # Assembly for Darwin and 32-bit Windows puts an underscore before each name.
        words |= {word.removeprefix("_") for word in words}
        quoted = (canonical(f'@"{word}"') for word in words if word)
        names = _hidden[unit] = frozenset([*quoted, *("@" + word for word in words)])
    return names
