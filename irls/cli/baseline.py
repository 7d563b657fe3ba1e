"""A baseline: the findings that a code base already has, and that should not fail its CI."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from irls.cli.diagnostic import Diagnostic
from irls.cli.files import replace_file
from irls.cli.terminal import CommandError
from irls.workspace.report import INTERNAL_ERROR

FORMAT_VERSION = 1


class _Identity(NamedTuple):
    path: str
    """Relative to the baseline, so that it holds in any checkout and from any folder."""
    function: str
    rule: str
    statement: str


class Baseline:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._folder = os.path.dirname(os.path.realpath(file))
        self._counts: Counter[_Identity] = Counter()

    @classmethod
    def read(cls, file: Path) -> Baseline:
        baseline = cls(file)
        try:
            document = json.loads(file.read_bytes())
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

    def count_gone(self, diagnostics: Sequence[Diagnostic], paths: Collection[str]) -> int:
        """How many of its findings in the checked files were not found again."""
        checked = set(map(self._relative, paths))
        gone = self._counts - Counter(map(self._identity, diagnostics))
        return sum(count for identity, count in gone.items() if identity.path in checked)

    def write(self, diagnostics: Iterable[Diagnostic], paths: Collection[str]) -> None:
        """Replaces the entries of the checked files, and keeps those of other files that exist."""
        checked = set(map(self._relative, paths))
        counts = Counter(self._identity(one) for one in diagnostics if one.rule != INTERNAL_ERROR)
        for identity, count in self._counts.items():
            if identity.path not in checked and Path(self._folder, identity.path).exists():
                counts[identity] = count
        # One finding a line, in order, keeps diffs and merges small.
        entries = (json.dumps({**one._asdict(), "count": counts[one]}) for one in sorted(counts))
        findings = ",".join(f"\n    {entry}" for entry in entries)
        text = f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [{findings}\n  ]\n}}\n'
        replace_file(self._file, text.encode(), durable=True)

    def _identity(self, one: Diagnostic) -> _Identity:
        return _Identity(self._relative(one.path), one.function or "", one.rule, one.statement)

    def _relative(self, path: str) -> str:
        folder, name = os.path.split(path)
        real = os.path.join(os.path.realpath(folder), name)
        return PurePath(os.path.relpath(real, self._folder)).as_posix()
