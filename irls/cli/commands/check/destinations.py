"""Where a report or a baseline goes: a stream, or a file whose old content is lost."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from irls.cli.atomic_write import replace_file, require_writable
from irls.cli.terminal import CommandError
from irls.syntax.language import language_of_name, language_of_text

STANDARD_OUTPUT = "-"
_MOST_LINKS = 40
_BYTES_THAT_TELL_IR = 1 << 18
_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b", b"ML\xefR")
# An earlier diff or report may quote IR, or be named like it.
_OWN_OUTPUT = re.compile(
    r"(?:(?:irls:|diff|index) .*\n)*+"
    r"(?:--- .*\n\+\+\+ |(?:.*:\d+:\d+: )?[a-z]+\[[a-z-]+\]: |::[a-z]+ file="
    r'|\[\]\n\Z|\[\n  \{\n    "|\{\n  "(?:\$schema|version)": )'
)


def descriptor_of(name: str) -> int | None:
    """For `-`, /dev/stdout, /dev/fd/3 and the like, and a file that output already goes to."""
    if name == STANDARD_OUTPUT:
        return 1
    link = name
    for _ in range(_MOST_LINKS):
        folder, last = os.path.split(link)
        if last.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(last)
        if not os.path.islink(link):
            break
        link = os.path.join(folder, os.readlink(link))
    return next((number for number in (1, 2) if _is_same_file(name, number)), None)


def is_stream(name: str) -> bool:
    return descriptor_of(name) is not None or (os.path.exists(name) and not os.path.isfile(name))


def write_to(name: str, content: bytes, durable: bool = False) -> None:
    sys.stdout.flush()
    if name == STANDARD_OUTPUT:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    elif is_stream(name):
        # Opening /dev/stdout anew would lose the place in the log that it is redirected to.
        number = descriptor_of(name)
        with open(name if number is None else number, "wb", closefd=number is None) as stream:
            stream.write(content)
    else:
        replace_file(Path(name), content, durable)


def refuse_to_destroy(option: str, name: str, others: Iterable[tuple[str | int, str]]) -> None:
    """`others` are the files and descriptors that the run needs, each with what it is."""
    if os.path.isdir(name) and name != STANDARD_OUTPUT:
        raise CommandError(f"{option} needs the name of a file, and {name} is a folder")
    if is_stream(name):
        return
    real = os.path.realpath(name)
    for other, role in others:
        is_new_too = isinstance(other, str) and not os.path.exists(other)
        if real == os.path.realpath(str(other)) if is_new_too else _is_same_file(name, other):
            raise CommandError(f"{option} would overwrite {name}, which is {role}")
    if os.path.exists(name) and _holds_ir(name):
        raise CommandError(f"{option} names {name}, a file of IR; give it a file of its own")
    require_writable(Path(name))


def _is_same_file(name: str, other: str | int) -> bool:
    with suppress(OSError):
        return os.path.isfile(name) and os.path.samestat(os.stat(name), os.stat(other))
    return False


def _holds_ir(name: str) -> bool:
    with open(name, "rb") as file:
        head = file.read(_BYTES_THAT_TELL_IR)
    text = head.decode(errors="replace")
    if _OWN_OUTPUT.match(text):
        return False
    suffixes = (Path(one).suffix for one in (name, os.path.realpath(name)))
    is_named_so = any(map(language_of_name, suffixes))
    return is_named_so or head.startswith(_BITCODE) or bool(language_of_text(text.splitlines()))
