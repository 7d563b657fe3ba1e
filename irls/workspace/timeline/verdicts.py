"""Says whether each pass changed anything."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

from irls.syntax.language import Language
from irls.syntax.outline import Outline
from irls.text.cancellation import checkpoint
from irls.workspace.timeline.appearances import symbol_of
from irls.workspace.timeline.evidence import Evidence
from irls.workspace.timeline.inner_passes import allow_for_inner_passes
from irls.workspace.timeline.passes import Pass
from irls.workspace.timeline.surroundings import (
    Change,
    LlvmSurroundings,
    MlirSurroundings,
    Surroundings,
)
from irls.workspace.timeline.timeline import Timeline
from irls.workspace.timeline.unseen import allow_for_unseen_changes

_MACHINE_FUNCTION = "# Machine code for function "
# Old releases spell every header tersely, but do not change the IR so many times running.
_CHANGES_IN_A_ROW = 5


class MachineChange(NamedTuple):
    """The sections that have a function's machine IR on both sides of a pass."""

    before: int | None
    after: int


@dataclass(frozen=True)
class Verdicts:
    changed: Mapping[Pass, bool | None]
    """For every pass. None where the dump cannot tell."""
    surroundings: Mapping[Pass, Change]
    """For the passes that ran on more than functions."""
    machine_code: Mapping[Pass, MachineChange]


_verdicts: WeakKeyDictionary[Timeline, Verdicts] = WeakKeyDictionary()


def verdicts(timeline: Timeline) -> Verdicts:
    if timeline not in _verdicts:
        _verdicts[timeline] = _judge(timeline)
    return _verdicts[timeline]


def _judge(timeline: Timeline) -> Verdicts:
    evidence = Evidence()
    for name in timeline.appearances.names:
        evidence.add(timeline.evidence(name))
    surroundings = _add_surroundings(timeline, evidence)
    machine = _add_machine_code(timeline, evidence)
    found = {run: evidence.changed.get(run) for run in timeline.passes}
    if timeline.snapshot.language is Language.MLIR:
        allow_for_inner_passes(timeline, found)
        allow_for_unseen_changes(timeline, found)
    prints_changes_only = _prints_changes_only(timeline)
    for run in timeline.passes:
        if run.dump.outcome in ("unchanged", "invalidated"):
            found[run] = not run.dump.unchanged
        elif prints_changes_only and run.dump.is_terse and run.dump.when == "after":
            found[run] = True
    return Verdicts(found, surroundings, machine)


def _prints_changes_only(timeline: Timeline) -> bool:
    """Whether the dump is of `-print-changed`, which prints no pass that changed nothing."""
    outline = timeline.snapshot.outline
    dumps = (section.header.dump for section in outline.sections)
    terse = {number: dump for number, dump in enumerate(dumps) if dump and dump.is_terse}
    if any(dump.when in ("input", "log") or outline.form(n) != "ir" for n, dump in terse.items()):
        return True
    after = [number for number, dump in terse.items() if dump.when == "after"]
    texts = (outline.text.lines(outline.starts[one] + 1, outline.stop(one)) for one in after)
    return len(after) >= _CHANGES_IN_A_ROW and all(old != new for old, new in pairwise(texts))


def _suspects(timeline: Timeline, section: int, running: list[Pass]) -> list[Pass]:
    """The passes whose work a dump shows. Leaves in `running` the one that starts there."""
    run, dump = timeline.pass_at(section), timeline.snapshot.outline.sections[section].header.dump
    when = dump.when if dump else ""
    ended = [*running, *([run] if run and when == "after" and run not in running else [])]
    running[:] = [run] if run and when == "before" else []
    return ended


def _add_surroundings(timeline: Timeline, evidence: Evidence) -> dict[Pass, Change]:
    changes: dict[Pass, Change] = {}
    is_llvm = timeline.snapshot.language is Language.LLVM
    start = LlvmSurroundings if is_llvm else MlirSurroundings
    surroundings: Surroundings = start(timeline)
    appearances, running = timeline.appearances, list[Pass]()
    for section in range(len(timeline.snapshot.outline.sections)):
        checkpoint()
        if section in appearances.restarts:
            evidence.settle(running, None)
            surroundings, running = start(timeline), []
        if section in appearances.dump_before and surroundings.shows(section):
            if running and surroundings.root(running[0].first_section) != surroundings.root(
                section
            ):
                evidence.settle(running, None)
                running = []
            suspects, change = _suspects(timeline, section, running), surroundings.take(section)
            evidence.settle(suspects, change.changed)
            changes |= dict.fromkeys(suspects, change)
    evidence.settle(running, None)
    return changes


def _add_machine_code(timeline: Timeline, evidence: Evidence) -> dict[Pass, MachineChange]:
    outline = timeline.snapshot.outline
    last: dict[str, int] = {}
    running: dict[str, list[Pass]] = defaultdict(list)
    changes: dict[Pass, MachineChange] = {}
    for section in range(len(outline.sections)):
        if outline.form(section) != "machine":
            continue
        checkpoint()
        name, lines = machine_code(outline, section)
        earlier, last[name] = last.get(name), section
        if earlier is None:
            # Instruction selection makes the first of it from the IR.
            changed: bool | None = bool(timeline.appearances.of(name)) or None
        else:
            changed = machine_code(outline, earlier)[1] != lines
        suspects = _suspects(timeline, section, running[name])
        evidence.settle(suspects, changed)
        changes |= dict.fromkeys(suspects, MachineChange(earlier, section))
    for suspects in running.values():
        evidence.settle(suspects, None)
    return changes


def machine_code(outline: Outline, section: int) -> tuple[str, list[str]]:
    """The function that a dump of machine IR is of, and its lines."""
    lines = outline.text.lines(outline.starts[section] + 1, outline.stop(section))
    code = (line.rstrip() for line in lines if line.strip())
    lines = list(takewhile(lambda line: not line.lstrip().startswith("# End machine"), code))
    return symbol_of(lines[0].strip().removeprefix(_MACHINE_FUNCTION).rpartition(":")[0]), lines
