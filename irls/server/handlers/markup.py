"""Writes Markdown in which the user's text stays text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from irls.features.content import Entry
from irls.syntax.language import Language

if TYPE_CHECKING:
    from irls.features.hover.gather import Hover

_ACTIVE = re.compile(r"[\\`*_\[\]<>&~|$]|^[-+#=]|(?<=\d)[.)](?= |$)|:(?=//)|(?<=www)\.")


def escape(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def code(text: str) -> str:
    fence = _longer_fence(text, 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text else ""


def prose(text: str) -> str:
    """Backticks quote IR. If the IR has one itself, the parts are still either code or escaped."""
    parts = text.split("`")
    if len(parts) % 2 == 0 or "``" in text:
        return escape(text)
    return "".join(code(part) if index % 2 else escape(part) for index, part in enumerate(parts))


def markdown(hover: Hover, uri: str, language: Language) -> str:
    fence = _longer_fence(hover.heading, 3)
    blocks = [f"{fence}{language}\n{hover.heading}\n{fence}"] if hover.heading else []
    target = quote(uri, safe="%/:?=@+,;!$", errors="replace")
    for section in hover.sections:
        blocks.append(f"**{prose(section.title)}**")
        blocks.append("\n".join(f"- {_entry(entry, target)}" for entry in section.entries))
    return "\n\n".join(blocks)


def _entry(entry: Entry, target: str) -> str:
    text = " — ".join(filter(None, (code(entry.code), prose(entry.remark.strip()))))
    if entry.span is None:
        return text
    line = entry.span.line + 1
    return f"{text} ([line {line}]({target}#L{line}))"


def _longer_fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
