"""Turns a file's bytes into text, and refuses files that are not IR text."""

from __future__ import annotations

import re

MAX_FILE_BYTES = 1 << 30

_BITCODE = "is LLVM bitcode; convert it to text with `llvm-dis`"
_WIDE = "is UTF-16 or UTF-32; save it as UTF-8"
_SIGNATURES = {
    b"BC\xc0\xde": _BITCODE,
    b"\xde\xc0\x17\x0b": _BITCODE,
    b"ML\xefR": "is MLIR bytecode; convert it to text with `mlir-opt`",
    b"\xff\xfe": _WIDE,
    b"\xfe\xff": _WIDE,
}
# An editor has put a character of its choice for each byte that is not ASCII.
_COMPRESSED = re.compile(
    r"(?P<gzip>\x1f[^\0-\x7f]\x08)|(?P<zstd>\([^\0-\x7f]/[^\0-\x7f])|(?P<xz>[^\0-\x7f]7zXZ)"
    r"|(?P<bzip2>BZh\d1AY&SY)|(?P<zip>PK\x03\x04)|(?P<lz4>\x04\"M\x18)"
)


class RefusedInputError(Exception):
    """The message completes a sentence that starts with the file's name."""


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise RefusedInputError(f"is larger than the limit of {MAX_FILE_BYTES >> 30} GiB; split it")


def decode(content: bytes) -> str:
    """Bytes that are not UTF-8 survive as surrogates, so that a fix can write them back."""
    check_size(len(content))
    for signature, reason in _SIGNATURES.items():
        if content.startswith(signature):
            raise RefusedInputError(reason)
    text = content.decode("utf-8-sig", "surrogateescape")
    check_is_text(text)
    return text


def compression_of(text: str) -> str | None:
    match = _COMPRESSED.match(text)
    return match.lastgroup if match else None


def check_is_text(text: str) -> None:
    """Also serves editors, which have decoded the bytes already, in a way of their own."""
    head = text[:256]
    # One NUL may be a stray byte in a comment; binary formats have many. A compressed file passes,
    # to get an error that names its format.
    if head.count("\0") < 4 or compression_of(head):
        return
    if head.startswith("BC"):
        raise RefusedInputError(_BITCODE)
    if head.startswith("ML"):
        raise RefusedInputError(_SIGNATURES[b"ML\xefR"])
    if 3 * head.count("\0") > len(head) and "\0\0\0\0" not in head:
        raise RefusedInputError(_WIDE)
    if not head.lstrip().startswith((";", "//")):
        raise RefusedInputError("is a binary file, not IR text")
