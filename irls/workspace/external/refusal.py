"""Says why a configuration cannot name a verifier."""

from __future__ import annotations

import re
from pathlib import Path

from irls.workspace.configuration import Configuration, ConfigurationError, load_configuration

_ATTEMPT = re.compile(r"(`(?:tool\.irls\.)?(?:\w+[-_])?verifiers?(?:[-_]\w+)?`): unknown key")


def load_without_programs(file: Path) -> Configuration:
    try:
        return load_configuration(file)
    except ConfigurationError as error:
        if (attempt := _ATTEMPT.match(error.problem)) is None:
            raise
        problem = (
            f"{attempt[1]}: a file in a repository cannot name a program to run; use "
            "`irls.verifier` in your own editor settings, or --mlir-verifier and --llvm-verifier"
        )
        raise ConfigurationError(
            error.path, problem, error.sources, error.line, error.line_text
        ) from error
