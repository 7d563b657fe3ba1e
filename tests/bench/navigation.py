"""CPU milliseconds of each navigation feature: `python tests/bench/navigation.py FILE...`.

Each is asked once of a file that was just opened, and then again after a line is added at the
cursor. The cursor is on the first operand or symbol past the middle of the file.
"""

import gc
import re
import sys
import time
from pathlib import Path

from irls.features.navigation.completion import completions
from irls.features.navigation.definition import definition
from irls.features.navigation.folding import folds
from irls.features.navigation.hints import hints
from irls.features.navigation.outline import outline
from irls.features.navigation.references import references
from irls.features.navigation.tokens import tokens
from irls.syntax.language import language_of_name
from irls.text.source import decode
from irls.text.span import Edit, Position, Span
from irls.workspace.snapshot import Snapshot

SCREEN = 60
VALUE, SYMBOL = r"\s+%\S+ = .*?%(\w)", r".*?(?:call|func).*?@(\w)"
FEATURES = {
    "definition": (VALUE, definition),
    "references to a value": (VALUE, references),
    "references to a symbol": (SYMBOL, references),
    "completion": (VALUE, completions),
    "outline": (VALUE, lambda snapshot, _: outline(snapshot)),
    "folding": (VALUE, lambda snapshot, _: folds(snapshot)),
    "tokens": (VALUE, lambda snapshot, at: tokens(snapshot, at.line, at.line + SCREEN)),
    "hints": (VALUE, lambda snapshot, at: hints(snapshot, at.line, at.line + SCREEN)),
}


def cursor(text, pattern):
    middle = len(text) // 2
    for line in (*range(middle, len(text)), *range(middle)):
        if match := re.match(pattern, text.line(line)):
            return Position(line, match.start(1))
    return Position(0, 0)


def milliseconds(feature, snapshot, position):
    start = time.process_time()
    feature(snapshot, position)
    return 1000 * (time.process_time() - start)


def main():
    gc.disable()
    for path in map(Path, sys.argv[1:]):
        content = decode(path.read_bytes())
        print(f"{path.name:28}{'opened':>8}{'edited':>8}")
        for name, (pattern, feature) in FEATURES.items():
            snapshot = Snapshot.of(content, language_of_name(path.name))
            at = cursor(snapshot.text, pattern)
            opened = milliseconds(feature, snapshot, at)
            snapshot = snapshot.edited(Edit(Span(at.line, 0, at.line, 0), "\n"))
            edited = milliseconds(feature, snapshot, at._replace(line=at.line + 1))
            print(f"  {name:26}{opened:8.0f}{edited:8.0f}")
            del snapshot
            gc.collect()


if __name__ == "__main__":
    main()
