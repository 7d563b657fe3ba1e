"""Names the sections of a file, and tells which passes changed nothing."""

from __future__ import annotations

from irls.features.dumps.comparison import is_same
from irls.syntax.extents import LOOP
from irls.syntax.sections import Dump
from irls.text.cancellation import checkpoint
from irls.workspace.dumps import dump_of, neighbour
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot

_UNTITLED = {"input": "Input", "output": "Output", "log": "Log"}
_SECTIONS_TO_SEARCH = 5000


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


def changed_nothing(snapshot: Snapshot, section: int) -> bool:
    """Also false if the file does not show the IR on both sides of the pass."""
    checkpoint()
    dump = dump_of(snapshot, section)
    if dump is None or dump.when not in ("after", "before"):
        return dump is not None and dump.unchanged
    step = -1 if dump.when == "after" else 1
    *functions, skeleton = snapshot.views(section)
    if dump.loop_function is not None and len(functions) == 1:
        other = section + step
        if 0 <= other < len(snapshot.outline.sections):
            twin = next(snapshot.views(other))
            if twin.unit.name == functions[0].unit.name == LOOP:
                return is_same(functions[0], twin)
    for view in functions:
        twin_view = neighbour(view, step)
        if twin_view is None or not is_same(view, twin_view):
            return False
    if not _has_code(snapshot, section):
        return bool(functions)
    others = range(section + step, -1 if step < 0 else len(snapshot.outline.sections), step)
    whole = next(
        (other for other in others[:_SECTIONS_TO_SEARCH] if _has_code(snapshot, other)), None
    )
    if whole is None:
        return False
    same_names = snapshot.module(whole).layout.frame.names == skeleton.module.layout.frame.names
    return same_names and is_same(skeleton, snapshot.view(whole, SKELETON))


def _has_code(snapshot: Snapshot, section: int) -> bool:
    """Whether it has more than functions, as the dump of a whole module has."""
    comment = snapshot.language.comment
    lines = snapshot.outline.layout(section).frame.skeleton.lines
    return any(line and not line.lstrip().startswith(comment) for line in lines)
