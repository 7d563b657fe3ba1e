"""Lanes, cancellation, and giving way."""

import threading

import pytest

from irls.server.scheduler import Gate, Lane, Worker
from irls.text.cancellation import checkpoint

TIMEOUT = 60


def forever(started):
    started.set()
    while True:
        checkpoint()


def test_a_running_job_holds_up_no_other_lane_and_stops_when_cancelled():
    gate, started = Gate(), threading.Event()
    slow, quick = Worker(Lane.SLOW, gate), Worker(Lane.QUICK, gate)
    endless = slow.submit(lambda: forever(started), None)
    assert started.wait(TIMEOUT)
    assert quick.submit(lambda: "quick", None).result(TIMEOUT) == "quick"
    assert endless.cancel()
    assert slow.submit(lambda: "next", None).result(TIMEOUT) == "next"


def test_a_failure_costs_only_its_job():
    worker = Worker(Lane.QUICK, Gate())
    with pytest.raises(ZeroDivisionError):
        worker.submit(lambda: 1 / 0, None).result(TIMEOUT)
    assert worker.submit(lambda: "next", None).result(TIMEOUT) == "next"


def test_a_job_that_gives_way_with_a_lock_held_lets_the_urgent_job_have_it():
    gate, lock = Gate(), threading.Lock()
    held, wanted = threading.Event(), threading.Event()

    def holder():
        with lock:
            held.set()
            wanted.wait()
            checkpoint()

    def urgent():
        wanted.set()
        with lock:
            return "done"

    Worker(Lane.SLOW, gate).submit(holder, None)
    assert held.wait(TIMEOUT)
    assert Worker(Lane.QUICK, gate).submit(urgent, None).result(TIMEOUT) == "done"
