"""Declares a model's keys, so that loading, validation and the schema have one source."""

from __future__ import annotations

from dataclasses import field, fields
from typing import Any, TypeVar

T = TypeVar("T")

Operand = int | str
"""One operand by its place in the text, counted from 0, or a group of them by name."""


def key(default: T, description: str) -> T:
    return field(default=default, metadata={"description": description})


def table_key(description: str) -> Any:
    """A key whose value is a table with keys of the user's choosing. It defaults to empty."""
    return field(default_factory=dict, metadata={"description": description})


def keys_of(record: Any) -> list[str]:
    """A field is a key if it has a description."""
    return [one.name for one in fields(record) if one.metadata]
