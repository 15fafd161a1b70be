"""Widgets accessed from several threads, as in JupyterLab, or closed with pending jobs."""

import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from heldout.explorer import Explorer, Number, slow
from heldout.scene import Scene

TIMEOUT = 30


class Fitter(Explorer[float]):
    """An explorer whose slow ``fit`` calls the callback ``_data`` in each of its three steps."""

    size = Number(1)
    offset = Number(0)

    @slow("Fitting")
    def fit(self):
        size = self.size
        for step in range(3):
            self._data()
            yield step / 3
        return 3 * size

    def compute(self):
        return self.fit() + self.offset

    def draw(self):
        return Scene("How much?", f"{self.fit.if_ready()}", [])


def create_fitter(callback=lambda: None):
    return Fitter.with_data(callback, "from_callback(callback")


def send_request(widget, request):
    replies = []
    widget.send = lambda reply, buffers: replies.append(reply)
    widget._handle_custom_msg(request, [])
    assert "error" not in replies[0]


@pytest.fixture
def blocked_fit():
    """Yield a widget whose result another thread is computing, blocked in its first step."""
    started, released, calls = threading.Event(), threading.Event(), []

    def wait_for_release():
        calls.append(1)
        started.set()
        assert released.wait(TIMEOUT)

    widget = create_fitter(wait_for_release)
    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(lambda: widget.result)
        assert started.wait(TIMEOUT)
        yield widget
        assert not future.done()
        released.set()
        assert future.result() == 3  # Computed from the initial snapshot, where size is 1.
    assert len(calls) == 3


def test_a_fit_does_not_block_another_widget(blocked_fit):
    other = create_fitter()
    send_request(other, {"actions": [{"set": {"size": 2}}], "work": True})
    assert other.result == 6


def test_a_fit_neither_blocks_its_own_widget_nor_runs_twice(blocked_fit):
    send_request(blocked_fit, {"actions": [{"set": {"offset": 5}}], "work": True})
    assert blocked_fit.offset == 5
    assert blocked_fit._session.frame.pending_job == ("Fitting", 0)


def test_observers_that_set_each_other_from_two_threads_do_not_deadlock():
    first, second, barrier = create_fitter(), create_fitter(), threading.Barrier(2)

    def forward_to(target):
        def forward_change(change):
            barrier.wait(TIMEOUT)
            target.offset = change.new

        return forward_change

    first.observe(forward_to(second), "size")
    second.observe(forward_to(first), "size")
    threads = [
        threading.Thread(target=setattr, args=(widget, "size", size), daemon=True)
        for widget, size in [(first, 2), (second, 3)]
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(TIMEOUT)
    assert (first.offset, second.offset) == (3, 2)


def test_closing_frees_the_data_without_the_garbage_collector():
    def callback():
        pass

    widget, reference = create_fitter(callback), weakref.ref(callback)
    del callback
    next(widget.fit.steps())
    gc.disable()
    try:
        widget.close()
        assert reference() is None
    finally:
        gc.enable()
