"""The writes that reach a read, without those that the alias query rules out."""

from __future__ import annotations

from irls.analysis.alias.query import AliasQuery
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import STEPS_TO_COMPARE
from irls.analysis.memory.reaching import Reaching


def reaching_writes(query: AliasQuery, read: Access) -> Reaching | None:
    """None if the budget ran out. It trusts metadata, so no rule may rest on it."""
    reaching = query.memory.reach.writes(read)
    return None if reaching is None else narrowed(query, read, reaching)


def narrowed(query: AliasQuery, read: Access, reaching: Reaching) -> Reaching:
    if not query.memory.values.budget.affords(len(reaching.others), STEPS_TO_COMPARE):
        return reaching
    kept = [op for op in reaching.others if query.clobbers(op, read.op).result != "no"]
    return reaching._replace(others=kept)
