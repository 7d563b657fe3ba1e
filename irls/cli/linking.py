"""Puts a file among those that it is linked with. A group is read once in a run."""

from __future__ import annotations

from functools import cache, lru_cache

from irls.syntax.language import Language
from irls.workspace.cache import Cache
from irls.workspace.configuration import Configuration
from irls.workspace.program import Program
from irls.workspace.project.group import Group, Member, digest_of
from irls.workspace.project.group_reader import GroupReader
from irls.workspace.project.membership import Membership
from irls.workspace.snapshot import Snapshot

_PROGRAMS_KEPT = 2


@cache
def group_on_disk(membership: Membership) -> Group:
    return GroupReader(membership).read()


def group_around(membership: Membership, path: str, text: str, language: Language) -> Group:
    """The file itself may have changed since the group was read, as by a fix."""
    group = group_on_disk(membership)
    if path in group.members and group.members[path].version == digest_of(text):
        return group
    return group.having({path: Member.of_text(text, language)})


def snapshot_in(group: Group, path: str, configuration: Configuration) -> Snapshot:
    return Snapshot.in_program(_program(group, configuration), path, configuration)


@lru_cache(_PROGRAMS_KEPT)
def _program(group: Group, configuration: Configuration) -> Program:
    """The files of a group share one, so that each function is summarized once."""
    return Program(group, Cache(configuration.catalog))
