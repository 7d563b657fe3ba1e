"""Takes MLIR types and attributes apart, as text."""

from __future__ import annotations

import re
from typing import NamedTuple

from irls.syntax.masking import QUOTED
from irls.text.memos import memo

_SHAPED = re.compile(r"(tensor|memref|vector)\s*<\s*((?:(?:\d++|[?*]|\[\d+\])\s*x\s*)*)(.*)>", re.S)
_DELIMITER = re.compile(QUOTED + r"|->|[<>]=|[][(){}<>,]")


class Shaped(NamedTuple):
    kind: str
    """`tensor`, `memref` or `vector`."""
    dimensions: tuple[int | None, ...] | None
    """None if it is unranked; a member is None if it is dynamic or scalable."""
    element: str
    extras: tuple[str, ...]
    """The layout, memory space or encoding, as written."""
    prefix: str
    """The dimensions as written, such as `4x?x`."""


def split_commas(text: str) -> list[str]:
    """Splits at the commas that are in no bracket and no string."""
    members, depth, start = [], 0, 0
    for match in _DELIMITER.finditer(text):
        token = match[0]
        if token == "," and depth == 0:
            members.append(text[start : match.start()].strip())
            start = match.end()
        elif len(token) == 1 and token != ",":
            depth += 1 if token in "([{<" else -1
    last = text[start:].strip()
    return [*members, last] if last else members


@memo(4096)
def shaped(type_: str | None) -> Shaped | None:
    match = _SHAPED.fullmatch(type_) if type_ else None
    parts = split_commas(match[3]) if match else []
    if not match or not parts:
        return None
    sizes = [size.strip() for size in match[2].split("x")[:-1]]
    dimensions = tuple(int(size) if size.isdecimal() and len(size) < 30 else None for size in sizes)
    prefix = "".join(size + "x" for size in sizes)
    return Shaped(
        match[1], None if "*" in sizes else dimensions, parts[0], tuple(parts[1:]), prefix
    )


def element_type(type_: str) -> str | None:
    if (container := shaped(type_)) is not None:
        return container.element
    if type_.startswith("complex<"):
        return type_[len("complex<") : -1]
    return None if type_.startswith("!") else type_


def bool_like(type_: str) -> str | None:
    container = shaped(type_)
    return f"{container.kind}<{container.prefix}i1>" if container else "i1"


def tensor_like(type_: str) -> str | None:
    container = shaped(type_)
    return f"tensor<{container.prefix}{container.element}>" if container else None


def is_tensor(type_: str | None) -> bool:
    return type_ is not None and type_.startswith("tensor")
