"""Writes a file so that a reader, or a crash, finds all of the old content or all of the new."""

from __future__ import annotations

import errno
import os
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

WRITING = threading.Lock()
"""Held while a file is half written. A thread that ends the process takes it first."""
_ENDING_SIGNALS = [one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def require_writable(path: Path) -> None:
    """A rename would replace a read-only file, and root may write to one. Neither is meant."""
    if not path.exists():
        if not path.parent.is_dir():
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    elif not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only", str(path))


def replace_file(path: Path, content: bytes, durable: bool = False) -> None:
    """Keeps the mode, the owner and hard links, and writes through a symbolic link."""
    require_writable(path)
    target = Path(os.path.realpath(path))
    has_other_names = target.exists() and target.stat().st_nlink > 1
    try:
        with _uninterrupted():
            (_overwrite if has_other_names else _swap)(target, content, durable)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A signal to end takes effect afterwards."""
    with ExitStack() as afterwards, ExitStack() as handlers, WRITING:
        if threading.current_thread() is threading.main_thread():
            for number in _ENDING_SIGNALS:
                handlers.callback(signal.signal, number, signal.getsignal(number))
                signal.signal(number, lambda got, _: afterwards.callback(signal.raise_signal, got))
        yield


def _swap(target: Path, content: bytes, durable: bool) -> None:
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
    finally:
        temporary.unlink(missing_ok=True)


def _overwrite(target: Path, content: bytes, durable: bool) -> None:
    """Only writing in place keeps hard links. If that fails, the old content is put back."""

    def put(data: bytes) -> None:
        with target.open("r+b") as file:
            file.write(data)
            file.truncate()
            if durable:
                os.fsync(file.fileno())

    old = target.read_bytes()
    try:
        put(content)
    except OSError:
        put(old)
        raise


def _copy_permissions(old: os.stat_result, new: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, old.st_uid, old.st_gid)
    new.chmod(stat.S_IMODE(old.st_mode))
