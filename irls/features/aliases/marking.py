"""Every access in a function that may alias a marked access, pointer or buffer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nsmallest

from irls.analysis.alias.query import AliasAnswer, AliasQuery
from irls.analysis.budget import Budget
from irls.features.aliases.marks import title_of
from irls.features.aliases.pairs import Asker
from irls.features.aliases.whole_program import Side
from irls.features.content import clipped
from irls.features.slices.subject import Subject
from irls.ir.graph import Operation
from irls.text.cancellation import checkpoint
from irls.text.span import Span

ACCESSES_LISTED = 1000

_RESULTS = ("must", "partial", "may")
_LABEL_LENGTH = 120
_EXPLANATION_LENGTH = 240


@dataclass(frozen=True, slots=True)
class Aliased:
    span: Span
    label: str
    writes: bool
    answer: AliasAnswer

    @property
    def is_conflict(self) -> bool:
        """The addresses contradict a promise that the two are apart."""
        return any(reason.kind == "conflict" for reason in self.answer.reasons)

    @property
    def explanation(self) -> str:
        """One line: the result, and its first reason or else the promise that is broken."""
        result, _, reasons = self.answer
        text = f"{result}: {reasons[0].message}" if reasons else result
        if self.is_conflict:
            promise = next(reason for reason in reasons if reason.is_claim)
            text = f"{result}, against a promise: {promise.message}"
        return clipped(text, _EXPLANATION_LENGTH)


@dataclass(frozen=True, slots=True)
class Marking:
    """Its spans are the document's."""

    title: str
    span: Span
    accesses: list[Aliased]
    """In the order of the text. Of too many, the most certain and then the nearest are kept."""
    summary: str
    complete: bool


def marking_of(mark: Subject) -> Marking:
    view, counts = mark.view, Counter[str]()
    span = view.absolute(mark.target.span)

    def rank(one: Aliased) -> tuple[bool, int, int]:
        distance = abs(one.span.line - span.line)
        return not one.is_conflict, _RESULTS.index(one.answer.result), distance

    kept = nsmallest(ACCESSES_LISTED, _aliased(mark, counts), key=rank)
    total = sum(counts[result] for result in _RESULTS)
    complete = total == len(kept) and not (counts["limit"] or counts["skipped"])
    kept.sort(key=lambda one: one.span)
    return Marking(title_of(mark), span, kept, _summary(counts, total - len(kept)), complete)


def _aliased(mark: Subject, counts: Counter[str]) -> Iterator[Aliased]:
    view, body, target = mark.view, mark.body, mark.target
    query, asker = body.analysis(AliasQuery), Asker(whole_program=False)
    # One budget for all the pairs, so that the time stays linear.
    body.budget.renew()
    # Each query goes through the regions of both operations again.
    regions = Budget.for_operations(len(body.graph.operations))
    own_size = target.last - target.index if isinstance(target, Operation) else 0
    for op in body.graph.operations:
        checkpoint()
        if isinstance(target, Operation) and (target.contains(op) or op.contains(target)):
            continue
        if not query.is_access(op):
            continue
        if not regions.affords(own_size + op.last - op.index, 5):
            counts["skipped"] += 1
            continue
        answer = asker.ask(Side(view, body, target), Side(view, body, op))
        if answer.result == "no":
            counts["promised"] += answer.addresses != "no"
            continue
        label = clipped(op.statement.text, _LABEL_LENGTH)
        found = Aliased(view.absolute(op.span), label, query.writes(op), answer)
        counts[answer.result] += 1
        counts["conflict"] += found.is_conflict
        counts["limit"] += any(reason.kind == "limit" for reason in answer.reasons)
        yield found


def _summary(counts: Counter[str], left_out: int) -> str:
    found = ", ".join(f"{counts[result]:,} {result}" for result in _RESULTS if counts[result])
    notes = (
        (counts["conflict"], "against a promise"),
        (counts["promised"], "ruled out only by a promise"),
        (counts["limit"], "not followed to the end"),
        (counts["skipped"], "not compared"),
        (left_out, "not listed"),
    )
    return "; ".join([found or "none", *(f"{count:,} {note}" for count, note in notes if count)])


def listing(marking: Marking) -> Iterator[str]:
    """Each access with its line number, above its reasons."""
    for one in marking.accesses:
        result = one.answer.result + (", against a promise" if one.is_conflict else "")
        yield f"line {one.span.line + 1}, {result}: {one.label}"
        for reason in one.answer.reasons:
            lines = sorted({place.line + 1 for place in reason.places if isinstance(place, Span)})
            where = f" (line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))})" if lines else ""
            source = "promised: " if reason.is_claim else ""
            yield f"    {source}{clipped(reason.message, _EXPLANATION_LENGTH)}{where}"
