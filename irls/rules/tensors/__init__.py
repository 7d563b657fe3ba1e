"""The rules about tensors. Each imports its analyses only once a unit has tensors."""

from irls.rules.tensors.noalias_violation import RESTRICT_EXAMPLE, restrict_violations
from irls.rules.tensors.uninitialized_read import UNINITIALIZED_EXAMPLE, uninitialized_tensors

__all__ = [
    "RESTRICT_EXAMPLE",
    "UNINITIALIZED_EXAMPLE",
    "restrict_violations",
    "uninitialized_tensors",
]
