"""Tells a misspelt operation from one that a later release, or another project, has added."""

from __future__ import annotations

from itertools import takewhile

from irls.ir.mlir.fitting import fit, takes
from irls.ir.mlir.matching import Tokens
from irls.ir.models.operation import Models, OpModel
from irls.ir.verify.mlir.volatility import SETTLED, TOLERANT, is_of_settled_dialect
from irls.ir.verify.spelling import near_misses
from irls.text.memos import memo

# New operations are often named after old ones: `acos`, `cosh`, `erfc`, `powi`, `minui`, `shr`.
_AFFIXES = frozenset("acfhisu")
_COUNTERPARTS = ({"s", "u"}, {"i", "f"}, {"l", "r"})
_LONG_WORD = 5


def names_meant(
    name: str, dialect: str | None, tokens: Tokens, operands: int | None, models: Models
) -> tuple[str, ...]:
    """The near misses of an unknown name whose form the text has.

    `dialect` is the default one, and `operands` how many the generic form has, if it is in that.
    """
    if operands is not None and name.partition(".")[0] in TOLERANT:
        return ()
    if "." in name:
        near = _near_names(name, models)
    elif operands is None and dialect in (None, "builtin"):
        near = _near_names(f"builtin.{name}", models)
    else:
        near = _near_names(f"{dialect}.{name}", models) if operands is None else ()
    scores = {other: _likeness(models.op(other), tokens, operands, models) for other in near}
    return tuple(other for other, score in scores.items() if 0 < score == max(scores.values()))


def _likeness(model: OpModel, tokens: Tokens, operands: int | None, models: Models) -> int:
    """0 if the text cannot be this operation's, 1 if it may be, and 2 if it has its very form."""
    if operands is not None:
        return 2 * takes(model, operands) if model.known else 1
    if not model.formats:
        return 1
    found = fit(model, tokens, models)
    return 1 + found.is_exact if found else 0


@memo(4096)
def _near_names(name: str, models: Models) -> tuple[str, ...]:
    dialect, _, rest = name.partition(".")
    dialects = models.dialects()
    if dialect not in dialects:
        near = [one for one in near_misses(dialect, dialects) if _is_slip_of_dialect(dialect, one)]
        return tuple(f"{one}.{rest}" for one in near if f"{one}.{rest}" in models.names_in(one))
    known = models.names_in(dialect)
    if name in known:
        return ()
    near = near_misses(name, known)
    if is_of_settled_dialect(name):
        near = [one for one in near if not _is_kindred(name, one)]
    else:
        near = [one for one in near if _is_typing_error(name, one)]
    # Nobody who mistypes `linalg.pad_tensor` is told of it if today's operations are as near.
    current = [one for one in near if (history := models.history(one)) and history.releases]
    return tuple(current or near)


def _is_slip_of_dialect(written: str, known: str) -> bool:
    """Real dialects differ by a letter too: `tpu` and `gpu`, or `emit` and `emitc`."""
    if len(written) < len(known) and (known not in SETTLED or len(written) < 4):
        return False
    return len(known) > 2 and _is_typing_error(written, known)


def _shared(first: str, second: str) -> int:
    """The length of their common start."""
    return len([*takewhile(bool, map(str.__eq__, first, second))])


def _difference(written: str, known: str) -> tuple[str, str, str, str]:
    """The letters before the edit, what each of the two has there, and the letters after it."""
    start = _shared(written, known)
    end = _shared(written[start:][::-1], known[start:][::-1])
    before = "".join(takewhile(str.isalpha, known[:start][::-1]))[::-1]
    after = "".join(takewhile(str.isalpha, known[len(known) - end :]))
    return before, written[start : len(written) - end], known[start : len(known) - end], after


def _is_kindred(written: str, known: str) -> bool:
    """Whether the two differ as the members of a family of operations do."""
    before, ours, theirs, after = _difference(written, known)
    if ours.isdigit() and (theirs.isdigit() or not theirs):
        return True
    if {ours, theirs} in _COUNTERPARTS:
        return True
    is_affix = ours in _AFFIXES and not (theirs or (before and after) or before.endswith(ours))
    return is_affix and len(before + after) <= _LONG_WORD


def _is_typing_error(written: str, known: str) -> bool:
    """Whether they differ as no two real names would: it takes more than `_is_kindred` denies."""
    before, ours, theirs, after = _difference(written, known)
    if not ours and not theirs.isalpha():
        # A lost separator, or the only digit in the middle of a word, as in `pool2d`.
        return not theirs.isdigit() or bool(before and after and theirs in "123")
    if not (ours + theirs).isalpha() or _is_kindred(written, known):
        return False
    is_swapped, is_doubled = len(ours) == 2, not theirs and before.endswith(ours)
    is_inside = bool(before and after) and len(before + theirs + after) >= _LONG_WORD
    # A first letter makes another name: `barrier` and `mbarrier`.
    is_lost = (
        not ours and known[_shared(written, known) - 1 :][:1] != "." and written[0] == known[0]
    )
    return is_swapped or is_doubled or is_inside or is_lost
