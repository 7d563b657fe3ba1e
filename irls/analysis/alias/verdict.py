"""An answer to an alias query. It is plain data, with spans of the unit that was asked about."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from irls.text.span import Span

Result = Literal["no", "may", "partial", "must"]
OVERLAPPING = ("partial", "must")

_REASONS_KEPT = 8


class Reason(NamedTuple):
    kind: str
    message: str
    """Quotes the IR in backticks."""
    places: tuple[Span | str, ...] = ()
    """A name stands for the place that defines it."""
    is_claim: bool = False
    """It is a promise of metadata or of an attribute, which the addresses may contradict."""


class Verdict(NamedTuple):
    result: Result
    reasons: tuple[Reason, ...]

    @property
    def rests_on_claims(self) -> bool:
        return self.result == "no" and any(reason.is_claim for reason in self.reasons)


def because(result: Result, kind: str, message: str, *places: Span | str) -> Verdict:
    return Verdict(result, (Reason(kind, message, places),))


def claimed(kind: str, message: str, *places: Span | str) -> Verdict:
    return Verdict("no", (Reason(kind, message, places, is_claim=True),))


GAVE_UP = because("may", "limit", "there are too many possibilities to follow them all")


def of_alternatives(verdicts: Iterable[Verdict]) -> Verdict:
    """For when any one of these is the case, and it is not known which."""
    listed = list(verdicts)
    results = {verdict.result for verdict in listed}
    if len(results) == 1:
        return _joined(results.pop(), listed)
    if results == set(OVERLAPPING):
        return _joined("partial", listed)
    return _joined("may", [_in_one_case(verdict) for verdict in listed if verdict.result != "no"])


def until_in_doubt(verdicts: Iterable[Verdict]) -> Verdict:
    """Like `of_alternatives`, but it stops once it has enough reasons for `may`."""
    listed, doubts = [], 0
    for verdict in verdicts:
        listed.append(verdict)
        doubts += verdict.result == "may"
        if doubts == _REASONS_KEPT:
            break
    return of_alternatives(listed)


def _in_one_case(verdict: Verdict) -> Verdict:
    if verdict.result == "may":
        return verdict
    reasons = (one._replace(message=f"in one case, {one.message}") for one in verdict.reasons)
    return Verdict("may", tuple(reasons))


def of_parts(verdicts: list[Verdict]) -> Verdict:
    """For an operation that makes several accesses, each with its verdict."""
    overlapping = [verdict for verdict in verdicts if verdict.result in OVERLAPPING]
    if overlapping and len(verdicts) > 1:
        return _joined("partial", overlapping)
    return of_alternatives(verdicts)


def _joined(result: Result, verdicts: list[Verdict]) -> Verdict:
    reasons = dict.fromkeys(reason for verdict in verdicts for reason in verdict.reasons)
    # Claims come first, so that an answer which rests on one always shows it.
    ordered = sorted(reasons, key=lambda reason: not reason.is_claim)
    return Verdict(result, tuple(ordered[:_REASONS_KEPT]))
