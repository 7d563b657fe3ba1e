"""The rules for a function's own attributes that need nothing but those attributes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from irls.ir.verify.llvm.attributes.grammar import Attribute, Attributes
from irls.ir.verify.llvm.instructions.written import quoted
from irls.ir.verify.llvm.reading import U32, either, integer_of, is_power_of_two, slips
from irls.ir.verify.llvm.releases import ALWAYS, Release, since, until, word_set
from irls.syntax.pieces import words


class Objection(NamedTuple):
    message: str
    about: tuple[Attribute, ...]
    """The last is blamed."""
    cure: str | None = None
    """The attribute that is missing."""


def _sme(state: str) -> str:
    return " ".join(
        f'"aarch64_{how}_{state}"' for how in ("new", "in", "out", "inout", "preserves")
    )


# At most one of each list.
_RIVALS = {
    "noinline alwaysinline": ALWAYS,
    "optnone optsize": ALWAYS,
    "optnone minsize": ALWAYS,
    "optdebug optnone": ALWAYS,
    "optdebug optsize": ALWAYS,
    "optdebug minsize": ALWAYS,
    "sanitize_realtime sanitize_realtime_blocking": ALWAYS,
    "readnone readonly writeonly": until(15),
    "readnone inaccessiblememonly": until(15),
    "readnone inaccessiblemem_or_argmemonly": until(15),
    '"aarch64_pstate_sm_enabled" "aarch64_pstate_sm_compatible"': since(16),
    _sme("za"): since(19),
    _sme("zt0"): since(18),
}
_NEEDS = {
    "optnone": ("noinline", ALWAYS),
    '"sign-return-address-key"': ('"sign-return-address"', since(19)),
}
_SWITCH = ("true", "false", "")
_CHOICES = {
    '"frame-pointer"': (("all", "non-leaf", "none", "reserved", "non-leaf-no-reserve"), ALWAYS),
    '"sign-return-address"': (("none", "all", "non-leaf"), since(18)),
    '"sign-return-address-key"': (("a_key", "b_key"), since(18)),
    '"branch-target-enforcement"': (_SWITCH, since(18)),
    '"branch-protection-pauth-lr"': (_SWITCH, since(19)),
    '"guarded-control-stack"': (_SWITCH, since(19)),
}
_COUNTS = ('"patchable-function-prefix"', '"patchable-function-entry"', '"warn-stack-size"')


def objections(attributes: Attributes, release: Release) -> Iterator[Objection]:
    for listed, releases in _RIVALS.items():
        if release.must_be(releases):
            yield from rivalry(attributes, listed)
    for name, attribute in attributes.items():
        if name in _NEEDS:
            needed, releases = _NEEDS[name]
            if needed not in attributes and release.must_be(releases):
                yield Objection(f"`{name}` needs `{needed}` beside it", (attribute,), needed)
        if message := wrong_value(attribute, release):
            yield Objection(message, (attribute,))


_names = cache(words)


def rivalry(attributes: Attributes, listed: str) -> Iterator[Objection]:
    present = [attributes[name] for name in _names(listed) & attributes.keys()]
    if len(present) > 1:
        first, second = sorted(present, key=lambda one: (one.start, one.name))[:2]
        yield Objection(f"`{first.name}` and `{second.name}` exclude each other", (first, second))


def wrong_value(attribute: Attribute, release: Release) -> str | None:
    name = attribute.name
    if name == "allockind" and attribute.words:
        return _wrong_allocation_kind(set(attribute.words))
    if name == "vscale_range":
        return _wrong_scales(attribute.numbers, release)
    if name[0] != '"':
        return None
    value = attribute.words[0]
    found = quoted(f'"{value}"')
    if name in _COUNTS and not (value.isdecimal() and (integer_of(value) or 0) <= U32):
        return f"`{name}` takes an unsigned number, not {found}"
    switches = word_set("boolean")
    if name[1:-1] in switches:
        is_wrong = value not in _SWITCH and release.must_be(switches[name[1:-1]])
        return f'`{name}` takes `"true"` or `"false"`, not {found}' if is_wrong else None
    choices, releases = _CHOICES.get(name, ((value,), ALWAYS))
    is_certain = release.is_known or not value or slips(value, choices)
    if value not in choices and release.must_be(releases) and is_certain:
        listed = either(f'"{one}"' for one in choices if one)
        return f"`{name}` takes {listed}, not {found}"
    return None


def _wrong_allocation_kind(kinds: set[str]) -> str | None:
    if len(kinds & {"alloc", "realloc", "free"}) != 1:
        return "`allockind` needs exactly one of `alloc`, `realloc` and `free`"
    if "free" in kinds and len(kinds) > 1:
        return f"memory that is freed is not `{min(kinds - {'free'})}`"
    if kinds >= {"zeroed", "uninitialized"}:
        return "`zeroed` and `uninitialized` exclude each other"
    return None


def _wrong_scales(bounds: tuple[int, ...], release: Release) -> str | None:
    least, most = bounds[0], bounds[-1]
    if most and not least:
        return "the least `vscale` must be above 0"
    if most and least > most:
        return f"the least `vscale`, {least}, is above the greatest, {most}"
    odd = [one for one in bounds if one and not is_power_of_two(one)]
    if odd and release.must_be(since(17)):
        return f"a bound of `vscale` is a power of two, and {odd[0]} is not"
    return None
