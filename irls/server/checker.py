"""The background thread that checks documents, the last one changed first, and publishes."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Iterable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field

from lsprotocol import types as lsp

from irls.server.client import Client
from irls.server.diagnostics import bounded, diagnostic, refused
from irls.server.document import Document
from irls.server.passes import Pass, Trail
from irls.server.progress import Progress
from irls.server.scheduler import Gate, Lane
from irls.server.viewport import Viewport
from irls.text.cancellation import Cancelled, checkpoint
from irls.text.span import Edit
from irls.workspace.report import Report

# A request often follows an edit at once, and should not find its unit half read by this thread.
_SETTLE_SECONDS = 0.01

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Job:
    document: Document
    rules: tuple[str, ...]
    viewport: Viewport
    due: float
    published: list[Report] | None = None


@dataclass(eq=False)
class Checker:
    client: Client
    gate: Gate
    _jobs: dict[str, _Job] = field(default_factory=dict)
    _trails: dict[str, Trail] = field(default_factory=dict)
    _current: _Job | None = None
    _waiting: list[Future[None]] = field(default_factory=list)
    _changed: threading.Condition = field(default_factory=threading.Condition)

    def start(self) -> None:
        threading.Thread(target=self._work, name="checker", daemon=True).start()

    def check(
        self,
        document: Document,
        rules: tuple[str, ...],
        viewport: Viewport,
        edits: Iterable[Edit] = (),
    ) -> None:
        with self._changed:
            trail = self._trails.get(document.uri, Trail())
            for edit in edits:
                trail = trail.after(edit)
            self._trails[document.uri] = trail
            self._jobs.pop(document.uri, None)
            due = time.monotonic() + _SETTLE_SECONDS
            self._jobs[document.uri] = _Job(document, rules, viewport, due)
            self._choose()

    def forget(self, uri: str) -> None:
        with self._changed:
            self._jobs.pop(uri, None)
            self._trails.pop(uri, None)
            self._send(uri=uri, diagnostics=[])
            self._choose()

    def idle(self) -> Future[None]:
        """Done once every open document's findings are published in full."""
        future: Future[None] = Future()
        with self._changed:
            self._waiting.append(future)
            self._choose()
        return future

    @property
    def is_idle(self) -> bool:
        return self._current is None

    def _choose(self) -> None:
        self._current = next(reversed(self._jobs.values()), None)
        self._changed.notify()
        while self._current is None and self._waiting:
            with suppress(InvalidStateError):
                self._waiting.pop().set_result(None)

    def _work(self) -> None:
        while True:
            self._attempt(*self._next_job())

    def _next_job(self) -> tuple[_Job, Trail]:
        with self._changed:
            while (job := self._current) is None or job.due > time.monotonic():
                self._changed.wait(job.due - time.monotonic() if job else None)
            return job, self._trails[job.document.uri]

    def _attempt(self, job: _Job, trail: Trail) -> None:
        """A job that another document's interrupts is resumed later, from the cached results."""
        document = job.document
        progress = Progress(self.client, f"checking {document.name}")
        try:
            self._publish(job, self._run(job, trail, progress))
        except Cancelled:
            return
        except Exception as failure:
            _log.exception("checking %s failed", document.uri)
            problem = f"checking {document.name} failed ({type(failure).__name__}); see the log"
            self.client.tell(problem, lsp.MessageType.Error)
        finally:
            progress.end()
        with self._changed:
            if self._jobs.get(document.uri) is job:
                del self._jobs[document.uri]
                self._trails[document.uri] = Trail(shown=self._trails[document.uri].shown)
                self._choose()

    def _run(self, job: _Job, trail: Trail, progress: Progress) -> list[Report]:
        def poll() -> None:
            if self._current is not job:
                raise Cancelled
            progress.tick()

        def tell(reports: list[Report]) -> None:
            # An empty list for a document just opened would read as "nothing is wrong".
            if reports or self._trails.get(job.document.uri, trail).shown:
                self._publish(job, reports)

        def advance(percentage: int) -> None:
            progress.percentage = percentage

        self.gate.give_way(Lane.ERRORS)
        if reason := job.document.refusal:
            return [refused(reason)]
        snapshot = job.document.snapshot
        return Pass(snapshot, job.rules, trail, job.viewport, self.gate, poll, tell, advance).run()

    def _publish(self, job: _Job, reports: list[Report]) -> None:
        document, shown = job.document, bounded(reports, job.viewport.line)
        protocol = self.client.server.protocol
        if shown == job.published:
            return
        # The conversion is slow, and edits wait for the lock.
        diagnostics = []
        for report in shown:
            checkpoint()
            diagnostics.append(protocol.plain(diagnostic(self.client, document, report)))
        with self._changed:
            if self._jobs.get(document.uri) is not job:
                raise Cancelled
            self._send(uri=document.uri, version=document.version, diagnostics=diagnostics)
            self._trails[document.uri] = self._trails[document.uri].showing(shown)
        job.published = shown

    def _send(self, **params: object) -> None:
        self.client.server.protocol.notify_plainly(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)
