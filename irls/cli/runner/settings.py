"""The options of `irls check` that bear on the result for one file."""

from __future__ import annotations

from typing import Literal, NamedTuple

from irls.syntax.language import Language
from irls.workspace.external.command import Command


class Settings(NamedTuple):
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    unused_ignores: bool = False
    with_edits: bool = False
    """The report carries each finding's fix, even one that takes work to plan."""
    language: Language | None = None
    fix: Literal["write", "diff"] | None = None
    unsafe_fixes: bool = False
    """Lit tests are fixed too."""
    cache: bool = True
    verifiers: tuple[tuple[Language, Command], ...] = ()
