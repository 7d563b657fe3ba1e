"""Shows the progress of work, once it has turned out to be long."""

from __future__ import annotations

import time
import uuid
from concurrent.futures import Future
from typing import Any

from lsprotocol import types as lsp

from irls.server.client import Client

_QUIET_SECONDS = 0.5


class Progress:
    """For one thread, which calls `tick` often and `end` once."""

    def __init__(self, client: Client, message: str) -> None:
        self.percentage: int | None = None
        self._client = client
        self._message = message
        self._due = time.monotonic() + _QUIET_SECONDS
        self._token = ""
        self._created: Future[Any] | None = None
        self._begun = False

    def tick(self) -> None:
        if time.monotonic() < self._due:
            return
        created = self._created
        if created is None and self._client.capability("window.work_done_progress"):
            self._token = str(uuid.uuid4())
            params = lsp.WorkDoneProgressCreateParams(self._token)
            self._created = self._client.server.window_work_done_progress_create(params)
            return
        if created is not None and not created.done():
            return
        self._due = time.monotonic() + _QUIET_SECONDS
        if created is None or created.cancelled() or created.exception():
            return
        message, percentage = self._message, self.percentage
        if self._begun:
            self._send(lsp.WorkDoneProgressReport(message=message, percentage=percentage))
        else:
            self._send(lsp.WorkDoneProgressBegin("irls", message=message, percentage=percentage))
        self._begun = True

    def end(self) -> None:
        if self._begun:
            self._send(lsp.WorkDoneProgressEnd())

    def _send(self, value: object) -> None:
        self._client.server.progress(lsp.ProgressParams(self._token, value))
