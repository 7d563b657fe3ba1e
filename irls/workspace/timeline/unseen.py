"""Changes that MLIR counts and that no text shows: new locations, and identical new operations."""

from __future__ import annotations

from irls.workspace.timeline.passes import Pass
from irls.workspace.timeline.timeline import Timeline

# Parts of the names of passes that rebuild or relocate operations whether or not they need to.
_REBUILDING = (
    "BufferResultsToOutParams",
    "DropEquivalentBufferResults",
    "LocationSnapshot",
    "NormalizeMemRefs",
    "RemoveDeadValues",
    "SCCP",
    "StripDebug",
)
# In a dump of every pass, a third or more of them change nothing.
_RUNS_THAT_TELL, _PASSES_THAT_TELL, _RUNS_FOR_EACH_IDLE = 50, 20, 50

_Changed = dict[Pass, bool | None]


def allow_for_unseen_changes(timeline: Timeline, changed: _Changed) -> None:
    printed = [run for run in timeline.passes if run.dump.when == "after"]
    if _omits_idle_runs(timeline, changed, printed) or _has_no_idle_runs(changed, printed):
        changed.update(dict.fromkeys(printed, True))
        return
    for run in timeline.passes:
        if changed[run] is False and any(part in run.name for part in _REBUILDING):
            changed[run] = None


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
