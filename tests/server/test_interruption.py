"""Work that is cancelled halfway leaves nothing behind that changes a later answer."""

from contextlib import suppress
from itertools import count

from irls.analysis.pointers.objects import underlying_objects
from irls.server import dispatch
from irls.server.document import Document
from irls.server.request import Handler, Request
from irls.server.scheduler import Lane
from irls.syntax.language import Language
from irls.text.cancellation import Cancelled, polling
from irls.text.encoding import Encoding
from irls.workspace.snapshot import Snapshot
from tests.support.garbage import collector_off, operations_alive

STEPS = 600
CHAIN = "define void @f(ptr %p0) {\n%s\nret void\n}".replace(
    "%s", "\n".join(f"%p{n + 1} = getelementptr i8, ptr %p{n}, i64 1" for n in range(STEPS))
)


def object_of_last(body):
    base, offset, _ = underlying_objects(body).address(body.graph.values[-1])
    return base.name, offset.constant


def answers_after_each_interruption(ask):
    """Cancels at the first checkpoint, then at the second, and so on, and each time asks again."""
    answers = []
    while True:
        snapshot, polls = Snapshot.of(CHAIN, Language.LLVM), count()

        def poll(polls=polls):
            if next(polls) == len(answers):
                raise Cancelled

        with suppress(Cancelled), polling(poll):
            ask(snapshot)
            return answers
        answers.append(ask(snapshot))


def test_a_request_after_a_cancelled_one_gets_the_whole_answer():
    handler = Handler(lambda r, _: object_of_last(r.document.snapshot.view(0, 0).body), Lane.HOVER)

    def ask(snapshot):
        documents = {"a": Document("a", snapshot, Encoding.UTF16)}
        return dispatch._answer(handler, Request(None, None, documents, (), "a", None), None)

    assert set(answers_after_each_interruption(ask)) == {("%p0", STEPS)}


def test_a_check_that_is_resumed_gets_the_whole_answer():
    answers = answers_after_each_interruption(lambda one: one.view(0, 0).cached(object_of_last))
    assert set(answers) == {("%p0", STEPS)}


def test_a_build_that_is_cancelled_leaves_nothing_for_the_collector():
    polls = count()

    def poll():
        if operations_alive() > before and next(polls):
            raise Cancelled

    with collector_off():
        before = operations_alive()
        with suppress(Cancelled), polling(poll):
            assert not Snapshot.of(CHAIN, Language.LLVM).view(0, 0).graph
        assert operations_alive() == before
