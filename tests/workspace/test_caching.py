"""An edit analyses again only what it may have changed."""

from irls.analysis.body import Summarizer
from irls.dialects.calls import callee
from irls.syntax.language import Language
from irls.text.span import Edit, Span
from irls.workspace.snapshot import Snapshot

CHAIN = """\
define void @leaf() {
  ret void
}
define void @middle() {
  call void @leaf()
  ret void
}
define void @top() {
  call void @middle()
  ret void
}
"""


class Fences:
    """Summarizes whether a function may reach a fence, and logs whom it was asked about."""

    def __init__(self):
        self.computed = []
        self.summarizer = Summarizer(self.compute, seed=False)

    def compute(self, body):
        self.computed.append(body.graph.unit.name)
        ops = body.graph.operations
        called = [body.context.summary(self.summarizer, name) for name in map(callee, ops) if name]
        return any(called) or any(op.name == "ll.fence" for op in ops)

    def of(self, snapshot, index, section=0):
        self.computed.clear()
        return snapshot.module(section).summaries.of(self.summarizer, index)


def inserting(line, text):
    return Edit(Span(line, 0, line, 0), text + "\n")


def test_callers_are_analysed_again_only_if_the_summary_changed():
    fences, snapshot = Fences(), Snapshot.of(CHAIN, Language.LLVM)
    assert (fences.of(snapshot, 2), fences.computed) == (False, ["@leaf", "@middle", "@top"])
    snapshot = snapshot.edited(inserting(1, "%x = add i8 1, 2"))
    assert (fences.of(snapshot, 2), fences.computed) == (False, ["@leaf"])
    snapshot = snapshot.edited(inserting(1, "fence seq_cst"))
    assert (fences.of(snapshot, 2), fences.computed) == (True, ["@leaf", "@middle", "@top"])
    snapshot = snapshot.edited(inserting(0, "@moved = global i8 0"))
    assert (fences.of(snapshot, 2), fences.computed) == (True, [])


def test_a_function_that_a_pass_left_alone_shares_its_results():
    text = "".join(f"; *** IR Dump After {name} on [module] ***\n{CHAIN}" for name in "AB")
    fences, snapshot = Fences(), Snapshot.of(text, Language.LLVM)
    fences.of(snapshot, 2, section=0)
    assert (fences.of(snapshot, 2, section=1), fences.computed) == (False, [])


def test_a_long_cycle_of_calls_settles():
    size = 1500
    text = "".join(
        f"define void @f{n}() {{\n{'fence seq_cst' * (n == 700)}\n"
        f"call void @f{(n + 1) % size}()\nret void\n}}\n"
        for n in range(size)
    )
    fences, snapshot = Fences(), Snapshot.of(text, Language.LLVM)
    assert fences.of(snapshot, 0) is True
    assert len(fences.computed) <= 3 * size
