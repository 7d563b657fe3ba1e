"""The stages of a seed's program, once AddressSanitizer has confirmed what it is meant to be."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate

from irls.syntax.language import Language
from irls.text.span import Edit, Span
from irls.workspace.snapshot import Snapshot
from tests.differential.c_programs.compiling import END, LEVELS, PHASES, after_each_pass, compiled
from tests.differential.c_programs.generator import program
from tests.differential.c_programs.sanitizer import CLEAN, LEAK, REPORTS, sanitizer_reports
from tests.differential.verdicts import BrokenPipelineError, Stage

BATCH = 25


@lru_cache(maxsize=len(PHASES))
def _batch_reports(batch, planted, phase):
    seeds = range(batch * BATCH, (batch + 1) * BATCH)
    return sanitizer_reports([program(seed, planted) for seed in seeds], phase)


def _report(one, phase):
    return _batch_reports(one.seed // BATCH, one.fault is not None, phase)[one]


def _edited(snapshot, old, new):
    """Only the paragraphs that differ are replaced, so other functions are not analysed again."""
    before, after = (re.findall(r"(?s).*?\n\n|.+", text) for text in (old, new))
    starts = [0, *accumulate(paragraph.count("\n") for paragraph in before)]
    for change, i, j, k, m in reversed(SequenceMatcher(None, before, after).get_opcodes()):
        if change != "equal":
            snapshot = snapshot.edited(Edit(Span(starts[i], 0, starts[j], 0), "".join(after[k:m])))
    return snapshot


def _passes(one, level):
    snapshot, old = None, ""
    for name, text in after_each_pass(one.source, one.language, level):
        snapshot = _edited(snapshot, old, text) if old else Snapshot.of(text, Language.LLVM)
        old = text
        yield Stage(level, f"-{level} {name}", Language.LLVM, text, snapshot=snapshot)


def _correct_stages(one):
    # A few lose their first allocation when the second throws, which no warning is about.
    if (report := _report(one, "O0")) not in (CLEAN, LEAK):
        raise BrokenPipelineError(f"the program is not correct: {report}")
    followed = LEVELS[1 + one.seed % 3]
    for level in LEVELS:
        if level == followed:
            yield from _passes(one, level)
        else:
            text = compiled(one.source, one.language, level)
            yield Stage(level, f"-{level} {END}", Language.LLVM, text)


def has_fault(one, phase):
    """An optimizer is free to delete a fault. Of some kinds, no sanitizer can tell if it has."""
    if one.fault in REPORTS:
        return all(_report(one, when) in REPORTS[one.fault] for when in ("O0", phase))
    # At -O0, clang writes no type tags.
    return (one.fault, phase) != ("tbaa-violation", "O0")


def _planted_stages(one):
    for phase in PHASES:
        if has_fault(one, phase):
            text = compiled(one.source, one.language, phase)
            yield Stage(phase, phase, Language.LLVM, text, one.fault)


def stages(seed, planted=False):
    return (_planted_stages if planted else _correct_stages)(program(seed, planted))
