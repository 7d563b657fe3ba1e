"""Follows one function through its dumps, and says which passes may have changed it."""

from __future__ import annotations

from irls.workspace.timeline.evidence import Evidence
from irls.workspace.timeline.likeness import Comparer, Likeness, llvm_fingerprint
from irls.workspace.timeline.mosaic import Mosaic
from irls.workspace.timeline.passes import Pass
from irls.workspace.timeline.versions import Version

# It changes only what a loop's dump has. Other passes may also clean up around the loop.
_CONFINED = ("LICMPass", "Loop Invariant Code Motion (licm)")


class Track:
    def __init__(self, comparer: Comparer, evidence: Evidence) -> None:
        self._comparer = comparer
        self._evidence = evidence
        self.last: Version | None = None
        self.whole: Version | None = None
        """The last that is not of a loop."""
        self._running: list[Pass] = []
        """The passes over the function since its last dump."""
        self._unsettled: list[Pass] = []
        """Those that ran before a dump of a loop, which need not show what they did."""
        self._outside: dict[Pass, None] = {}
        """Those that may have changed what no dump has shown since."""
        self._is_patched = False
        """Whether a loop has differed from the last whole dump."""
        self._first_loop_pass = ""

    def ran(self, run: Pass) -> None:
        if run not in self._running:
            self._running.append(run)

    def ran_unseen(self, run: Pass) -> None:
        """For a pass that has no dump of this function."""
        self._outside[run] = None

    def finish(self) -> None:
        self._evidence.settle([*self._unsettled, *self._running], None)

    def add_whole(self, version: Version, in_a_row: bool, is_certain: bool = True) -> None:
        """It is not certain if it may be of another function of the same name."""
        last, likeness = self.last, Likeness.UNCLEAR
        if last is not None and self.whole is not None:
            likeness = self._compare_whole(last, self.whole, version, in_a_row)
        ran = [*self._unsettled, *self._running]
        changed = likeness.changed
        if (changed and self._outside) or not is_certain:
            changed = None
        self._evidence.settle(ran, changed)
        self._link(version, likeness, [*self._outside, *ran])
        self.whole, self._unsettled, self._outside = version, [], {}

    def _compare_whole(
        self, last: Version, whole: Version, new: Version, in_a_row: bool
    ) -> Likeness:
        place = new.section, new.index
        if last.mosaic is None or not (self._outside or self._is_patched):
            return self._comparer.compare((whole.section, whole.index), place, in_a_row)
        before, after = (
            llvm_fingerprint(last.mosaic.render()[0]),
            self._comparer.fingerprint(*place),
        )
        if before.code != after.code or last.mosaic.attributes != self._comparer.attributes(*place):
            return Likeness.DIFFERENT
        return Likeness.SAME if before.predecessors == after.predecessors else Likeness.REORDERED

    def add_loop(self, version: Version, run: Pass | None) -> None:
        """`run` is the pass that the header names."""
        last, name = self.last, run.name if run else ""
        follows_loop = last is not None and last.is_loop
        if not follows_loop:
            self._first_loop_pass, self._is_patched = name, False
        # The passes start over with each loop.
        is_same_loop = follows_loop and (
            name != self._first_loop_pass
            or (last is not None and run is not None and run.first_section == last.section)
        )
        likeness = self._put_back(version, is_same_loop)
        others = [] if is_same_loop else [*self._outside, *self._unsettled]
        if others and likeness is Likeness.REORDERED:
            # The last loop's exit may be this one's preheader, and have new predecessors.
            likeness = Likeness.SAME
        changed = None if others and likeness.changed else likeness.changed
        if is_same_loop or changed is not False or (run and run.dump.when == "after"):
            self._evidence.settle(self._running, changed)
        else:
            self._unsettled += self._running
        fits = version.mosaic is not None and version.mosaic.fits
        version.is_exact = fits and last is not None and last.is_exact
        if likeness is not Likeness.SAME:
            self._is_patched = True
            self._evidence.settle([] if is_same_loop else self._unsettled, None)
            spreading = (one for one in self._running if not (fits and one.name in _CONFINED))
            self._outside |= dict.fromkeys(spreading)
        self._link(version, likeness, [*others, *self._running])

    def _put_back(self, version: Version, is_same_loop: bool) -> Likeness:
        last, printed = self.last, version.printed
        if last is None:
            return Likeness.UNCLEAR
        earlier = last.printed
        if earlier.unit == printed.unit:
            version.mosaic = last.mosaic
            version.repeats_by = last.repeats_by + printed.line(0) - earlier.line(0)
            return Likeness.SAME
        mosaic = last.mosaic
        if last is self.whole:
            attributes = self._comparer.attributes(last.section, last.index)
            mosaic = Mosaic.of(earlier.unit, earlier.line(0), attributes)
        if mosaic is None or not mosaic.blocks:
            return Likeness.UNCLEAR
        version.mosaic = mosaic = mosaic.with_loop(printed.unit, printed.line(0), is_same_loop)
        return max(mosaic.likeness, Likeness.REORDERED if is_same_loop else Likeness.SAME)

    def _link(self, version: Version, likeness: Likeness, suspects: list[Pass]) -> None:
        version.same = likeness <= Likeness.REORDERED
        named = self._running if version.same else suspects
        version.passes = tuple(sorted(set(named), key=lambda run: run.index))
        if self.last is not None:
            version.previous, self.last.next = self.last, version
        self.last, self._running = version, []
