"""A baseline: the findings that a code base already has, and that should not fail its CI."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from irls.cli.commands.check.destinations import is_stream, write_to
from irls.cli.diagnostic import Diagnostic
from irls.cli.sources import STANDARD_INPUT, shown
from irls.cli.terminal import CommandError
from irls.workspace.report import INTERNAL_ERROR

FORMAT_VERSION = 1

Checked = Mapping[str, Callable[[str], bool]]
"""For each file that was checked, whether a rule ran on all of it."""


class _Identity(NamedTuple):
    path: str
    """Relative to the baseline, so that it holds in any checkout and from any folder."""
    function: str
    rule: str
    statement: str


class Baseline:
    def __init__(self, file: str) -> None:
        self._file = file
        self._folder = os.getcwd() if is_stream(file) else os.path.dirname(os.path.realpath(file))
        self._counts: Counter[_Identity] = Counter()

    @classmethod
    def read(cls, file: str) -> Baseline:
        baseline = cls(file)
        try:
            document = json.loads(Path(file).read_bytes())
            if (version := document["version"]) != FORMAT_VERSION:
                raise CommandError(
                    f"{file}: this irls reads baselines of version {FORMAT_VERSION}, not {version}"
                )
            for entry in document["findings"]:
                identity = _Identity(*(str(entry[field]) for field in _Identity._fields))
                baseline._counts[identity] += int(entry["count"])
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
            raise CommandError(f"{file} is not a baseline that irls wrote") from error
        return baseline

    def new_among(self, diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
        return [one for one in diagnostics if one.occurrence >= self._counts[self._identity(one)]]

    def count_gone(self, diagnostics: Sequence[Diagnostic], checked: Checked) -> int:
        """How many of its findings were looked for and not found again."""
        gone = self._counts - Counter(map(self._identity, diagnostics))
        return sum(gone[identity] for identity in self._looked_for(gone, checked))

    def write(self, diagnostics: Iterable[Diagnostic], checked: Checked) -> None:
        """Replaces the entries that were looked for. The others stay while their file exists."""
        counts = Counter(self._identity(one) for one in diagnostics if one.rule != INTERNAL_ERROR)
        for identity in self._counts.keys() - self._looked_for(self._counts, checked):
            file = Path(self._folder, identity.path)
            if file.name == shown(STANDARD_INPUT) or file.exists():
                counts[identity] = max(counts[identity], self._counts[identity])
        # One finding a line, in order, keeps diffs and merges small.
        entries = (json.dumps({**one._asdict(), "count": counts[one]}) for one in sorted(counts))
        findings = ",".join(f"\n    {entry}" for entry in entries)
        text = f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [{findings}\n  ]\n}}\n'
        write_to(self._file, text.encode(), durable=True)

    def _looked_for(self, identities: Iterable[_Identity], checked: Checked) -> list[_Identity]:
        ran = {self._relative(path): test for path, test in checked.items()}
        return [one for one in identities if one.path in ran and ran[one.path](one.rule)]

    def _identity(self, one: Diagnostic) -> _Identity:
        return _Identity(self._relative(one.path), one.function or "", one.rule, one.statement)

    def _relative(self, path: str) -> str:
        folder, name = os.path.split(path)
        real = os.path.join(os.path.realpath(folder), name)
        # On Windows, no relative path leads to another drive.
        with suppress(ValueError):
            real = os.path.relpath(real, self._folder)
        return PurePath(real).as_posix()
