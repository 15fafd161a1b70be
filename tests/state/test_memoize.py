"""A cached result is reused exactly while the traits that produced it are unchanged."""

import numpy as np
import pytest

from heldout.explorer import ExplorerState, Flag, Whole, cached, replace_traits, slow


class Calculator(ExplorerState[int]):
    """A state whose ``compute_sum`` logs each call to the list ``_data``."""

    a, b, c = Whole(1, 0, 3), Whole(1, 0, 3), Whole(1, 0, 3)
    use_c = Flag(False)

    @cached("a")  # b is missing from the declared key.
    def compute_sum(self):
        self._data.append("compute_sum")
        return self.a + self.b

    @cached()
    def scale_sum(self, factor):
        return factor * self.compute_sum() * (self.c if self.use_c else 1)

    @slow("Summing")
    def accumulate_total(self):
        total = self.a
        yield 0.3
        total += self.scale_sum(2)
        yield 0.6
        return total + 6 // self.c

    @slow("Doubling")
    def double_total(self):
        return 2 * (yield from self.accumulate_total.steps())

    @cached()
    def create_getter(self):
        return lambda: self.a

    @cached()
    def accumulate_or_default(self):
        try:
            return self.accumulate_total()
        except ZeroDivisionError:
            return -1


def test_a_key_that_omits_a_trait_is_never_stale():
    state = Calculator.create_snapshot(log := [])
    assert [replace_traits(state, b=b).compute_sum() for b in (1, 2, 1)] == [2, 3, 2]
    assert replace_traits(state, c=2).compute_sum() == 2
    assert log == ["compute_sum", "compute_sum"]


@pytest.mark.parametrize("seed", range(5))
def test_nested_and_interrupted_work_equals_the_closed_form(seed):
    rng, state = np.random.default_rng(seed), Calculator.create_snapshot([])
    for _ in range(200):
        name = rng.choice(["a", "b", "c", "use_c"])
        value = not state.use_c if name == "use_c" else rng.integers(4)
        state = replace_traits(state, **{name: value})
        if not state.c:
            assert state.accumulate_or_default() == -1
            continue
        expected = state.a + 2 * (state.a + state.b) * (state.c if state.use_c else 1)
        expected += 6 // state.c
        if rng.random() < 0.5:
            next(state.double_total.steps(), None)  # Leaves an unfinished job in the cache.
        else:
            assert (state.double_total(), state.accumulate_or_default()) == (2 * expected, expected)


def test_a_read_after_the_function_has_returned_is_an_error():
    with pytest.raises(RuntimeError, match="reads a after the function has returned"):
        Calculator.create_snapshot([]).create_getter()()


def test_the_least_recently_used_result_is_evicted():
    state = Calculator.create_snapshot(log := [])
    for a, b in [(0, 0), (0, 1), (0, 2), (0, 3), (0, 0), (1, 0), (0, 0), (0, 1)]:
        replace_traits(state, a=a, b=b).compute_sum()
    assert len(log) == 6


def test_a_decorator_without_parentheses_is_rejected():
    with pytest.raises(TypeError, match=r"@cached\(\)"):
        cached(len)
