"""Compares a function in two dumps, whatever numbers the printer gave its names in each."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from textwrap import dedent

from irls.features.dumps.matching.matcher import match
from irls.features.dumps.matching.nodes import nodes_of
from irls.features.dumps.matching.spelling import Speller, comparable
from irls.features.dumps.naming import earlier_names, names_by_line
from irls.syntax.language import Language
from irls.syntax.names import canonical
from irls.syntax.tokens import LOCAL
from irls.text.cancellation import checkpoint
from irls.workspace.snapshot import View


def compare(earlier: View, later: View) -> tuple[list[str], list[str]]:
    """The lines of any two functions. The earlier is named so that renumbering does not show."""
    language, old = later.snapshot.language, nodes_of(earlier)
    names = earlier_names(match(old, nodes_of(later)), language)
    by_line = names_by_line(old, names) if language is Language.MLIR else {}
    anywhere = {name: shown for meanings in names for name, shown in meanings.items()}

    def respelled(on_line: dict[str, str], name: str) -> str:
        # An LLVM label is written without the `%` that its uses have.
        key = canonical(name if name[0] in "%^" else "%" + name)
        shown = on_line.get(key) or anywhere.get(key, key)
        return name if shown == key else shown if name[0] in "%^" else shown[1:]

    before = [
        language.lexer.replace(line, partial(respelled, by_line.get(number, {})), LOCAL)
        for number, line in enumerate(_shown(earlier))
    ]
    after = list(_shown(later))
    spellings = {comparable(line): line for line in after if "#" in line}
    return [spellings.get(comparable(line), line) for line in before], after


def _shown(view: View) -> Iterator[str]:
    speller = Speller(view.module)
    for line in dedent("\n".join(view.unit.lines)).split("\n"):
        checkpoint()
        yield speller.written_out(line)
