"""Takes locations and debug information out of a piece of a reproducer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from irls.features.slices.subject import Subject
from irls.syntax.language import Language
from irls.syntax.llvm.lexer import LLVM
from irls.syntax.masking import ALIAS, SYMBOL
from irls.syntax.mlir.lexer import MLIR
from irls.syntax.statement import walk_statements
from irls.syntax.tokens import WORD, Lexer, Token
from irls.syntax.unit import Unit

_MLIR_KEYS = ("startLoc", "endLoc", "dbg_exprs", "dbg_expr")
_CLOSERS = {"(": ")", "[": "]", "<": ">"}


def has_debug_info(subject: Subject) -> bool:
    """A guess from the line, which is quick enough for a menu."""
    line = subject.view.unit.lines[subject.target.span.line]
    header = subject.view.unit.lines[0]
    return any(mark in text for mark in (" !dbg ", " loc(") for text in (line, header))


def llvm_without_debug_info(text: str, is_debug_node: Callable[[str], bool]) -> str:
    """`is_debug_node` is asked about names like `!7`."""
    if "#dbg_" in text or "@llvm.dbg." in text:
        text = _without_statements(text, Language.LLVM, _is_llvm_marker)
    return _cut(text, _llvm_parts(text, is_debug_node))


def _is_llvm_marker(statement: str) -> bool:
    if "@llvm.dbg." not in statement:
        return statement.startswith("#dbg_")
    first, *others = LLVM.texts(statement, "call", SYMBOL) or [""]
    return first == "call" and any(one.startswith("@llvm.dbg.") for one in others[:1])


def _is_mlir_marker(statement: str) -> bool:
    return statement.removeprefix('"').startswith("llvm.intr.dbg.")


def _without_statements(text: str, language: Language, is_marker: Callable[[str], bool]) -> str:
    """One may share its line with others, or take several lines."""
    lines = text.split("\n")
    statements = walk_statements(Unit(language, tuple(lines)).statements().top)
    spans = [one.span for one in statements if is_marker(one.text)]
    touched: set[int] = set()
    for span in reversed(spans):
        rest = lines[span.line][: span.column] + lines[span.end_line][span.end_column :]
        lines[span.line : span.end_line + 1] = [rest, *[""] * (span.end_line - span.line)]
        touched.update(range(span.line, span.end_line + 1))
    return "\n".join(line for at, line in enumerate(lines) if at not in touched or line.strip())


def _llvm_parts(text: str, is_debug_node: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    """Attachments, and the members of a list, as a loop's has its start and its end."""
    for first, node in LLVM.find(text, f"{WORD} {ALIAS}", f", {ALIAS}", "!dbg !DILocation"):
        if node.kind != ALIAS:
            yield first.start, _group_end(LLVM, text, node.end)
        elif first.text[0] in "!," and (first.text == "!dbg" or is_debug_node(node.text)):
            yield first.start, node.end


def mlir_without_debug_info(text: str) -> str:
    if "llvm.intr.dbg." in text:
        text = _without_statements(text, Language.MLIR, _is_mlir_marker)
    return _cut(text, _mlir_parts(text))


def _mlir_parts(text: str) -> Iterator[tuple[int, int]]:
    for word, after in MLIR.find(text, "loc (", *(f"{key} =" for key in _MLIR_KEYS)):
        before = _character_before(text, word.start)
        if word.text == "loc":
            # After these it is an attribute's value, or what an alias stands for.
            if before not in ("=", ",", "(", "[", "<", "{"):
                yield word.start, _group_end(MLIR, text, after.start)
            continue
        end = _group_end(MLIR, text, after.end)
        if before != "," and text.startswith(",", end):
            end += 2 if text.startswith(", ", end) else 1
        yield word.start, end


def _character_before(text: str, end: int) -> str:
    while end and text[end - 1] in " \t":
        end -= 1
    return text[end - 1 : end]


def _group_end(lexer: Lexer, text: str, start: int) -> int:
    """The end of the next token, with the brackets that it opens or that follow it at once."""
    stop = text.find("\n", start)
    depth, opener, last = 0, "", Token("", "", 0, 0)
    for last in lexer.tokens(text[start : None if stop < 0 else stop]):
        opener = opener or (last.text if last.text in _CLOSERS else "")
        depth += (last.text == opener) - (last.text == _CLOSERS.get(opener))
        if not depth and (opener or not text.startswith(("(", "<"), start + last.end)):
            break
    return start + last.end


def _cut(text: str, parts: Iterable[tuple[int, int]]) -> str:
    """Each goes with the comma and the blanks before it."""
    kept, done = [], 0
    for start, end in parts:
        if start >= done:
            kept.append(text[done:start].rstrip(" \t").removesuffix(","))
            done = end
    return "".join(kept) + text[done:]
