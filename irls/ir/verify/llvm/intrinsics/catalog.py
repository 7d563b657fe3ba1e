"""Finds intrinsics by name in the generated files, each of which is read when first needed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from irls.ir.types import Integer
from irls.ir.verify.llvm.intrinsics.patterns import FunctionType, Mismatch, Signature, signature_of
from irls.ir.verify.llvm.reading import slips
from irls.ir.verify.llvm.releases import ALWAYS, GENERATED, NEWEST, Release, generated, since
from irls.syntax.names import canonical
from irls.text.memos import memo

PREFIX = "@llvm."
_PREFIXES = (PREFIX, '@"llvm.')
_COMMON = "common"
_MANGLED_TYPE = re.compile(r"(?:nx)?v\d|[abfip]\d|bf16|ppcf128|sl?_|f_|x86|isVoid|Metadata|t\w+_t")

# Signatures from before release 14 that LLVM still upgrades.
_UPGRADED = {
    "memcpy": ["; anyptr, anyptr, anyint, i32 =, i1"],
    "memmove": ["; anyptr, anyptr, anyint, i32 =, i1"],
    "memset": ["; anyptr, i8, anyint, i32 =, i1"],
    "ctlz": ["anyint; #0 same"],
    "cttz": ["anyint; #0 same"],
    "objectsize": ["anyint; anyptr, i1", "anyint; anyptr, i1, i1"],
    "dbg.value": ["; metadata, i64, metadata, metadata"],
    "var.annotation": ["; ptr, ptr, ptr, i32"],
    "ptr.annotation": ["anyptr; #0 same, ptr, ptr, i32"],
}
# An upgrade that drops a parameter does not look at its type: the number of parameters, the one
# that is dropped, the width that it should have, and the releases that drop it.
_DROPPED = {
    **dict.fromkeys(("lifetime.start", "lifetime.end"), (2, 0, 64, since(22))),
    **dict.fromkeys(("masked.load", "masked.gather"), (4, 1, 32, since(22))),
    **dict.fromkeys(("masked.store", "masked.scatter"), (4, 2, 32, since(22))),
    **dict.fromkeys(("memcpy", "memmove", "memset"), (5, 3, 32, ALWAYS)),
    "dbg.value": (4, 1, 64, ALWAYS),
}
# The starts of the names of targets' intrinsics that have such signatures too.
_UPGRADED_FOR_TARGETS = (
    *("x86.rdtscp", "x86.sse41.ptest", "x86.sse41.insertps", "x86.sse41.dpp", "x86.sse41.mpsadbw"),
    *("x86.avx.dp.ps", "x86.avx2.mpsadbw", "x86.avx512.mask.cmp.p", "x86.xop.vfrcz.s"),
    *("x86.xop.vpermil2", "arm.mve.vctp64", "arm.neon.bf", "aarch64.neon.bf"),
)


class Version(NamedTuple):
    """One signature of an intrinsic."""

    name: str
    """Without `@llvm.`, and without the types at its end."""
    releases: range
    signature: Signature


class Verdict(NamedTuple):
    fitting: tuple[Version, ...]
    mismatch: Mismatch | None
    """With the likeliest version, if none fits."""


def intrinsic_name(symbol: str) -> str | None:
    """What follows `@llvm.`, which is reserved for intrinsics."""
    if not symbol.startswith(_PREFIXES):
        return None
    return canonical(symbol).strip('@"').removeprefix("llvm.")


@cache
def _targets() -> frozenset[str]:
    return frozenset(file.stem for file in (GENERATED / "intrinsics").iterdir()) - {_COMMON}


@cache
def _table(file: str) -> dict[str, list[tuple[range, str]]]:
    table: dict[str, list[tuple[range, str]]] = {}
    start = "" if file == _COMMON else f"{file}."
    for text, releases, names in generated(f"intrinsics/{file}"):
        for name in names:
            table.setdefault(start + name, []).append((releases, text))
    return table


def _table_for(name: str) -> dict[str, list[tuple[range, str]]]:
    return _table(name.partition(".")[0] if is_for_target(name) else _COMMON)


def is_for_target(name: str) -> bool:
    return name.partition(".")[0] in _targets()


def _stems(name: str) -> Iterator[str]:
    """The name, and each start of it that only types follow."""
    yield name
    for dot in reversed([at for at, character in enumerate(name[:200]) if character == "."]):
        if _MANGLED_TYPE.match(name, dot + 1):
            yield name[:dot]


@memo(4096)
def versions(name: str, release: Release) -> tuple[Version, ...]:
    """Those that the release has or upgrades, the newest first."""
    table = _table_for(name)
    found = [
        Version(stem, releases, signature_of(text))
        for stem in _stems(name)
        for releases, text in table.get(stem, ())
        if stem == name or signature_of(text).is_overloaded
        if release.pinned is None or releases.start <= release.pinned
    ]
    found.sort(key=lambda version: -version.releases.start)
    old = _UPGRADED.get(found[0].name, ()) if found else ()
    return (*found, *(Version(found[0].name, ALWAYS, signature_of(text)) for text in old))


@memo(4096)
def without_dropped(name: str, type_: FunctionType, release: Release) -> FunctionType:
    """With the right type for a parameter that LLVM may drop."""
    for version in versions(name, release)[:1]:
        count, index, bits, releases = _DROPPED.get(version.name, (-1, 0, 0, ALWAYS))
        if len(old := type_.parameters) == count and release.may_be(releases):
            return type_._replace(parameters=(*old[:index], Integer(bits, ""), *old[index + 1 :]))
    return type_


@memo(4096)
def is_replaced(name: str, declared: FunctionType, release: Release) -> bool:
    """Whether LLVM may upgrade a declaration unseen, so that only its calls count."""
    if not (known := versions(name, release)):
        return False
    stem, arity = known[0].name, len(declared.parameters)
    if stem.startswith("dbg.") and release.may_be(since(19)):
        return True
    count, _, _, releases = _DROPPED.get(stem, (-1, 0, 0, ALWAYS))
    is_old = any(signature_of(text).arity == arity for text in _UPGRADED.get(stem, ()))
    return is_old or (arity == count and release.may_be(releases))


@memo(4096)
def judged(name: str, type_: FunctionType, release: Release) -> Verdict:
    known = versions(name, release)
    mismatches = [version.signature.mismatch(type_) for version in known]
    fitting = tuple(one for one, wrong in zip(known, mismatches, strict=True) if wrong is None)
    if fitting or not known or _may_be_upgraded(name, release):
        return Verdict(fitting, None)
    current = [wrong for wrong in mismatches if wrong is not None]
    return Verdict((), min(current, key=lambda wrong: wrong.parameter is None))


def _may_be_upgraded(name: str, release: Release) -> bool:
    had_other_mask = name.startswith(("arm.mve.", "arm.cde.")) and name.endswith(".v4i1")
    return name.startswith(_UPGRADED_FOR_TARGETS) or had_other_mask or is_retired(name, release)


@memo(4096)
def is_retired(name: str, release: Release) -> bool:
    """What replaces a target's intrinsic that is gone takes it by its name, in several forms."""
    known = versions(name, release)
    is_current = any((release.pinned or NEWEST) in version.releases for version in known)
    return bool(known) and not is_current and is_for_target(name)


