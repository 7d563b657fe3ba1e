"""Tells a lit test, whose dead code is often the very thing that it checks."""

from __future__ import annotations

import re

from irls.syntax.language import Language
from irls.syntax.masking import COMMENT

_REMARKS = "TODO|FIXME|NOTE|NB|XXX|HACK|BUG|WARNING|CAUTION|IMPORTANT|SPDX|COPYRIGHT|LICENSE"
_DIRECTIVE = re.compile(
    r"\bRUN:|\bexpected-(?:error|warning|remark|note)\b"
    r"|\w-(?:NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\d+)(?:\{LITERAL\})?:"
    # The RUN line that names a prefix may be in another file, so any word in capitals may be one.
    rf"|^[/;\s]+(?!(?:{_REMARKS})\b)[A-Z][A-Z\d_-]+(?:\{{LITERAL\}})?:|\bCHECK:"
)


def is_lit_test(text: str, language: Language) -> bool:
    """Whether a comment has a `RUN:` line, a FileCheck directive or an expected diagnostic."""
    return any(map(_DIRECTIVE.search, language.lexer.texts(text, COMMENT)))
