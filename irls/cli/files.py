"""Writes a file so that a reader, or a crash, finds all of the old content or all of the new."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, content: bytes, durable: bool = False) -> None:
    """Keeps the mode and the owner, and writes through a symbolic link."""
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # A device or a pipe, such as /dev/stdout.
        return
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".irls-{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            with suppress(FileNotFoundError):
                _copy_permissions(target.stat(), temporary)
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


def _copy_permissions(old: os.stat_result, new: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, old.st_uid, old.st_gid)
    new.chmod(stat.S_IMODE(old.st_mode))
