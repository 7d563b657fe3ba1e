"""Turns the program's messages about one section into reports at places in the document."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from irls.syntax.layout import outliner_of
from irls.syntax.logs import first_code
from irls.syntax.masking import COMMENT, SYMBOL, VALUE
from irls.text.cancellation import checkpoint
from irls.text.span import Position, Span
from irls.workspace.comments import comment_start
from irls.workspace.external.marking import marked_lines
from irls.workspace.external.messages import Message
from irls.workspace.external.quotes import Finder
from irls.workspace.module import SKELETON
from irls.workspace.report import EXTERNAL_VERIFIER, Report
from irls.workspace.snapshot import Snapshot

_LONGEST_MESSAGE = 600
_MOST_RELATED = 20
_LONGEST_TOKEN = 2000
_FUNCTION = re.compile(r"in function '(.*?)'")
# Only the test's own passes would meet it. MLIR 22 says this even without `--verify-diagnostics`.
_UNMET = re.compile(r"expected (?:error|warning|remark|note) .* was not produced")

_Related = list[tuple[Span, str]]


class Placer:
    def __init__(self, snapshot: Snapshot, section: int, lines: Sequence[str], name: str) -> None:
        """`lines` are those that the program, which is called `name`, was given."""
        self._snapshot, self._section, self._lines, self._name = snapshot, section, lines, name
        self._start = snapshot.outline.starts[section]
        self._finder = Finder(lines)

    def reports(self, messages: Sequence[Message]) -> Iterator[Report]:
        """One with no place has an empty span, on the section's first line of IR."""
        for message in messages:
            checkpoint()
            span, related = self._places(message)
            if not self._is_expected(message, span):
                yield self._report(message, span or self._top(), related)

    def _report(self, message: Message, span: Span, related: _Related) -> Report:
        text = _clipped(message.text)
        if message.elsewhere:
            text += f" (at {_clipped(message.elsewhere)})"
        if message.place and self._is_log(message.place.line):
            text += " (irls skips this line as a log line, but the verifier does not)"
        for note in message.notes:
            if note.place:
                related.append((self._token(note.place), _clipped(note.text)))
            else:
                text += f"; {_clipped(f'{note.text} {note.elsewhere}'.rstrip())}"
        severity = self._snapshot.configuration.severity.get(EXTERNAL_VERIFIER, message.severity)
        return Report(
            EXTERNAL_VERIFIER,
            severity,
            f"{self._name}: {text}",
            span,
            tuple(related[:_MOST_RELATED]),
            None,
            self._section,
            self._snapshot.view_at(span.line).unit.name,
        )

    def _is_expected(self, message: Message, span: Span | None) -> bool:
        """In a lit test. An error that has a place is matched with its comment later."""
        if _UNMET.fullmatch(message.text):
            return True
        if message.severity == "error" and span:
            return False
        kind = "remark" if message.severity == "information" else message.severity
        return any(f"expected-{kind}" in line for line in self._lines)

    def _places(self, message: Message) -> tuple[Span | None, _Related]:
        if message.place:
            return self._token(message.place), []
        if numbers := marked_lines(message):
            # The instruction at fault comes after those that explain why.
            *others, last = map(self._code, numbers)
            return last, [(span, "also concerns this") for span in others if span != last]
        for spans in self._guesses(message):
            if spans:
                return spans[0], [(span, "or here, which reads the same") for span in spans[1:]]
        return None, []

    def _guesses(self, message: Message) -> Iterator[list[Span]]:
        """The most exact first."""
        lexer, quotes = self._snapshot.language.lexer, message.quotes[:_MOST_RELATED]
        for quote in reversed(quotes):
            # More blanks start the later rows of an instruction.
            if "  " in quote and (not quote.startswith("   ") or "#dbg_" in quote):
                yield self._codes(self._finder.alike(quote[quote.index("  ") :]))
        for function in _FUNCTION.findall(message.text):
            yield self._definition(f'@"{function}"')
        for quote in quotes:
            if quote.startswith(("!", "<0x")):
                yield self._codes(self._finder.alike(quote))
            elif quote.startswith("label "):
                for name in lexer.texts(quote, VALUE):
                    yield self._codes(self._finder.labelled(name[1:]))
            else:
                yield from map(self._definition, lexer.texts(quote, SYMBOL)[:1])
        yield from map(self._definition, lexer.texts(message.text, SYMBOL)[:1])

    def _definition(self, name: str) -> list[Span]:
        view = self._snapshot.view(self._section, SKELETON)
        definition = view.resolve(name)
        return [view.place(definition)] if definition else []

    def _token(self, place: Position) -> Span:
        """At the end of a line, where a parser misses something, it is the last character."""
        line, column = self._lines[place.line], place.column
        rest = line[column : column + _LONGEST_TOKEN]
        token = next(self._snapshot.language.lexer.tokens(rest), None)
        if token and not (token.kind == COMMENT and line[:column].strip()):
            return self._span(place.line, column + token.start, column + token.end)
        if end := len(line[:column].rstrip()):
            return self._span(place.line, end - 1, end)
        above = (number for number in range(place.line, -1, -1) if self._has_code(number))
        return self._code(next(above, place.line))

    def _codes(self, numbers: list[int]) -> list[Span]:
        return list(map(self._code, numbers[: _MOST_RELATED + 1]))

    def _code(self, number: int) -> Span:
        line = self._lines[min(number, len(self._lines) - 1)]
        code = line[: comment_start(line, self._snapshot.language)].rstrip()
        return self._span(number, len(code) - len(code.lstrip()), len(code))

    def _has_code(self, number: int) -> bool:
        span = self._code(number)
        return span.start < span.end

    def _top(self) -> Span:
        code = self._code(next(filter(self._has_code, range(len(self._lines))), 0))
        return Span(*code.start, *code.start)

    def _is_log(self, number: int) -> bool:
        first = first_code(self._lines, outliner_of(self._snapshot.language))
        return number < (first or 0) and self._has_code(number)

    def _span(self, number: int, start: int, end: int) -> Span:
        number += self._start
        # An editor may keep the byte order mark, which the program is not given.
        shift = int(number == 0 and self._snapshot.text.line(0).startswith("\ufeff"))
        return Span(number, start + shift, number, end + shift)


def _clipped(text: str) -> str:
    """The end stays, as MLIR may give the reason after a long attribute or type."""
    half = _LONGEST_MESSAGE // 2
    return text if len(text) <= _LONGEST_MESSAGE else f"{text[:half]}...{text[-half:]}"
