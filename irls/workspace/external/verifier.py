"""Asks the user's verifier about each section of a document."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from irls.syntax.language import Language
from irls.text.cancellation import checkpoint
from irls.workspace.external.command import Command, NoVerdictError, Trouble, locate
from irls.workspace.external.marking import marked, sharpen
from irls.workspace.external.messages import Message, read_messages, rows_of
from irls.workspace.external.placing import Placer
from irls.workspace.external.process import MAX_OUTPUT_BYTES, Ended, run
from irls.workspace.report import Report
from irls.workspace.snapshot import Snapshot

# A shell that runs the program turns its signal into a status above this. So does Windows.
_HIGHEST_STATUS = 128
_LONGEST_REASON = 300


class Verdict(NamedTuple):
    reports: tuple[Report, ...] = ()
    trouble: Trouble | None = None
    """Why some of the document was not verified."""


class Verifier:
    """For one document. It does not run the program again on a section that has not changed."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self._said: dict[bytes, list[Message]] = {}

    def verify(self, snapshot: Snapshot) -> Verdict:
        """A pass dump is left out: it lacks what its functions refer to."""
        outline, trouble = snapshot.outline, None
        reports: list[Report] = []
        current = set()
        for section in () if outline.is_dump or outline.impostor else range(len(outline.sections)):
            checkpoint()
            lines = _lines_of(snapshot, section)
            if not _has_code(lines, snapshot.language):
                continue
            try:
                current.add(key := self._key(lines))
                if key not in self._said:
                    self._said[key] = self._messages(snapshot, section, lines)
            except NoVerdictError as error:
                trouble = trouble or error.trouble
                if not error.spares_the_rest:
                    return Verdict(tuple(reports), error.trouble)
            else:
                placer = Placer(snapshot, section, lines, self.command.name)
                reports += placer.reports(self._said[key])
        self._said = {key: said for key, said in self._said.items() if key in current}
        return Verdict(tuple(reports), trouble)

    def _key(self, lines: Sequence[str]) -> bytes:
        """It changes when the program is built anew."""
        digest = hashlib.sha256(_encoded(lines))
        with suppress(OSError):
            digest.update(str(os.stat(locate(self.command)).st_mtime_ns).encode())
        return digest.digest()

    def _messages(self, snapshot: Snapshot, section: int, lines: list[str]) -> list[Message]:
        ended, messages = self._ask(lines, snapshot.language)
        if messages and (changed := marked(lines, snapshot.outline.layout(section), messages)):
            with suppress(NoVerdictError):
                sharpen(messages, self._ask(changed, snapshot.language)[1])
        errors = [message for message in messages if message.severity == "error"]
        # LLVM aborts after it has printed the errors of a module with debug information.
        if ended.status == 0 or any(error.place or error.quotes for error in errors):
            return messages
        self._require_sound(ended)
        return messages if errors else [*messages, Message("error", _reason(ended))]

    def _ask(self, lines: Sequence[str], language: Language) -> tuple[Ended, list[Message]]:
        ended = run(self.command, _encoded(lines))
        return ended, read_messages(rows_of(ended.output), lines, language, ended.status == 0)

    def _require_sound(self, ended: Ended) -> None:
        """For a failure that points nowhere in the text, and so may be the program's own."""
        subject = f"the verifier `{self.command.name}`"
        if ended.status is None:
            raise NoVerdictError(f"{subject} printed more than {MAX_OUTPUT_BYTES >> 20} MiB")
        if not 0 < ended.status <= _HIGHEST_STATUS:
            raise NoVerdictError(f"{subject} crashed", _reason(ended), spares_the_rest=True)
        if run(self.command, b"").status != 0:
            raise NoVerdictError(f"{subject} fails even on an empty file", _reason(ended))


def _lines_of(snapshot: Snapshot, section: int) -> list[str]:
    outline = snapshot.outline
    lines = snapshot.text.lines(outline.starts[section], outline.stop(section))
    is_split = outline.sections[section].header.written
    lines[0] = "" if is_split else lines[0].removeprefix("\ufeff")
    return lines


def _has_code(lines: Sequence[str], language: Language) -> bool:
    return any(line.strip() and not line.lstrip().startswith(language.comment) for line in lines)


def _encoded(lines: Sequence[str]) -> bytes:
    """A byte that was not UTF-8 becomes one `?`, so columns stay."""
    return "\n".join(lines).encode("utf-8", "replace")


def _reason(ended: Ended) -> str:
    rows = list(filter(None, rows_of(ended.output)))
    if not rows:
        status = ended.status or 0
        return f"signal {-status}" if status < 0 else f"exit status {status}"
    return rows[-1 if rows[0].startswith("Traceback") else 0].strip()[:_LONGEST_REASON]
