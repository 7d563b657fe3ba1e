"""The `constraints` table of a model. Its conditions stay text until a check needs them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from irls.ir.models.keys import key, table_key


@dataclass(frozen=True)
class ConstraintModel:
    """What ODS requires of it.

    With this table, even an empty one, the model's lists of operands, results, regions and
    successors and its `terminator` are taken to be complete. In its own tables, a key may be
    several names with spaces between them.
    """

    types: Mapping[str, str] = table_key("A condition on the type of each operand or result.")
    attributes: Mapping[str, str] = table_key("A condition on each attribute, where it is given.")
    regions: Mapping[str, str] = table_key("A condition on each region.")
    holds: tuple[str, ...] = key((), "Conditions that relate its operands and results.")
    cases: Mapping[str, str] = table_key(
        "The words that each enumerated attribute may have, with spaces between them."
    )
    parameters: Mapping[str, str] = table_key(
        "The names of each attribute's own `name = value` parameters, with spaces between them."
    )
    required: tuple[str, ...] = key((), "Attributes that it must have.")
    required_if_generic: tuple[str, ...] = key(
        (), "Attributes that it must have, which its custom form writes in a way of its own."
    )
    symbols: tuple[str, ...] = key((), "Attributes that must name a symbol that is defined.")
    parents: tuple[str, ...] = key((), "The only operations that it may be directly inside.")
    ending: Literal["none", "any", "exact", "implicit"] = key(
        "none",
        "The terminator that its blocks need: none, any, exactly `ends_with`, or that one unless "
        "the custom form leaves it out.",
    )
    ends_with: str | None = key(None, "The usual terminator of its blocks.")
    evolving: bool = key(
        False,
        "It has changed between releases, so unless one is pinned it may have more operands, or "
        "types and attributes that are akin to those that it takes.",
    )
    sometimes_terminator: bool = key(False, "Releases disagree on whether it is a terminator.")
