"""Reads a linked group from disk, and later only those of its files that have changed."""

from __future__ import annotations

from collections.abc import Container

from irls.text.cancellation import checkpoint
from irls.text.source import RefusedInputError
from irls.workspace.project.files import Stamp, read_ir, stamp_of
from irls.workspace.project.group import Group, Member
from irls.workspace.project.membership import Membership

MAX_GROUP_BYTES = 256 << 20


class GroupReader:
    def __init__(self, membership: Membership) -> None:
        self._membership = membership
        self._read: dict[str, tuple[Stamp, Member | str | None]] = {}
        """Each file's member, or why it has none."""

    def read(self, changed: Container[str] = ()) -> Group:
        """The `changed` files are read again whatever their stamps say."""
        membership, before = self._membership, self._read
        is_shared = len(membership.groups) > 1
        stamps = {path: stamp for path in sorted(membership.files()) if (stamp := stamp_of(path))}
        if sum(stamp.size for stamp in stamps.values()) > MAX_GROUP_BYTES:
            self._read = {}
            problem = (
                f"{membership.configuration.path}: group {min(membership.groups) + 1} of `linked` "
                f"has over {MAX_GROUP_BYTES >> 20} MiB of text, so its files are not linked"
            )
            return Group({}, [problem], is_shared, is_too_large=True)
        self._read = {
            path: known
            if (known := before.get(path)) and known[0] == stamp and path not in changed
            else (stamp, _member(path))
            for path, stamp in stamps.items()
        }
        members = {path: one for path, (_, one) in self._read.items() if isinstance(one, Member)}
        problems = [one for _, one in self._read.values() if isinstance(one, str)]
        return Group(members, problems, is_shared)


def _member(path: str) -> Member | str | None:
    checkpoint()
    try:
        found = read_ir(path)
    except RefusedInputError as refusal:
        return f"{path} is not linked: it {refusal}"
    return Member.of_text(*found) if found else None
