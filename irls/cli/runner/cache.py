"""Keeps each file's diagnostics in the user's cache folder, as JSON behind a checksum."""

from __future__ import annotations

import hashlib
import json
import os
import time
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from irls.cli.atomic_write import replace_file
from irls.cli.diagnostic import Diagnostic
from irls.cli.runner.settings import Settings
from irls.cli.sources import Source, shown

_DAY = 24 * 60 * 60
_DAYS_KEPT = 30
_ENTRY_PATTERN = "[0-9a-f]" * 64 + ".json"


def load(source: Source, settings: Settings, verdict: str = "") -> tuple[Diagnostic, ...] | None:
    """`verdict` is what the user's verifier has just said. Nothing tells when that would change."""
    entry = _entry(source, settings, verdict)
    try:
        checksum, _, payload = entry.read_bytes().partition(b"\n")
        if checksum != _checksum(entry, payload):
            return None
        path = shown(source.path)
        found = tuple(Diagnostic.from_json(path, fields) for fields in json.loads(payload))
    except (OSError, ValueError, TypeError):
        return None
    with suppress(OSError):
        entry.touch()
    return found


def store(
    source: Source, settings: Settings, diagnostics: tuple[Diagnostic, ...], verdict: str = ""
) -> None:
    entry = _entry(source, settings, verdict)
    payload = json.dumps([diagnostic.to_json() for diagnostic in diagnostics]).encode()
    # A cache that is full or read-only only costs time.
    with suppress(OSError):
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(entry, _checksum(entry, payload) + b"\n" + payload)


def prune() -> None:
    """Once a day, removes the entries that no run has used for a month."""
    stamp, now = _folder() / "pruned", time.time()
    with suppress(OSError):
        if stamp.exists() and now - stamp.stat().st_mtime < _DAY:
            return
        stamp.touch()
        for entry in _folder().glob(_ENTRY_PATTERN):
            if now - entry.stat().st_mtime > _DAYS_KEPT * _DAY:
                entry.unlink()


def _entry(source: Source, settings: Settings, verdict: str) -> Path:
    choices = settings._replace(language=source.chosen_language, fix=None, unsafe_fixes=False)
    linked = source.group and source.group.fingerprint(os.path.abspath(source.path))
    key = (code_digest(), source.configuration.digest, choices, verdict, linked)
    digest = hashlib.sha256(json.dumps(key).encode())
    digest.update(source.content)
    return _folder() / f"{digest.hexdigest()}.json"


def _checksum(entry: Path, payload: bytes) -> bytes:
    return hashlib.sha256(entry.name.encode() + payload).hexdigest().encode()


def _folder() -> Path:
    return Path(os.environ.get("IRLS_CACHE_DIR") or _user_folder(), "results")


@cache
def _user_folder() -> str:
    from platformdirs import user_cache_dir

    return user_cache_dir("irls", appauthor=False)


@cache
def code_digest() -> str:
    """Stands for the version, which in a checkout stays the same while the code changes."""
    digest = hashlib.sha256()
    for package in ("irls", "irls.grammar"):
        for folder, folders, names in os.walk(import_module(package).__path__[0]):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(names):
                if name.endswith((".py", ".toml", ".json", ".lark")) and name[0] != ".":
                    with open(os.path.join(folder, name), "rb", buffering=0) as file:
                        digest.update(os.fsencode(name) + b"\0" + file.read() + b"\0")
    return digest.hexdigest()
