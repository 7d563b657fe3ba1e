"""Changes that MLIR counts and that no text shows: new locations, and identical new operations."""

from __future__ import annotations

from irls.text.cancellation import checkpoint
from irls.workspace.timeline.passes import Pass
from irls.workspace.timeline.rebuilding import changed_in_place, has_body
from irls.workspace.timeline.timeline import Timeline

_WITHIN_BODIES = ("CSE", "Canonicalizer")
# In a dump of every pass, a third or more of them change nothing.
_RUNS_THAT_TELL, _PASSES_THAT_TELL, _RUNS_FOR_EACH_IDLE = 50, 20, 50

_Changed = dict[Pass, bool | None]


def allow_for_unseen_changes(timeline: Timeline, changed: _Changed) -> None:
    printed = [run for run in timeline.passes if run.dump.when == "after"]
    if _omits_idle_runs(timeline, changed, printed) or _has_no_idle_runs(changed, printed):
        changed.update(dict.fromkeys(printed, True))
        return
    for run in timeline.passes:
        if changed[run] is False:
            checkpoint()
            changed[run] = changed_in_place(run, timeline.snapshot.outline)
        elif changed[run] is None and _simplified_declaration(timeline, run):
            changed[run] = False


def _simplified_declaration(timeline: Timeline, run: Pass) -> bool:
    """That changes nothing, even if no dump shows the declaration before it."""
    if run.name.removesuffix("Pass") not in _WITHIN_BODIES:
        return False
    layout = timeline.snapshot.outline.layout(run.section)
    if any(line.rstrip().endswith("{") for line in layout.frame.skeleton.lines):
        return False
    return len(layout.functions) == 1 and not has_body(layout.functions[0])


def _omits_idle_runs(timeline: Timeline, changed: _Changed, printed: list[Pass]) -> bool:
    """With `--mlir-print-ir-after-change`, a pass is printed before each run and after some."""
    names = {run.name for run in printed}
    unprinted = (run for run in timeline.passes if run.dump.when == "before")
    return any(run.name in names and changed[run] is False for run in unprinted)


def _has_no_idle_runs(changed: _Changed, printed: list[Pass]) -> bool:
    """Without dumps before the passes, no header tells of that flag. Only a long pipeline can."""
    idle = sum(changed[run] is False for run in printed)
    is_long = len(printed) >= _RUNS_THAT_TELL
    is_varied = len({run.name for run in printed}) >= _PASSES_THAT_TELL
    return is_long and is_varied and idle * _RUNS_FOR_EACH_IDLE <= len(printed)
