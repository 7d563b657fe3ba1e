"""Says that an answer is cut: in a message if the user asked for it, else in the server's log."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from lsprotocol import types as lsp

from irls.features.navigation.items import at_most
from irls.server.request import Request

T = TypeVar("T")


def first(request: Request, limit: int, what: str, found: Iterable[T]) -> list[T]:
    kept, cut = at_most(limit, found)
    if cut:
        request.client.tell(f"only the first {limit:,} {what} are listed.")
    return kept


def log_cut(request: Request, what: str) -> None:
    message = f"irls: {what} are cut at their limit."
    request.client.server.window_log_message(lsp.LogMessageParams(lsp.MessageType.Info, message))
