"""What operations do with tensors. This module is light, so that IR without any pays nothing."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.ir.mlir.types import is_tensor
from irls.syntax.language import Language


def has_tensors(body: Body) -> bool:
    return body.graph.language is Language.MLIR and body.analysis(_has_tensors)


def _has_tensors(body: Body) -> bool:
    return any(map(is_tensor, {value.type for value in body.graph.values}))
