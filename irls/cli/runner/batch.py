"""Gets each file's outcome: from the cache, in this process, or from a pool of workers."""

from __future__ import annotations

import os
from contextlib import closing
from typing import NamedTuple

from irls.cli.diagnostic import Outcome
from irls.cli.runner import cache
from irls.cli.runner.progress import Progress
from irls.cli.runner.settings import Settings
from irls.cli.sources import STANDARD_INPUT, Source, read_source
from irls.cli.terminal import CommandError

# Less text than this is checked sooner than workers start.
_BYTES_WORTH_WORKERS = 200_000
# Starting the user's verifier takes about as long as checking this much.
_BYTES_LIKE_A_VERIFIER = 20_000
# Workers that share a file each end up with a copy of much of it, so a larger file gets fewer.
_BYTES_IN_ALL_WORKERS = 250_000_000
# One process finds the functions of a file, so more workers than this gain little.
_JOBS_IN_A_FILE = 8


class _Pending(NamedTuple):
    path: str
    file: str | Source
    """A path if it can be read again, so that a large tree is never all in memory."""
    size: int


def outcomes(paths: list[str], settings: Settings, jobs: int) -> list[Outcome]:
    """In the order of the paths."""
    done: dict[str, Outcome] = {}
    pending: list[_Pending] = []
    for path in paths:
        found = _look_up(path, settings)
        if isinstance(found, Outcome):
            done[path] = found
        else:
            pending.append(found)
    if pending:
        with closing(Progress(sum(one.size for one in pending))) as progress:
            done |= _check(pending, settings, jobs, progress)
        if settings.cache:
            cache.prune()
    return [done[path] for path in paths]


def _look_up(path: str, settings: Settings) -> Outcome | _Pending:
    can_read_again = path != STANDARD_INPUT and os.path.isfile(path)
    uses_cache = settings.cache and not settings.fix and not settings.verifiers
    if can_read_again and not uses_cache:
        extra = _BYTES_LIKE_A_VERIFIER if settings.verifiers else 0
        return _Pending(path, path, os.path.getsize(path) + extra)
    try:
        source = read_source(path, settings.language)
    except CommandError as error:
        return Outcome(failure=str(error), was_read=False)
    if uses_cache and (diagnostics := cache.load(source, settings)) is not None:
        return Outcome(diagnostics)
    return _Pending(path, path if can_read_again else source, len(source.content))


def _check(
    pending: list[_Pending], settings: Settings, jobs: int, progress: Progress
) -> dict[str, Outcome]:
    from irls.cli.runner.one_file import check_file

    def check_here(one: _Pending, jobs: int) -> Outcome:
        return check_file(one.file, settings, jobs, lambda part: progress.advance(part * one.size))

    done: dict[str, Outcome] = {}
    pending = sorted(pending, key=lambda one: one.size)
    total = sum(one.size for one in pending)
    # A file that is more than one worker's share has its functions shared out instead.
    while pending and pending[-1].size > max(total / jobs, _BYTES_WORTH_WORKERS):
        largest = pending.pop()
        done[largest.path] = check_here(largest, _jobs_in_file(jobs, largest.size))
        total -= largest.size
    if jobs == 1 or total <= _BYTES_WORTH_WORKERS:
        return done | {one.path: check_here(one, 1) for one in pending}
    jobs = min(_worth(jobs, total), len(pending))
    return done | _check_in_workers(pending[::-1], settings, jobs, progress)


def _jobs_in_file(jobs: int, size: int) -> int:
    return min(_worth(jobs, size), _JOBS_IN_A_FILE, max(_BYTES_IN_ALL_WORKERS // size, 2))


def _worth(jobs: int, size: int) -> int:
    return min(jobs, 2 * size // _BYTES_WORTH_WORKERS)


def _check_in_workers(
    pending: list[_Pending], settings: Settings, jobs: int, progress: Progress
) -> dict[str, Outcome]:
    from concurrent.futures import as_completed

    from irls.cli.runner.one_file import check_file
    from irls.cli.runner.workers import worker_pool

    with worker_pool(jobs) as pool:
        futures = {pool.submit(check_file, one.file, settings): one for one in pending}
        for future in as_completed(futures):
            progress.advance(futures[future].size)
        return {one.path: future.result() for future, one in futures.items()}
