"""`Write.check` compares a student's function with the solution."""

import numpy as np
import pytest

from heldout.exercises import Write

TASK = Write(
    "Write `mae(y, predicted)`.",
    solution="""
        import numpy as np

        def mae(y, predicted):
            return np.abs(y - predicted).mean()
    """,
    cases=[(np.array([1, 2]), np.array([1, 2])), (np.array([1, 5]), np.array([2, 2]))],
    mistakes={"Signs cancel.": "def mae(y, predicted): return (y - predicted).mean()"},
    hint="Take sizes first.",
)


def test_message_names_mismatched_result_type():
    message = TASK.check(lambda y, predicted: [abs(y - predicted).mean()]).message
    assert (
        "gave `[0.0]`, but should give `0.0`. That is one value, and yours is a sequence" in message
    )


def test_equivalent_implementation_is_accepted():
    assert TASK.check(
        lambda y, predicted: sum(abs(a - b) for a, b in zip(y, predicted, strict=True)) / len(y)
    )


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (lambda y, predicted: np.mean(y - predicted), "Signs cancel."),
        (lambda y, predicted: 7, "Take sizes first."),
        (lambda y, predicted: np.abs(y - predicted), "should give `0.0`"),
        (lambda y, predicted: print(end=""), "`return` missing"),
        (lambda y: y, "raised `TypeError"),
        (lambda y, predicted: "0", "should give"),
        (2.0, "without calling it"),
    ],
)
def test_wrong_answer_gets_specific_feedback(answer, expected_text):
    verdict = TASK.check(answer)
    assert verdict.status == "wrong" and expected_text in verdict.message


def test_stub_is_unanswered():
    def stub(y, predicted):
        """Return the error."""

    for answer in (stub, lambda y, predicted: ..., ...):
        assert TASK.check(answer).status == "unanswered"


def test_answer_cannot_mutate_cases():
    TASK.check(lambda y, predicted: y.fill(0))
    assert TASK.cases[1][0].tolist() == [1, 5]
