"""Counts what is freed without the collector."""

import gc
from contextlib import contextmanager

from irls.ir.graph import Operation


def operations_alive():
    gc.unfreeze()
    return sum(type(one) is Operation for one in gc.get_objects())


@contextmanager
def collector_off():
    gc.unfreeze()
    gc.collect()
    thresholds = gc.get_threshold()
    # Unlike `gc.disable`, a pass does not undo this.
    gc.set_threshold(0)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
