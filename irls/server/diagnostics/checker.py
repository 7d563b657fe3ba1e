"""The background thread that checks documents, the last one changed first, and publishes."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from lsprotocol import types as lsp

from irls.server.client import Client
from irls.server.diagnostics.conversion import bounded, diagnostic, refused
from irls.server.diagnostics.rounds import History, Round
from irls.server.diagnostics.verifying import Verifying
from irls.server.document import Document
from irls.server.progress import Progress
from irls.server.scheduler import Gate, Lane
from irls.server.viewport import Viewport
from irls.text.cancellation import Cancelled, checkpoint
from irls.text.span import Edit
from irls.workspace.external.command import Command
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
    external: Sequence[Report] | None
    """What the user's verifier found. None until it has answered."""
    published: list[Report] | None = None
    finished: Round | None = None
    """Kept for the verifier's answer."""


@dataclass(eq=False)
class Checker:
    client: Client
    gate: Gate
    _jobs: dict[str, _Job] = field(default_factory=dict)
    """Those with something left to publish."""
    _latest: dict[str, _Job] = field(default_factory=dict)
    _histories: dict[str, History] = field(default_factory=dict)
    _current: _Job | None = None
    _waiting: list[Future[None]] = field(default_factory=list)
    _changed: threading.Condition = field(default_factory=threading.Condition)

    def __post_init__(self) -> None:
        self._verifying = Verifying(self.client, self.gate)

    def start(self) -> None:
        threading.Thread(target=self._work, name="checker", daemon=True).start()

    def check(
        self,
        document: Document,
        rules: tuple[str, ...],
        viewport: Viewport,
        edits: Iterable[Edit] = (),
        verifier: Command | None = None,
        delay: float | None = None,
    ) -> None:
        with self._changed:
            history = self._histories.get(document.uri, History())
            for edit in edits:
                history = history.after(edit)
            self._histories[document.uri] = history
            job = _Job(document, rules, viewport, time.monotonic() + (delay or _SETTLE_SECONDS), ())
            self._retire(document.uri)
            self._jobs[document.uri] = self._latest[document.uri] = job
            if verifier and not document.refusal:
                job.external = None
                self._verifying.verify(document, verifier, partial(self._receive, job))
            else:
                self._verifying.forget(document.uri)
            self._choose()

    def forget(self, uri: str) -> None:
        with self._changed:
            self._jobs.pop(uri, None)
            self._retire(uri)
            self._verifying.forget(uri)
            self._histories.pop(uri, None)
            self._send(uri=uri, diagnostics=[])
            self._choose()

    def shown(self, uri: str) -> Sequence[Report]:
        job = self._latest.get(uri)
        return (job.published or ()) if job else ()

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

    def _retire(self, uri: str) -> None:
        """A job and its round refer to each other, and would keep the old text alive."""
        if job := self._latest.pop(uri, None):
            job.finished = None

    def _receive(self, job: _Job, external: Sequence[Report]) -> None:
        with self._changed:
            job.external = external
            if external and self._latest.get(job.document.uri) is job:
                self._jobs[job.document.uri] = job
            self._choose()

    def _choose(self) -> None:
        self._current = max(self._jobs.values(), key=lambda job: job.due, default=None)
        self._changed.notify()
        if self._current or any(job.external is None for job in self._latest.values()):
            return
        while self._waiting:
            with suppress(InvalidStateError):
                self._waiting.pop().set_result(None)

    def _work(self) -> None:
        while True:
            self._attempt(*self._next_job())

    def _next_job(self) -> tuple[_Job, History]:
        with self._changed:
            while (job := self._current) is None or job.due > time.monotonic():
                self._changed.wait(job.due - time.monotonic() if job else None)
            return job, self._histories[job.document.uri]

    def _attempt(self, job: _Job, history: History) -> None:
        """If a change to another document interrupts it, it resumes later from cached results."""
        document, external = job.document, job.external or ()
        progress = Progress(self.client, f"checking {document.name}")
        try:
            self._publish(job, self._run(job, history, progress))
        except Cancelled:
            return
        except Exception as failure:
            _log.exception("checking %s failed", document.uri)
            problem = f"checking {document.name} failed ({type(failure).__name__}); see the log"
            self.client.tell(problem, lsp.MessageType.Error)
        finally:
            progress.end()
        with self._changed:
            # The verifier may have answered too late for what was just published.
            if self._jobs.get(document.uri) is job and len(job.external or ()) == len(external):
                del self._jobs[document.uri]
                self._histories[document.uri] = History(shown=self._histories[document.uri].shown)
                self._choose()

    def _run(self, job: _Job, history: History, progress: Progress) -> list[Report]:
        def poll() -> None:
            if self._current is not job:
                raise Cancelled
            if job.finished is None:
                progress.tick()

        def tell(reports: list[Report]) -> None:
            # An empty list for a document just opened would read as "nothing is wrong".
            if reports or self._histories.get(job.document.uri, history).shown:
                self._publish(job, reports)

        def advance(percentage: int) -> None:
            progress.percentage = percentage

        self.gate.give_way(Lane.ERRORS)
        if reason := job.document.refusal:
            return [refused(reason)]
        state = job.document.snapshot, job.rules, history, job.viewport, self.gate
        check = job.finished or Round(*state, poll, tell, advance, lambda: job.external or ())
        reports = check.run()
        job.finished = check if job.external != () else None
        return reports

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
            self._histories[document.uri] = self._histories[document.uri].showing(shown)
        job.published = shown

    def _send(self, **params: object) -> None:
        self.client.server.protocol.notify_plainly(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)
