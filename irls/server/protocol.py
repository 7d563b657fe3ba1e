"""pygls's protocol, with replies from any thread and the errors that the specification asks for."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from enum import Enum, EnumType
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls import exceptions
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, default_converter

from irls import __version__

T = TypeVar("T")

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Deferred:
    """A request handler that returns a future. `$/cancelRequest` cancels it."""

    start: Callable[[Any], Future[Any]]

    def __call__(self, params: Any) -> Future[Any]:
        return self.start(params)


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> dict[str, Any]:
        """pygls does this while it decodes, where a mistake loses the request's id."""
        return data

    def structure(self, data: object, kind: type[T]) -> T:
        try:
            return self._converter.structure(data, kind)
        except Exception as error:
            raise exceptions.JsonRpcInvalidParams(f"expected {kind.__name__}") from error

    def plain(self, value: object) -> Any:
        """A protocol type as dictionaries and lists."""
        return self._converter.unstructure(value)

    def notify_plainly(self, method: str, params: object) -> None:
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})

    def handle_message(self, message: Any) -> None:
        is_valid = isinstance(message, dict) and message.get("jsonrpc") == self.VERSION
        identifier = message.get("id") if isinstance(message, dict) else None
        identifier = identifier if isinstance(identifier, int | str) else None
        if is_valid and "method" not in message and ("result" in message or "error" in message):
            if identifier in self._request_futures:
                self._receive_reply(message)
        elif not is_valid or not isinstance(message.get("method"), str):
            self.reject(identifier, exceptions.JsonRpcInvalidRequest())
        elif "id" not in message:
            self._receive_notification(message["method"], message)
        elif identifier is None:
            self.reject(None, exceptions.JsonRpcInvalidRequest())
        else:
            self._receive_request(identifier, message["method"], message)

    def reject(self, identifier: int | str | None, error: exceptions.JsonRpcException) -> None:
        reply = {"code": error.code, "message": error.message}
        self._send_data({"jsonrpc": self.VERSION, "id": identifier, "error": reply})

    def _receive_reply(self, message: dict[str, Any]) -> None:
        try:
            reply = super().structure_message(message)
        except exceptions.JsonRpcException:
            _log.warning("the client's reply is malformed: %.200s", message)
            self._handle_response(message["id"])
        else:
            super().handle_message(reply)

    def _receive_request(self, identifier: int | str, method: str, message: dict[str, Any]) -> None:
        started = self._workspace is not None
        try:
            if self._shutdown or (started and method == lsp.INITIALIZE):
                state = "shutting down" if self._shutdown else "initialized already"
                raise exceptions.JsonRpcInvalidRequest(f"the server is {state}")
            if not started and method != lsp.INITIALIZE:
                raise exceptions.JsonRpcServerNotInitialized()
            kind = self.get_message_type(method)
            if not self._handles(method) or (kind and not kind.__name__.endswith("Request")):
                raise exceptions.JsonRpcMethodNotFound.of(method)
            params = self._params(method, message)
        except exceptions.JsonRpcException as error:
            self.reject(identifier, error)
            return
        token = self._ctx_msg_id.set(identifier)
        self._handle_request(identifier, method, params)
        self._ctx_msg_id.reset(token)

    def _receive_notification(self, method: str, message: dict[str, Any]) -> None:
        kind = self.get_message_type(method)
        if method != lsp.EXIT and (self._workspace is None or self._shutdown):
            return
        if kind is None or kind.__name__.endswith("Request"):
            return
        if method == lsp.CANCEL_REQUEST or self._handles(method):
            try:
                self._handle_notification(method, self._params(method, message))
            except exceptions.JsonRpcInvalidParams:
                notice = f"irls: the editor sent a malformed {method}, which was ignored"
                self._server.window_show_message(
                    lsp.ShowMessageParams(lsp.MessageType.Warning, notice)
                )

    def _handles(self, method: str) -> bool:
        return method in self.fm.builtin_features or method in self.fm.features

    def _params(self, method: str, message: dict[str, Any]) -> Any:
        """A custom method's stay plain."""
        kind = self.get_message_type(method)
        if kind is None or method in (lsp.SHUTDOWN, lsp.EXIT, lsp.INITIALIZED):
            return message.get("params")
        return self.structure(message, kind).params

    def _execute_handler(
        self,
        msg_id: int | str,
        handler: Callable[[Any], Any],
        callback: Callable[[Future[Any]], None],
        args: tuple[Any, ...] | None = None,
        kwargs: dict[str, Any] | None = None,
    ) -> None:
        if isinstance(handler, Deferred):
            future = self._request_futures[msg_id] = handler(*args or ())
            future.add_done_callback(callback)
        else:
            super()._execute_handler(msg_id, handler, callback, args, kwargs)


def _tolerant_converter() -> Any:
    """A newer client knows more values of an enumeration. They stay plain strings and numbers."""

    def member(value: object, kind: type[Enum]) -> object:
        return next((one for one in kind if one.value == value), value)

    converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in vars(lsp).values():
        if isinstance(kind, EnumType):
            converter.register_structure_hook(kind, member)
    return converter


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(
            "irls", __version__, protocol_cls=Protocol, converter_factory=_tolerant_converter
        )

    def report_server_error(self, error: Exception, source: Any) -> None:
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError | RecursionError):
            self.protocol.reject(None, exceptions.JsonRpcParseError())
        elif source is not exceptions.FeatureRequestError:
            _log.error("a message was not handled: %s", getattr(error, "data", None) or error)
            super().report_server_error(error, source)
