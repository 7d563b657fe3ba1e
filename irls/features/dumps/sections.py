"""Names the sections of a file, and tells which passes changed nothing."""

from __future__ import annotations

from irls.syntax.sections import Dump
from irls.text.cancellation import checkpoint
from irls.workspace.dumps import dump_of
from irls.workspace.snapshot import Snapshot
from irls.workspace.timeline.passes import Pass
from irls.workspace.timeline.timeline import Timeline, timeline_of
from irls.workspace.timeline.verdicts import machine_code, verdicts

_UNTITLED = {"input": "Input", "output": "Output", "log": "Log"}


def section_title(snapshot: Snapshot, section: int) -> str | None:
    """None for a file that has one section."""
    dump = dump_of(snapshot, section)
    if dump is None:
        return f"Section {section + 1}" if len(snapshot.outline.sections) > 1 else None
    if dump.pass_name and not dump.subject and dump.when != "log":
        # MLIR's header does not say which function a pass ran on.
        names = snapshot.outline.layout(section).frame.names
        if len(names) == 1 and not _has_code(snapshot, section):
            return f"{dump_title(dump)} on {names[0]}"
    return dump_title(dump)


def dump_title(dump: Dump, with_subject: bool = True) -> str:
    if not dump.pass_name:
        return _UNTITLED.get(dump.when, "Dump")
    when = "Before" if dump.when == "before" else "After"
    subject = f" on {dump.subject}" if dump.subject and with_subject else ""
    return f"{when} {dump.pass_name}{subject}"


def subject_of(timeline: Timeline, run: Pass) -> str:
    """What a pass ran on. Empty if neither its header nor a lone function tells."""
    snapshot, section = timeline.snapshot, run.section
    if run.dump.subject:
        return run.dump.subject
    if snapshot.outline.form(section) == "machine":
        return machine_code(snapshot.outline, section)[0]
    names = timeline.names_in(section)
    return names[0] if len(names) == 1 and not _has_code(snapshot, section) else ""


def changed_nothing(snapshot: Snapshot, section: int) -> bool:
    """Also false if the file does not show the IR on both sides of the pass."""
    checkpoint()
    if dump_of(snapshot, section) is None:
        return False
    timeline = timeline_of(snapshot)
    run = timeline.pass_at(section)
    return run is not None and verdicts(timeline).changed[run] is False


def _has_code(snapshot: Snapshot, section: int) -> bool:
    """Whether it has more than functions, as the dump of a whole module has."""
    comment = snapshot.language.comment
    lines = snapshot.outline.layout(section).frame.skeleton.lines
    return any(line and not line.lstrip().startswith(comment) for line in lines)
