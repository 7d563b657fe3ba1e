"""Finds the lines that start a section: `// -----` splits and the headers of pass dumps."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from irls.syntax.language import Language

_DUMP = re.compile(
    r"\s*(?:// -----//|(?://|;)?\s*\*\*\*) (IR (?:Dump|Pass|Deleted) .*?) (?://-|\*\*\*)"
)


@dataclass(frozen=True)
class Header:
    """A section's first line."""

    dump: str | None = None
    """The title of a pass dump, such as `IR Dump After CSE (cse)`."""


def find_headers(lines: Iterable[str], language: Language) -> Iterator[tuple[int, Header]]:
    for number, line in enumerate(lines):
        if "// -----" in line or "*** IR " in line:
            content = line.lstrip("\ufeff")
            if dump := _DUMP.match(content):
                yield number, Header(dump[1])
            elif language is Language.MLIR and content.strip() == "// -----":
                yield number, Header()
