"""The outline, workspace symbols, folding and the call hierarchy."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from lsprotocol import types as lsp

from irls.features.navigation import call_hierarchy
from irls.features.navigation.folding import MAX_FOLDS, folds
from irls.features.navigation.items import Item, Kind, at_most
from irls.features.navigation.linking import matching_symbols
from irls.features.navigation.outline import outline
from irls.server.document import Document
from irls.server.handlers.limits import first, log_cut
from irls.server.handlers.search import Search
from irls.server.request import HANDLERS, Lane, Request
from irls.text.span import Position, Span
from irls.workspace.snapshot import Snapshot

MAX_WORKSPACE_SYMBOLS = 500
MAX_CALLS = 2_000

_KINDS = {
    Kind.SECTION: lsp.SymbolKind.Namespace,
    Kind.MODULE: lsp.SymbolKind.Module,
    Kind.FUNCTION: lsp.SymbolKind.Function,
    Kind.VARIABLE: lsp.SymbolKind.Variable,
    Kind.CONSTANT: lsp.SymbolKind.Constant,
    Kind.TYPE: lsp.SymbolKind.Class,
    Kind.ALIAS: lsp.SymbolKind.Constant,
    Kind.BLOCK: lsp.SymbolKind.Field,
    Kind.NOTICE: lsp.SymbolKind.String,
}


@HANDLERS.request(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, Lane.SLOW)
def document_symbols(
    request: Request, _params: lsp.DocumentSymbolParams
) -> list[lsp.DocumentSymbol] | list[lsp.SymbolInformation]:
    document = request.document
    items = outline(document.snapshot)
    if request.client.capability(
        "text_document.document_symbol.hierarchical_document_symbol_support"
    ):
        return [_nested(document, item) for item in items]
    return list(_flat(document, items, None))


def _nested(document: Document, item: Item) -> lsp.DocumentSymbol:
    return lsp.DocumentSymbol(
        name=item.name,
        kind=_KINDS[item.kind],
        range=document.range(item.span),
        selection_range=document.range(item.name_span),
        detail=item.detail or None,
        children=[_nested(document, child) for child in item.children] or None,
    )


def _flat(
    document: Document, items: list[Item], parent: str | None
) -> Iterator[lsp.SymbolInformation]:
    for item in items:
        # This form has no detail, which is where a section says that it changed nothing.
        name = (
            f"{item.name} ({item.detail})"
            if item.kind is Kind.SECTION and item.detail
            else item.name
        )
        location = document.location(item.span)
        yield lsp.SymbolInformation(location, name, _KINDS[item.kind], container_name=parent)
        yield from _flat(document, item.children, item.name)


@HANDLERS.request(lsp.WORKSPACE_SYMBOL, Lane.SLOW)
def workspace_symbols(
    request: Request, params: lsp.WorkspaceSymbolParams
) -> list[lsp.SymbolInformation]:
    query = params.query.strip()
    search = Search(request, query.lstrip('@%!#"'))
    matches = (
        lsp.SymbolInformation(document.location(item.name_span), item.name, _KINDS[item.kind])
        for document in search
        for item in matching_symbols(document.snapshot, query)
    )
    found, cut = at_most(MAX_WORKSPACE_SYMBOLS, matches)
    if cut or search.cut:
        log_cut(request, "the workspace symbols")
    return found


@HANDLERS.request(lsp.TEXT_DOCUMENT_FOLDING_RANGE, Lane.SLOW)
def folding_ranges(request: Request, _params: lsp.FoldingRangeParams) -> list[lsp.FoldingRange]:
    capability = request.client.capability
    limit = min(capability("text_document.folding_range.range_limit") or MAX_FOLDS, MAX_FOLDS)
    has_titles = capability("text_document.folding_range.folding_range.collapsed_text")
    found, cut = folds(request.document.snapshot, limit)
    if cut:
        log_cut(request, "the folding ranges")
    return [
        lsp.FoldingRange(line, end_line, kind=kind, collapsed_text=title if has_titles else None)
        for line, end_line, kind, title in found
    ]


@HANDLERS.request(lsp.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, Lane.HOVER)
def prepare_calls(
    request: Request, params: lsp.CallHierarchyPrepareParams
) -> list[lsp.CallHierarchyItem] | None:
    document = request.document
    item = call_hierarchy.function_at(document.snapshot, document.position(params.position))
    return [_call_item(document, item)] if item else None


@HANDLERS.request(lsp.CALL_HIERARCHY_INCOMING_CALLS, Lane.SLOW)
def incoming_calls(
    request: Request, params: lsp.CallHierarchyIncomingCallsParams
) -> list[lsp.CallHierarchyIncomingCall]:
    calls = _calls(request, params.item, call_hierarchy.incoming_calls)
    return [lsp.CallHierarchyIncomingCall(*call) for call in calls]


@HANDLERS.request(lsp.CALL_HIERARCHY_OUTGOING_CALLS, Lane.SLOW)
def outgoing_calls(
    request: Request, params: lsp.CallHierarchyOutgoingCallsParams
) -> list[lsp.CallHierarchyOutgoingCall]:
    calls = _calls(request, params.item, call_hierarchy.outgoing_calls)
    return [lsp.CallHierarchyOutgoingCall(*call) for call in calls]


def _calls(
    request: Request,
    item: lsp.CallHierarchyItem,
    find: Callable[[Snapshot, Position], Iterator[call_hierarchy.Call]],
) -> list[tuple[lsp.CallHierarchyItem, list[lsp.Range]]]:
    document = replace(request, uri=item.uri).document
    calls = find(document.snapshot, document.position(item.selection_range.start))
    grouped: dict[Span, tuple[lsp.CallHierarchyItem, list[lsp.Range]]] = {}
    for function, site in first(request, MAX_CALLS, "calls", calls):
        if function.name_span not in grouped:
            grouped[function.name_span] = (_call_item(document, function), [])
        grouped[function.name_span][1].append(document.range(site))
    return list(grouped.values())


def _call_item(document: Document, item: Item) -> lsp.CallHierarchyItem:
    return lsp.CallHierarchyItem(
        name=item.name,
        kind=_KINDS[item.kind],
        uri=document.uri,
        range=document.range(item.span),
        selection_range=document.range(item.name_span),
        detail=item.detail or None,
    )