@memo(256)
def corrections(name: str, release: Release) -> list[str]:
    """The intrinsics that an unknown name is one slip away from, with its types kept."""
    first, dot, rest = name.partition(".")
    near = [target + dot + rest for target in slips(first, _targets())]
    for stem in _stems(name):
        near += [one + name[len(stem) :] for one in slips(stem, _table_for(name))]
    return sorted({one for one in near if versions(one, release) and not _is_variant(name, one)})


def _is_variant(name: str, known: str) -> bool:
    """Targets keep adding intrinsics that differ in one short part, as `.rn` and `.rz` do."""
    pairs = zip(name.split("."), known.split("."), strict=False)
    changed = [max(len(ours), len(theirs)) for ours, theirs in pairs if ours != theirs]
    return is_for_target(name) and len(changed) == 1 and changed[0] <= 3


def offered(typed: str, release: Release) -> Iterator[tuple[str, str]]:
    """Names with their signatures, for completion. A target's come once its name is begun."""
    begun = typed.removeprefix(PREFIX).partition(".")[0] if typed.startswith(PREFIX) else ""
    targets = sorted(target for target in _targets() if begun and target.startswith(begun))
    wanted = min(release.pinned or NEWEST, NEWEST)
    for file in (_COMMON, *targets):
        for name, entries in sorted(_table(file).items()):
            if typed[1:].lower() in (PREFIX + name).lower():
                for releases, text in entries:
                    if wanted in releases:
                        yield PREFIX + name, signature_of(text).described()
