from hypothesis import given, settings
from hypothesis import strategies as st

from irls.analysis.solver import components
from irls.ir.dominance import DominatorTree

graphs = st.integers(1, 9).flatmap(
    lambda size: st.lists(
        st.lists(st.integers(0, size - 1), max_size=3), min_size=size, max_size=size
    )
)


def reached(edges, start, avoiding=None):
    seen, pending = set(), [start]
    while pending:
        node = pending.pop()
        if node not in seen and node != avoiding:
            seen.add(node)
            pending += edges[node]
    return seen


@settings(derandomize=True, max_examples=300, deadline=None)
@given(graphs)
def test_a_node_dominates_what_cannot_be_reached_without_it(edges):
    tree = DominatorTree(edges)
    for above in range(len(edges)):
        for below in range(len(edges)):
            assert tree.dominates(above, below) == (below not in reached(edges, 0, avoiding=above))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(graphs)
def test_components_are_the_cycles_and_come_after_what_they_reach(edges):
    done = set()
    for component in components(range(len(edges)), edges.__getitem__):
        ahead = reached(edges, component[0])
        assert set(component) == {node for node in ahead if component[0] in reached(edges, node)}
        done.update(component)
        assert ahead <= done
    assert len(done) == len(edges)
