"""What types, attributes and metadata have in common. Equal ones are one object."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, dataclass_transform
from weakref import WeakValueDictionary

MAX_DEPTH = 60
"""What nests deeper is opaque, so code that takes a term apart may recurse."""

Aliases = Callable[[str], "str | None"]
"""Gives the text that a name such as `#map`, `!t`, `%struct.S`, `#0` or `!12` stands for."""

_interned: WeakValueDictionary[tuple[object, ...], Term] = WeakValueDictionary()
_interning = threading.Lock()


def no_aliases(_name: str) -> None:
    return None


class _Interning(type):
    def __call__(cls, *fields: object) -> Any:
        fields = cls.normalized(*fields)  # type: ignore[attr-defined]
        with _interning:
            term = _interned.get((cls, *fields))
            if term is None:
                term = _interned[cls, *fields] = super().__call__(*fields)
                parts = list(_parts(fields))
                term.fields = fields
                term.depth = 1 + max((part.depth for part in parts), default=0)
                term.has_alias |= any(part.has_alias for part in parts)
        return term


def _parts(fields: tuple[object, ...]) -> Iterator[Term]:
    for field in fields:
        if isinstance(field, Term):
            yield field
        elif isinstance(field, tuple):
            yield from _parts(field)


class _Accessors:
    """Each kind of term overrides those that mean something for it."""

    fields: tuple[object, ...] = ()
    depth = 1
    has_alias = False

    @property
    def integer(self) -> int | None:
        return None

    @property
    def word(self) -> str | None:
        """A keyword, a string, or the case of an enumeration such as `#llvm.linkage<weak>`."""
        return None

    @property
    def listed(self) -> tuple[Term, ...]:
        """The members of a list. Anything else is a list of itself."""
        assert isinstance(self, Term)
        return (self,)

    def get(self, key: str) -> Term | None:
        """An entry of a dictionary, or a named parameter of a dialect's attribute."""
        return None


@dataclass_transform(eq_default=False)
class Term(_Accessors, metaclass=_Interning):
    """A subclass lists its fields as a dataclass does, and takes them all by position."""

    def __init_subclass__(cls) -> None:
        dataclass(eq=False)(cls)

    @classmethod
    def normalized(cls, *fields: Any) -> tuple[Any, ...]:
        """One choice of fields for each meaning."""
        return fields

    def parts(self) -> Iterator[Term]:
        return _parts(self.fields)

    def with_parts(self, replace: Callable[[Term], Term]) -> Term:
        def replaced(field: object) -> object:
            if isinstance(field, tuple):
                return tuple(map(replaced, field))
            return replace(field) if isinstance(field, Term) else field

        return type(self)(*map(replaced, self.fields))
