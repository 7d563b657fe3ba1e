"""Prints what IREE's own parser makes of files, as a line of JSON for each path that it reads.

`dialect_coverage` runs it with a Python that has iree-base-compiler, so it imports nothing of irls.
"""

import json
import re
import sys
from pathlib import Path

from iree.compiler import ir

PLACE = re.compile(r":(\d+):(\d+)\)$")


def described(values):
    return [[str(value.type), sum(1 for _ in value.uses)] for value in values]


def operations(module):
    pending = [module]
    while pending:
        op = pending.pop().operation
        arguments = [[described(block.arguments) for block in one.blocks] for one in op.regions]
        place = PLACE.search(str(op.location))
        line, column = map(int, place.groups()) if place else (0, 0)
        yield [line, column, op.name, described(op.results), arguments]
        pending += [inner for one in op.regions for block in one.blocks for inner in block]


def judged(text):
    """Operations are told by their places, so a text that has locations is printed without."""
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        module = ir.Module.parse(text)
        if "loc(" in text:
            text = module.operation.get_asm()
            module = ir.Module.parse(text)
        return {"text": text, "operations": list(operations(module))}


def main():
    for line in sys.stdin:
        try:
            verdict = judged(Path(line.rstrip("\n")).read_text(encoding="utf-8"))
        except ir.MLIRError:
            verdict = None
        print(json.dumps(verdict), flush=True)


if __name__ == "__main__":
    main()
