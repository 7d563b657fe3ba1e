"""Judges an operation's name and form against the releases that irls knows.

What no release has may be from a later one. So it is an error only if one slip explains it, or if
the configuration pins a release.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection
from operator import attrgetter

from irls.ir.graph import Operation
from irls.ir.mlir.fitting import exact_fit, forms_of, loose_fit, takes
from irls.ir.mlir.forms import MlirForm
from irls.ir.mlir.matching import Tokens
from irls.ir.models.operation import MLIR_RELEASES, History, Models, OpModel
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.mlir import keywords, misfits
from irls.ir.verify.mlir.slips import Kind, failure, slips
from irls.ir.verify.mlir.volatility import EXTENSIBLE, TOLERANT, is_of_settled_dialect
from irls.ir.verify.mlir.wording import counted, one_of, quoted
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import REGION_START
from irls.syntax.problem import Problem, Repair
from irls.text.memos import memo
from irls.text.span import Edit

_Verdict = Callable[[Operation], Problem]
"""A fault of a shape, which is worded for each operation that has the shape."""

_UNRECORDED = {18: (17, 19)}
"""A release that irls has no records of, with those that it lies between."""
_ALL_KINDS = frozenset(Kind)
# Releases 17 to 22 have made each of these changes on purpose, in dialects that are not settled.
_UNSETTLED_KINDS = _ALL_KINDS - {Kind.EXTRA_OPERAND, Kind.LOST_TYPE, Kind.LOST_LINE}
_UNSETTLED_KINDS -= {Kind.LOST_ATTRIBUTE}
# An import is of the user's own release, but its custom directives may hide where a line ends.
_IMPORTED_KINDS = _ALL_KINDS - {Kind.LOST_LINE}
_UNFAMILIAR_KINDS = frozenset((Kind.MISSPELT, Kind.REPEATED))


def check(op: Operation, around: Surroundings) -> Problem | None:
    form, models = op.form, around.models
    assert isinstance(form, MlirForm)
    verdict = _verdict(form, models)
    is_bare = not form.generic and "." not in form.nodes[0].text
    if verdict is None or (is_bare and not _is_surely_an_operation(op, form)):
        return None
    # What the operation seems to lack may be a line that irls has taken for another operation.
    following = _sibling(op, 1)
    is_cut = following is not None and _is_stray(following) and not (form.explained or form.meant)
    return None if is_cut and models.op(op.name).known else verdict(op)


def _sibling(op: Operation, distance: int) -> Operation | None:
    siblings = op.block.operations if op.block else []
    place = bisect_left(siblings, op.index, key=attrgetter("index")) + distance
    return siblings[place] if 0 <= place < len(siblings) else None


def _is_stray(op: Operation) -> bool:
    form = op.form
    is_bare = isinstance(form, MlirForm) and form.unprefixed and not form.generic
    return is_bare and "." not in op.name and not op.results


def _is_surely_an_operation(op: Operation, form: MlirForm) -> bool:
    """A bare word may be another dialect's operation, or a clause of the one before it."""
    if op.name.partition(".")[0] not in (op.name, "std", form.dialect or "builtin"):
        return False
    if op.model.known:
        return True
    neighbours = filter(None, (_sibling(op, -1), op.parent))
    return all(one.model.known or one.form.generic for one in neighbours)


@memo(SHAPES_KEPT)
def _verdict(form: MlirForm, models: Models) -> _Verdict | None:
    if form.meant:
        return lambda op: _misnamed(op, form)
    model, pin = models.op(form.model.name), models.pins.mlir
    # Another dialect's braces need not be a dictionary.
    if (form.generic or model.has_exact_formats) and (word := keywords.in_dictionaries(form.nodes)):
        return lambda op: misfits.of_misspelling(op, word)
    if pin is not None and (history := models.history(_full_name(form))) is not None:
        return _pinned(form, model, history, pin, models)
    return _unpinned(form, model, models)


def _full_name(form: MlirForm) -> str:
    # With nothing but words after it, a bare name is already an error of syntax.
    name = form.model.name
    is_stray = "." not in name and (":" in form.shape or REGION_START in form.shape)
    if form.unprefixed and not form.generic and (is_stray or name.startswith("std.")):
        return f"{form.dialect or 'builtin'}.{form.nodes[0].text}"
    return name


def _misnamed(op: Operation, form: MlirForm) -> Problem:
    written = op.name
    meant = [name if "." in written else name.partition(".")[2] for name in form.meant]
    message = f"there is no operation {quoted(written)}; did you mean {one_of(meant)}?"
    repair = None
    if len(meant) == 1:
        edit = Edit(op.name_span, f'"{meant[0]}"' if form.generic else meant[0])
        repair = Repair(f"Change it to `{meant[0]}`", (edit,))
    return Problem("unknown-operation", message, op.name_span, (), repair)


