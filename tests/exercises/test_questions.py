"""Validation and HTML output of the question types."""

import pytest

from heldout.exercises import Calculate, Choose, Explain, Guess, Sort

SCRIPT = "<script>alert(1)</script>"


@pytest.mark.parametrize(
    ("create_question", "expected_message"),
    [
        (lambda: Choose("?", {"a": "No."}, "b"), "answer must be one of 'a'; got 'b'"),
        (lambda: Choose("?", {"a": ""}, "a"), "options must be a non-empty explanation"),
        (lambda: Sort("?", ["a"], {"x": ("b", "Because.")}), "answer must be one of 'a'"),
        (lambda: Calculate("?", float("nan"), "Undefined."), "answer must be a finite number"),
        (lambda: Calculate("?", 0.5, "Half.", mistakes={0.501: "Close."}), "mistakes has 0.501"),
        (lambda: Guess("?", 101, "Out of range."), "got answer=101, low=0 and high=100"),
    ],
)
def test_unanswerable_question_is_rejected(create_question, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        create_question()


@pytest.mark.parametrize(
    "question",
    [
        Choose(SCRIPT, {SCRIPT: SCRIPT}, SCRIPT),
        Sort(SCRIPT, [SCRIPT], {SCRIPT: (SCRIPT, SCRIPT)}),
        Calculate(SCRIPT, 1, SCRIPT, unit=SCRIPT, mistakes={2: SCRIPT}),
        Guess(SCRIPT, 1, SCRIPT, unit=SCRIPT),
        Explain(SCRIPT, SCRIPT),
    ],
    ids=lambda question: type(question).__name__,
)
def test_text_is_html_escaped(question):
    markup = question._repr_html_()
    assert "<script>" not in markup and "&lt;script&gt;" in markup
