"""Seeded renames over the corpus must leave IR that LLVM and MLIR read as the same program.

IRLS_RENAME_FILES sets how many files of each language are tried; 0 means all.
"""

import os
import random
import subprocess

import pytest

from irls.features.navigation.rename import RenameError, rename
from irls.ir.graph import Block, Value
from irls.syntax.language import Language
from irls.text.source import decode
from irls.workspace.snapshot import Snapshot
from tests.features.navigation.edits import all_names, applied
from tests.support.requirements import corpus, program

FILES = int(os.environ.get("IRLS_RENAME_FILES", "12"))
RENAMES = 6
LARGEST_FILE = 60_000


def printed(language, text):
    """Without the names of locals, or None if the text is refused."""
    data = text.encode(errors="surrogateescape")
    if language is Language.MLIR:
        flags = ["--split-input-file", "--allow-unregistered-dialect", "--mlir-print-op-generic"]
        commands = [[program("mlir-opt-22"), *flags]]
    else:
        commands = [[program("llvm-as-22"), "-o=-"], [program("opt-22"), "-passes=strip", "-S"]]
    for command in commands:
        done = subprocess.run(command, input=data, capture_output=True, check=False)
        if done.returncode:
            return None
        data = done.stdout
    return data


def renamed(language, text, chance, local):
    """Half of the new names are taken from elsewhere in the file, so that some would clash."""
    snapshot, made = Snapshot.of(text, language), []
    for step in range(RENAMES):
        names = all_names(snapshot)
        names = [pair for pair in names if isinstance(pair[1].target, Value | Block) == local]
        if not names:
            break
        (position, found), (_, other) = chance.choice(names), chance.choice(names)
        old, taken = (getattr(one.target, "name", None) or "%" for one in (found, other))
        fresh = str(900_000 + step) if old[0] in "!#" and old[1:].isdecimal() else f"fresh_{step}"
        new = chance.choice([fresh, taken[1:]])
        try:
            text = applied(snapshot, rename(snapshot, position, new))
        except RenameError:
            continue
        made.append((position, old, new))
        snapshot = Snapshot.of(text, language)
    return text, made


@pytest.mark.parametrize(("language", "suffix"), [(Language.MLIR, "mlir"), (Language.LLVM, "ll")])
def test_renames_keep_the_program(language, suffix):
    paths = sorted(p for p in corpus().rglob(f"*.{suffix}") if p.stat().st_size < LARGEST_FILE)
    random.Random(0).shuffle(paths)
    files, renames, wrong = 0, 0, []
    for path in paths:
        original = decode(path.read_bytes())
        if (expected := printed(language, original)) is None:
            continue
        chance = random.Random(path.name)
        text, locals_ = renamed(language, original, chance, local=True)
        if printed(language, text) != expected:
            wrong.append((str(path), locals_))
        text, others = renamed(language, original, chance, local=False)
        if others and printed(language, text) is None:
            wrong.append((str(path), others))
        files, renames = files + 1, renames + len(locals_) + len(others)
        if files == FILES:
            break
    print(f"{language}: {renames} renames in {files} files")
    assert not wrong, "\n".join(map(str, wrong))
    assert renames > 3 * files > 0