def _unpinned(form: MlirForm, model: OpModel, models: Models) -> _Verdict | None:
    if form.generic or form.exact or not (model.has_exact_formats and model.formats):
        return None
    history = models.history(model.name)
    if history is not None and not history.releases:
        return None  # It is older than any form that irls knows in full.
    kinds = _ALL_KINDS if is_of_settled_dialect(model.name) else _UNSETTLED_KINDS
    if history is None:
        kinds = _IMPORTED_KINDS
    forms = list(forms_of(model, models))
    return _slipped(form, forms, _UNFAMILIAR_KINDS if form.unfamiliar else kinds)


def _tokens(form: MlirForm) -> Tokens:
    return Tokens(form.nodes[1:], form.shape)


def _slipped(form: MlirForm, forms: list[OpModel], kinds: frozenset[Kind]) -> _Verdict | None:
    tokens = _tokens(form)
    if fitting := exact_fit(forms, tokens):
        wrong = fitting.miscount
        return (lambda op: misfits.of_miscount(op, wrong, fitting.match)) if wrong else None
    found = slips(forms, tokens, kinds, form.shape)
    if found and found[0].kind not in (Kind.LOST_LINE, Kind.STRAY_LINE):
        return lambda op: misfits.of_slips(op, tokens, found)
    if found and (failed := failure(forms, tokens)):
        return lambda op: misfits.of_failure(op, tokens, failed)
    return None


def _pinned(
    form: MlirForm, model: OpModel, history: History, pin: int, models: Models
) -> _Verdict | None:
    releases = _UNRECORDED.get(pin, (pin,))
    if not any(release in history.releases for release in releases):
        dialect = model.name.partition(".")[0]
        is_open = pin in _UNRECORDED or dialect in EXTENSIBLE
        if (is_open and not history.releases) or (form.generic and dialect in TOLERANT):
            return None
        having = f"; it is in {_spoken(history.releases)}" if history.releases else ""
        name = quoted(form.nodes[0].text.strip('"'))
        message = f"MLIR {pin} has no operation {name}{having}"
        return lambda op: Problem("unknown-operation", message, op.name_span)
    if pin in _UNRECORDED:
        return _unpinned(form, model, models)
    if form.generic:
        layouts = [one.model for one in history.layouts if pin in one.releases]
        if not layouts or any(takes(one, len(form.names)) for one in layouts):
            return None
        if not takes(model, len(form.names)) and not form.model.known:
            return None  # No release has so many, which the check of its constraints says.
        count = counted(len(form.names), "operand")
        return lambda op: fault(op, f"in MLIR {pin}, `{op.name}` does not take {count}")
    forms = [one.model for one in history.forms if pin in one.releases]
    return _in_release(form, forms, history, pin) if forms else _unpinned(form, model, models)


def _in_release(
    form: MlirForm, forms: list[OpModel], history: History, pin: int
) -> _Verdict | None:
    if not any(one.formats for one in forms):
        return lambda op: fault(op, f"MLIR {pin} has only the generic form of `{op.name}`")
    tokens = _tokens(form)
    if (fitting := exact_fit(forms, tokens)) and fitting.is_exact:
        return None
    others = (one for one in history.forms if (f := exact_fit([one.model], tokens)) and f.is_exact)
    having = {release for one in others for release in one.releases}
    kinds = _UNFAMILIAR_KINDS if form.unfamiliar else _ALL_KINDS
    if not having and (verdict := _slipped(form, forms, kinds)):
        return verdict
    if fitting is None and not form.unfamiliar and loose_fit(forms, tokens):
        return None  # An attribute or a custom directive may have a syntax of its own.
    prefix = f"this is the form of {_spoken(having)}; " if having else ""
    prefix += f"in MLIR {pin}, "
    if fitting is not None or (failed := failure(forms, tokens)) is None:
        return _slipped(form, forms, _ALL_KINDS)
    return lambda op: misfits.of_failure(op, tokens, failed, prefix)


def _spoken(releases: Collection[int]) -> str:
    known = sorted(set(releases) - _UNRECORDED.keys()) or [*releases]
    first, last, latest = known[0], known[-1], MLIR_RELEASES[-1]
    if first > latest:
        return f"releases after {latest}"
    if last >= latest:
        return f"MLIR {first} and later"
    return f"MLIR {first}" if first == last else f"MLIR {first} to {last}"
