"""MLIR's passes that run others, whose dumps come before their own.

Such a pass has done some of what those dumps show, and has changed the IR if any of those has.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from irls.syntax.masking import SYMBOL
from irls.workspace.timeline.passes import Pass
from irls.workspace.timeline.timeline import Timeline
from irls.workspace.timeline.versions import Version

# No header says that a pass runs others. These are parts of upstream's and IREE's names.
_INLINER, _ADAPTOR = "Inliner", "Adaptor"
_PIPELINES = ("Pipeline", "FixedPoint")

_Changed = dict[Pass, bool | None]


def allow_for_inner_passes(timeline: Timeline, changed: _Changed) -> None:
    for outer in timeline.passes:
        if outer.dump.when != "after":
            continue
        if outer.first_section < outer.section:
            is_outer = any(part in outer.name for part in (_INLINER, _ADAPTOR, *_PIPELINES))
            if is_outer and _encloses_change(timeline, outer, changed):
                changed[outer] = True
        elif _INLINER in outer.name:
            _share_with_inliner(timeline, outer, changed)
        elif _ADAPTOR in outer.name and not changed[outer]:
            inner = {changed[run] for run in _on_functions_before(timeline, outer)}
            changed[outer] = True if True in inner else None if None in inner else changed[outer]
        elif changed[outer] is False and any(part in outer.name for part in _PIPELINES):
            # Nothing says where it began.
            changed[outer] = None


def _encloses_change(timeline: Timeline, outer: Pass, changed: _Changed) -> bool:
    inside = map(timeline.pass_at, range(outer.first_section + 1, outer.section))
    return any(run and changed[run] for run in inside)


def _on_functions_before(timeline: Timeline, outer: Pass) -> Iterator[Pass]:
    """Backward, as far as they go on."""
    for index in range(outer.index - 2, -1, -1):
        run = timeline.passes[index]
        frame = timeline.snapshot.outline.layout(run.section).frame
        is_alone = len(frame.names) == 1 and not any("{" in line for line in frame.skeleton.lines)
        if not is_alone and run.dump.subject not in frame.names:
            return
        yield run


def _share_with_inliner(timeline: Timeline, inliner: Pass, changed: _Changed) -> None:
    """It canonicalizes each function, inlines the calls in it, and canonicalizes it again."""
    for inner in _on_functions_before(timeline, inliner):
        if not inner.name.startswith("Canonicalizer"):
            return
        for version in timeline.versions_in(inner.section):
            if version.previous and not version.same and _lost_symbol(version.previous, version):
                changed[inner] = None
        if changed[inner] is not False and changed[inliner] is False:
            changed[inliner] = None


def _lost_symbol(old: Version, new: Version) -> bool:
    """Or one of its mentions, as a function does when a call in it is inlined."""
    lexer = old.snapshot.language.lexer
    before, after = (Counter(lexer.texts("\n".join(one.unit.lines), SYMBOL)) for one in (old, new))
    return bool(before - after)
