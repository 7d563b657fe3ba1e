"""Where a tensor's contents come from, and which operands bufferization has to copy."""

from irls.analysis.body import Body


def has_tensors(body: Body) -> bool:
    """It is here so that IR without tensors imports none of this package's modules."""
    return any(type_.is_tensor for type_ in {value.type for value in body.graph.values})
